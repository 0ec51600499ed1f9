// Reads the answer of assets/godot/reader/description.gd.

#include "core/io/models/godot/description.hpp"

#include "core/base/limits.hpp"
#include "core/io/models/godot/runner.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab::godot {
namespace {

/// Adds each triangle again, facing the other way.
void add_backs(Mesh& mesh) {
    const std::size_t count = mesh.triangles.size();
    for (std::size_t t = 0; t < count; ++t) {
        const auto [a, b, c] = mesh.triangles[t];
        mesh.triangles.push_back({a, c, b});
    }
}

/// How a material is laid on a mesh.
struct Coating {
    bool is_clear = false, has_vertex_colors = false, is_triplanar = false;
    glm::vec2 uv_scale{1}, uv_offset{0};
};

/// Projects a texture along the axis that each vertex faces most, in place of Godot's blend of all three.
glm::vec2 triplanar_uv(const Vec3& point, const Vec3& normal) {
    const int axis = largest_axis(absolute(normal));
    return {axis == 0 ? point.z : point.x, axis == 1 ? point.z : -point.y};
}

class AnswerReader {
public:
    explicit AnswerReader(Answer answer) : answer_(std::move(answer)), root_(answer_.document.root()) {}

    Result<Description> read() {
        for (const JsonView& warning : root_["warnings"].items()) scene_.warnings.push_back(warning.string());
        for (const JsonView& name : root_["layer_names"].items()) scene_.layer_names.push_back(name.string());
        for (const JsonView& pair : root_["bone_names"].items())
            scene_.bone_names[pair.items().at(0).string()] = pair.items().at(1).string();
        scene_.has_jolt = root_["has_jolt"].boolean(false);
        scene_.physics = {root_["gravity"].vec3(), 1 / root_["ticks"].number({}, 1, 1e6),
                          std::max(0.0, root_["linear_damp"].number()), std::max(0.0, root_["angular_damp"].number()),
                          scene_.has_jolt};
        places_ = array<glm::mat4x3>(root_["places"]);
        read_materials();
        for (const JsonView& shape : root_["shapes"].items()) {
            HITLAB_TRY(read, shape_of(shape));
            scene_.shapes.push_back(std::move(read));
        }
        geometries_ = root_["meshes"].items();
        for (const JsonView& node : root_["nodes"].items()) add_node(node);
        if (const Result<> status = answer_.document.status(); !status)
            return fail_in("Godot's answer", status.error());
        HITLAB_CHECK(check_totals());
        scene_.files = std::move(answer_.files);
        return std::move(scene_);
    }

private:
    [[nodiscard]] std::string_view bytes_of(const JsonView& range) const {
        if (!range) return {};
        const Vec2 place = range.vec2();
        if (place.x >= 0 && place.y >= 0 && place.x + place.y <= static_cast<double>(answer_.bytes.size()))
            return std::string_view(answer_.bytes)
                .substr(static_cast<std::size_t>(place.x), static_cast<std::size_t>(place.y));
        range.reject("it is beyond the data");
        return {};
    }

    template <class T>
    [[nodiscard]] std::vector<T> array(const JsonView& range) const {
        const std::string_view bytes = bytes_of(range);
        std::vector<T> values(bytes.size() / sizeof(T));
        if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
        return values;
    }

    [[nodiscard]] std::vector<Vec3> points(const JsonView& range) const {
        const std::vector<glm::vec3> floats = array<glm::vec3>(range);
        return {floats.begin(), floats.end()};
    }

    /// Returns 0 after an error, so that the caller need not check unless the list is empty.
    static int index_into(const JsonView& index, std::size_t size) {
        return index.integer({}, 0, static_cast<int>(size) - 1);
    }

    [[nodiscard]] Affine place(std::size_t index) const {
        if (index >= places_.size()) return {};
        const glm::mat4x3& columns = places_[index];
        return {Mat3(columns[0], columns[1], columns[2]), columns[3]};
    }

    void read_materials() {
        TextureCache textures({}, scene_.warnings, answer_.files);
        for (const JsonView& each : root_["materials"].items()) {
            Material material{each["name"].string(), to_color({each["color"].vec3(), 1})};
            if (each["texture"]) material.texture_on_demand = textures.from_file(each["texture"].string());
            if (each["png"])
                material.texture_on_demand =
                    textures.from_bytes(std::to_string(scene_.materials.size()), bytes_of(each["png"]));
            material.alpha_cutoff = each["alpha_cutoff"].number(0);
            scene_.materials.push_back(std::move(material));
            coatings_.push_back({each["is_clear"].boolean(false), each["has_vertex_colors"].boolean(false),
                                 each["is_triplanar"].boolean(false), each["uv_scale"].vec2(Vec2(1)),
                                 each["uv_offset"].vec2(Vec2(0))});
        }
    }

    Result<std::optional<Shape>> shape_of(const JsonView& shape) {
        const std::string type = shape["type"].string();
        const double radius = shape["radius"].number(0, 0), half_height = shape["height"].number(0, 0) / 2;
        if (type == "BoxShape3D") return Box{Vec3(0), absolute(shape["size"].vec3()) / 2.0};
        if (type == "SphereShape3D") return Sphere{Vec3(0), radius};
        const Vec3 cap = upward * std::max(0.0, half_height - radius);
        if (type == "CapsuleShape3D") return Capsule{-cap, cap, radius};
        if (type == "CylinderShape3D")
            return or_warning(Hull::of({-upward * half_height, upward * half_height, radius}));
        if (type == "WorldBoundaryShape3D") return boundary_of(shape);
        Mesh mesh{points(shape["points"]), {}};
        for (const Vec3& point : mesh.vertices) HITLAB_CHECK(check_coordinate(point));
        if (type == "ConvexPolygonShape3D" && !mesh.vertices.empty()) return or_warning(Hull::around(mesh.vertices));
        if (type == "HeightMapShape3D") {
            const std::vector<float> heights = array<float>(shape["heights"]);
            HITLAB_CHECK(check_triangle_count(4 * heights.size()));
            mesh = height_map_mesh(heights, shape["width"].integer({}, 1, 1 << 30), scene_.has_jolt);
            if (scene_.has_jolt) add_backs(mesh);
        } else {
            // Godot's front faces are clockwise.
            for (std::uint32_t i = 0; i + 2 < mesh.vertices.size(); i += 3) mesh.triangles.push_back({i, i + 2, i + 1});
            mesh = welded(mesh);
            if (shape["has_backs"].boolean(false)) add_backs(mesh);
        }
        // That leaves a SeparationRayShape3D, which rays pass.
        if (mesh.triangles.empty()) return std::nullopt;
        return MeshShape(std::move(mesh));
    }

    /// Returns a box of the size that Jolt gives the half-space.
    Box boundary_of(const JsonView& shape) {
        const double half = root_["boundary_size"].number({}, 1) / 2;
        const Vec3 normal = normalize_or(shape["normal"].vec3(), upward);
        double distance = shape["distance"].number();
        constexpr int last_with_wrong_sign = 6;
        if (scene_.has_jolt && distance != 0 && root_["minor_version"].number() <= last_with_wrong_sign) {
            scene_.warnings.push_back(
                fmt::format("with Jolt, this Godot puts a WorldBoundaryShape3D of d = {:g} at {:g}, and so does "
                            "hitlab. Set d to 0, and move its node",
                            distance, -distance));
            distance = -distance;
        }
        return {normal * (distance - half / 2), {half, half, half / 2}, basis_around(normal)};
    }

    std::optional<Shape> or_warning(const Result<Shape>& shape) {
        if (shape) return *shape;
        scene_.warnings.push_back("left out a shape: " + shape.error().message);
        return std::nullopt;
    }

    [[nodiscard]] Model surface_of(const JsonView& surface, int material) const {
        const Coating coating = material < 0 ? Coating() : coatings_[material];
        Model model;
        Mesh& mesh = model.mesh;
        mesh.vertices = points(surface["points"]);
        const auto is_valid = [](const Vec3& point) { return check_coordinate(point).has_value(); };
        if (coating.is_clear || !std::ranges::all_of(mesh.vertices, is_valid)) return {};
        const std::size_t count = mesh.vertices.size();
        for (const auto& [a, b, c] : array<Triangle>(surface["indices"])) {
            if (std::max({a, b, c}) < count) mesh.triangles.push_back({a, c, b});
        }
        model.end_run(-1, material);
        if (auto normals = array<glm::vec3>(surface["normals"]); normals.size() == count)
            model.normals = {std::move(normals), mesh.triangles};
        if (material < 0) return model;

        std::vector<glm::vec2> uvs = array<glm::vec2>(surface["uvs"]);
        if (coating.is_triplanar && model.normals.values.size() == count) {
            uvs.resize(count);
            for (std::size_t i = 0; i < count; ++i) uvs[i] = triplanar_uv(mesh.vertices[i], model.normals.values[i]);
        }
        for (glm::vec2& uv : uvs) uv = uv * coating.uv_scale + coating.uv_offset;
        if (uvs.size() == count) model.uvs = {std::move(uvs), mesh.triangles};
        if (const auto colors = array<glm::vec4>(surface["colors"]);
            coating.has_vertex_colors && colors.size() == count) {
            const glm::vec4 tint = to_unit(scene_.materials[material].color);
            for (const glm::vec4& color : colors) model.colors.push_back(to_color(to_unit(from_linear(color)) * tint));
        }
        return model;
    }

    /// Returns the index of a mesh with these materials.
    int mesh_of(const JsonView& draw) {
        std::vector<int> key{index_into(draw["mesh"], geometries_.size())};
        for (const JsonView& material : draw["materials"].items())
            key.push_back(material.integer({}, -1, static_cast<int>(coatings_.size()) - 1));
        const auto [found, is_new] = mesh_indices_.try_emplace(key, scene_.meshes.size());
        if (!is_new) return found->second;
        Model& model = scene_.meshes.emplace_back();
        if (!answer_.document.status()) return found->second;
        model.materials = scene_.materials;
        const std::vector<JsonView> surfaces = geometries_[key[0]].items();
        for (std::size_t i = 0; i < surfaces.size() && i + 1 < key.size(); ++i)
            model.append(surface_of(surfaces[i], key[i + 1]), -1);
        model.materials.clear();
        return found->second;
    }

    [[nodiscard]] std::vector<Affine> places_of(const JsonView& use) const {
        const auto size = static_cast<int>(places_.size());
        const int first = use["first"].integer({}, 0, size);
        std::vector<Affine> places;
        for (int i = 0, count = use["count"].integer(1, 0, size - first); i < count; ++i)
            places.push_back(place(first + i));
        return places;
    }

    void read_body(const JsonView& entry, Node& node) const {
        static constexpr auto kinds =
            std::to_array<std::string_view>({"", "static", "rigid", "character", "area", "grid", "csg"});
        constexpr double all_bits = ~0U;
        node.kind = static_cast<Node::Kind>(entry["body"].choice(kinds));
        node.layers = static_cast<std::uint32_t>(entry["layers"].number({}, 0, all_bits));
        node.mask = static_cast<std::uint32_t>(entry["mask"].number(1, 0, all_bits));
        node.slope = entry["slope"].number(node.slope);
        for (const JsonView& group : entry["groups"].items()) node.groups.push_back(group.string());
        if (entry["mass"]) node.body.mass = entry["mass"].number();
        if (entry["friction"])
            node.body.material = {std::max(0.0, entry["friction"].number()),
                                  std::clamp(entry["bounce"].number(), 0.0, 1.0), entry["rough"].boolean(false),
                                  std::max(0.0, -entry["bounce"].number())};
        for (const JsonView& use : entry["shapes"].items()) {
            const int index = index_into(use["shape"], scene_.shapes.size());
            if (index < std::ssize(scene_.shapes) && scene_.shapes[index])
                node.shapes.push_back({index, places_of(use), use["node"].string(), use["is_polygon"].boolean(false)});
        }
    }

    void add_node(const JsonView& entry) {
        const auto count = static_cast<int>(scene_.nodes.size());
        Node node{.path = ".",
                  .name = entry["name"].string(),
                  .parent = entry["parent"].integer({}, std::min(0, count - 1), count - 1)};
        if (count > 0 && node.parent >= 0) {
            const Node& parent = scene_.nodes[node.parent];
            node.path = node.parent == 0 ? node.name : parent.path + "/" + node.name;
            if (entry["place"]) node.world = parent.world * place(index_into(entry["place"], places_.size()));
        }
        if (entry["global"]) node.world = place(index_into(entry["global"], places_.size()));
        for (const JsonView& child : entry["children"].items()) node.children.push_back(child.string());
        node.is_3d = entry["place"] || entry["global"];
        node.instance = entry["instance"].string("");
        node.is_camera = entry["is_camera"].boolean(false);
        if (entry["body"]) read_body(entry, node);
        for (const JsonView& draw : entry["draws"].items()) {
            const int mesh = mesh_of(draw);
            if (!scene_.meshes[mesh].mesh.triangles.empty()) node.meshes.push_back({mesh, places_of(draw)});
        }
        node.skeleton = entry["skeleton"].string("");
        for (const JsonView& bind : entry["binds"].items())
            node.binds[bind["bone"].string()] = place(index_into(bind["place"], places_.size()));
        scene_.nodes.push_back(std::move(node));
    }

    /// Each cell of a GridMap gets its own copy of its shapes.
    [[nodiscard]] Result<> check_totals() const {
        std::size_t triangles = 0, copies = 0;
        for (const Node& node : scene_.nodes) {
            for (const Use& use : node.kind == Node::Kind::grid ? std::span(node.shapes) : std::span<const Use>()) {
                if (const Mesh* mesh = as_mesh(*scene_.shapes[use.index]))
                    triangles += use.places.size() * mesh->triangles.size();
                copies += use.places.size();
            }
        }
        if (copies > limits::nodes)
            return fail("its GridMaps have more shapes than the limit of {}", with_commas(limits::nodes));
        return check_triangle_count(triangles);
    }

    Answer answer_;
    JsonView root_;
    Description scene_;
    std::vector<glm::mat4x3> places_;
    std::vector<Coating> coatings_;
    std::vector<JsonView> geometries_;
    /// Keyed by the geometry, and then the material of each surface.
    std::map<std::vector<int>, int> mesh_indices_;
};

}  // namespace

Result<Description> describe(const Path& path, Progress* progress) {
    HITLAB_TRY(answer, ask_godot(path, progress));
    return AnswerReader(std::move(answer)).read();
}

}  // namespace hitlab::godot
