// Makes the links' visuals and collision geometry of an MJCF's geoms and meshes.

#include "core/base/limits.hpp"
#include "core/base/parallel.hpp"
#include "core/io/models/mjcf/mjcf.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/models/reading.hpp"
#include "core/io/models/robot_reading.hpp"
#include "core/mesh/shapes.hpp"

namespace hitlab::mjcf {
namespace {

/// Reads MuJoCo's own binary format: four counts, and then vertices, normals, texture coordinates and triangles.
Result<Model> read_msh(const Path& path) {
    HITLAB_TRY(bytes, read_bytes(path));
    std::array<std::size_t, 4> counts{};
    for (std::size_t i = 0; i < 4 && bytes.size() >= 16; ++i) counts[i] = stored_as<std::uint32_t>(&bytes[4 * i]);
    const std::size_t faces = 16 + 12 * (counts[0] + counts[1]) + 8 * counts[2];
    if (bytes.size() != faces + 12 * counts[3]) return fail("{}: not an MSH mesh, or cut off", path_text(path));
    Mesh mesh;
    for (std::size_t i = 0; i < counts[0]; ++i) mesh.vertices.emplace_back(stored_as<glm::vec3>(&bytes[16 + 12 * i]));
    for (std::size_t i = 0; i < counts[3]; ++i) mesh.triangles.push_back(stored_as<Triangle>(&bytes[faces + 12 * i]));
    return Model{std::move(mesh)};
}

/// Returns about the primitive that MuJoCo makes of a mesh. It has the size of the box with the mesh's inertia, which
/// may leave much of the mesh outside.
Shape fitted_primitive(std::string_view type, const Mesh& mesh, const Hull& hull) {
    std::optional<Bulk> bulk = bulk_of(mesh);
    if (!bulk) bulk = bulk_of(hull.mesh());
    if (!bulk) return hull;
    const Mat3 axes = principal_axes(bulk->spread), spread = transpose(axes) * bulk->spread * axes;
    const Vec3 half = sqrt(3.0 * Vec3(spread[0][0], spread[1][1], spread[2][2]));
    const double radius = (half.y + half.z) / 2;
    const Vec3 end = axes[0] * (type == "capsule" ? std::max(half.x - radius / 2, 0.0) : half.x);
    if (type == "sphere") return Sphere{bulk->center, (half.x + half.y + half.z) / 3};
    if (type == "capsule") return Capsule{bulk->center - end, bulk->center + end, radius};
    if (type == "cylinder") return Cylinder{bulk->center - end, bulk->center + end, radius};
    return Box{bulk->center, half, axes};
}

class GeomReader {
public:
    GeomReader(const Document& document, Robot& robot) : document_(document), robot_(robot), roles_(document) {
        for (const pugi::xml_node mesh : document.all("asset", "mesh")) mesh_elements_[mesh_name_of(mesh)] = mesh;
        for (const pugi::xml_node material : document.all("asset", "material"))
            materials_[material.attribute("name").value()] = material;
    }

    Result<> read(std::span<const pugi::xml_node> bodies, Progress* progress) {
        std::vector<std::vector<GeomRole>> geoms;
        for (const pugi::xml_node body : bodies) {
            for (const GeomRole& role : geoms.emplace_back(roles_.of(body))) HITLAB_CHECK(want_mesh_of(role));
        }
        HITLAB_CHECK(load_meshes(progress));
        for (int link = 0; link < robot_.link_count(); ++link) HITLAB_CHECK(read_link(link, geoms[link]));
        if (robot_.tree.meshes.empty()) return fail("no <body> has a <geom> that is drawn or collides");
        for (const char* kind : {"mesh", "texture", "hfield", "skin"}) {
            for (const pugi::xml_node asset : document_.all("asset", kind)) {
                if (!asset.attribute("file")) continue;
                robot_.tree.side_files.push_back(robot_.source.files[asset.attribute("file").value()] =
                                                     document_.file_of(asset));
            }
        }
        return {};
    }

private:
    struct MeshAsset {
        pugi::xml_node element;
        bool collides = false;
        Result<Model> model;
        /// What MuJoCo collides.
        Result<Hull> hull = fail("it has no hull");
    };

    Result<> want_mesh_of(const GeomRole& role) {
        const std::string name = document_.attribute(role.element, "mesh").value();
        if (name.empty() || (!role.collides && !role.is_drawn)) return {};
        if (!mesh_elements_.contains(name))
            return document_.fail_at(
                role.element, fmt::format("the geom has the mesh \"{}\", and there is no such asset", excerpt(name)));
        meshes_.try_emplace(name, MeshAsset{mesh_elements_[name]}).first->second.collides |= role.collides;
        return {};
    }

    Result<> load_meshes(Progress* progress) {
        std::vector<MeshAsset*> assets;
        for (auto& [name, asset] : meshes_) assets.push_back(&asset);
        std::atomic<std::size_t> done = 0;
        parallel_each(assets.size(), [&](std::size_t i) {
            if (!keep_going(progress, static_cast<double>(done++) / static_cast<double>(assets.size()))) return;
            MeshAsset& asset = *assets[i];
            asset.model = read_mesh(asset.element);
            if (asset.model && asset.collides) asset.hull = Hull::around(compacted(welded(asset.model->mesh)).vertices);
        });
        if (!keep_going(progress, 1)) return fail("cancelled");
        return {};
    }

    [[nodiscard]] Result<Model> read_vertices(pugi::xml_node element) const {
        if (!element.attribute("file")) {
            HITLAB_TRY(vertices, document_.list(element, "vertex"));
            HITLAB_TRY(faces, document_.list(element, "face"));
            if (vertices.empty())
                return document_.fail_at(element, "a mesh that has neither a file nor vertices cannot be fitted");
            Mesh mesh;
            for (std::size_t i = 2; i < vertices.size(); i += 3)
                mesh.vertices.emplace_back(vertices[i - 2], vertices[i - 1], vertices[i]);
            const auto index = [&](std::size_t i) {
                return static_cast<std::uint32_t>(faces[i] < 0 ? 4e9 : std::min(faces[i], 4e9));
            };
            for (std::size_t i = 2; i < faces.size(); i += 3)
                mesh.triangles.push_back({index(i - 2), index(i - 1), index(i)});
            return Model{std::move(mesh)};
        }
        const Path path = document_.file_of(element);
        Result<Model> model = extension_of(path) == ".msh" ? read_msh(path)
                              : is_robot_file(path) || is_godot_scene(path)
                                  ? fail("{} cannot be a mesh", path_text(path))
                                  : read_model(path, {}, nullptr, Textures::on_demand);
        if (!model) return document_.fail_at(element, model.error().message);
        return model;
    }

    [[nodiscard]] Result<Model> read_mesh(pugi::xml_node element) const {
        HITLAB_TRY(read, read_vertices(element));
        const auto is_beyond = [count = read.mesh.vertices.size()](const Triangle& t) {
            return std::ranges::max(t) >= count;
        };
        if (std::ranges::any_of(read.mesh.triangles, is_beyond) || !std::ranges::all_of(read.mesh.vertices, is_finite))
            return document_.fail_at(element, "a face of the mesh has a vertex that is not there, or not finite");
        if (read.mesh.triangles.empty()) {
            const Result<Hull> hull = Hull::around(read.mesh.vertices);
            if (!hull) return document_.fail_at(element, hull.error().message);
            read.mesh = hull->mesh();
        }
        HITLAB_TRY(scale, document_.vector(element, "scale", Vec3(1)));
        HITLAB_TRY(origin, document_.vector(element, "refpos", Vec3(0)));
        std::array<double, 4> q{1, 0, 0, 0};
        HITLAB_CHECK(document_.numbers(element, "refquat", q));
        if (!std::isnormal(scale.x * scale.y * scale.z))
            return document_.fail_at(element, "the scale of <mesh> flattens it");
        Model model = Model::of(std::move(read.mesh));
        model.normals = std::move(read.normals);
        model.transform(Affine{scaling(scale)} *
                        Transform{origin, normalize(Quat(q[0], q[1], q[2], q[3]))}.affine().inverse());
        return model;
    }

    /// A geom in its body's frame.
    struct Geom {
        Model model;
        /// Its solid, if it collides or is a primitive.
        std::optional<Shape> solid;
        bool is_primitive = false;
    };

    [[nodiscard]] Result<std::pair<Affine, Vec3>> place_and_size(pugi::xml_node element, std::string_view type) const {
        HITLAB_TRY(frames, document_.frames_around(element));
        HITLAB_TRY(pose, document_.pose(element));
        HITLAB_TRY(size, document_.vector(element, "size", Vec3(0)));
        if (document_.attribute(element, "fromto") && type != "sphere" && type != "mesh") {
            std::array<double, 6> ends{};
            HITLAB_CHECK(document_.numbers(element, "fromto", ends));
            const Vec3 from(ends[0], ends[1], ends[2]), to(ends[3], ends[4], ends[5]);
            pose = {(from + to) / 2.0, turn_from_z(normalize_or(from - to, {0, 0, 1}))};
            const double half = distance(from, to) / 2;
            size = type == "box" || type == "ellipsoid" ? Vec3(size.x, size.x, half) : Vec3(size.x, half, 0);
        }
        return std::pair(frames.affine() * pose.affine(), size);
    }

    [[nodiscard]] Result<Geom> read_geom(const GeomRole& role) const {
        const pugi::xml_node element = role.element;
        const std::string mesh = document_.attribute(element, "mesh").value();
        const std::string_view type = document_.attribute(element, "type").as_string("sphere");
        HITLAB_TRY(placed, place_and_size(element, type));
        const auto [place, size] = placed;
        Geom geom;
        if (!mesh.empty() && type != "sdf") {
            const MeshAsset& asset = meshes_.at(mesh);
            HITLAB_CHECK(asset.model);
            if (role.collides && !asset.hull) return document_.fail_at(asset.element, asset.hull.error().message);
            geom.model = *asset.model;
            if (role.collides)
                geom.solid =
                    type == "mesh" ? Shape(*asset.hull) : fitted_primitive(type, asset.model->mesh, *asset.hull);
        } else {
            HITLAB_TRY(solid, solid_of(element, type, size));
            geom = {Model::of(surface_mesh(solid, visual_segments)), solid, true};
        }
        geom.model.transform(place);
        const Aabb box = geom.model.mesh.bounds();
        if (const Result<> within = check_coordinate(max(absolute(box.min), absolute(box.max))); !within)
            return document_.fail_at(element, within.error().message);
        if (geom.solid) geom.solid = transformed(*geom.solid, place);
        return geom;
    }

    [[nodiscard]] Result<Shape> solid_of(pugi::xml_node element, std::string_view type, const Vec3& size) const {
        const bool is_round = type == "capsule" || type == "cylinder";
        if (!is_round && type != "sphere" && type != "box" && type != "ellipsoid")
            return document_.fail_at(
                element,
                fmt::format(
                    "a geom of the type \"{}\" cannot be fitted; only sphere, capsule, ellipsoid, cylinder, box and "
                    "mesh can, and the last needs its mesh",
                    excerpt(type)));
        constexpr double smallest = 1e-12;
        if (!(min_component(type == "sphere" ? Vec3(size.x)
                            : is_round       ? Vec3(size.x, size.y, size.y)
                                             : size) > smallest))
            return document_.fail_at(element, fmt::format("the size of a {} must be above 0", type));
        const Vec3 end(0, 0, size.y);
        if (type == "sphere") return Sphere{Vec3(0), size.x};
        if (type == "capsule") return Capsule{-end, end, size.x};
        if (type == "cylinder") return Cylinder{-end, end, size.x};
        if (type == "box") return Box{Vec3(0), size};
        std::vector<Vec3> points = sphere_mesh({Vec3(0), 1}).vertices;
        for (Vec3& point : points) point *= size;
        const Result<Hull> hull = Hull::around(points);
        return hull ? Result<Shape>(*hull) : document_.fail_at(element, hull.error().message);
    }

    Result<int> material_of(pugi::xml_node geom) {
        std::array<double, 4> rgba{-1, 0, 0, 1};
        if (const auto material = materials_.find(document_.attribute(geom, "material").value());
            material != materials_.end())
            HITLAB_CHECK(document_.numbers(material->second, "rgba", rgba));
        HITLAB_CHECK(document_.numbers(geom, "rgba", rgba));
        const Color color =
            rgba[0] < 0 ? plain_link_color : to_color(glm::vec4(clamp(Vec3(rgba[0], rgba[1], rgba[2]), 0.0, 1.0), 1));
        std::vector<Material>& known = robot_.tree.materials;
        const auto index = static_cast<int>(std::ranges::find(known, color, &Material::color) - known.begin());
        if (index == std::ssize(known))
            known.push_back({document_.attribute(geom, "material").as_string("plain"), color});
        return index;
    }

    /// Returns whether a body shows its collision geoms: it has nothing else to show, or a mesh of that is missing.
    bool needs_stand_ins(std::span<const GeomRole> roles) {
        if (std::ranges::none_of(roles, &GeomRole::collides)) return false;
        for (const GeomRole& role : roles) {
            const auto mesh = meshes_.find(document_.attribute(role.element, "mesh").value());
            if (role.collides || !role.is_drawn || mesh == meshes_.end() || !mesh->second.element.attribute("file"))
                continue;
            if (std::error_code ignored; exists(document_.file_of(mesh->second.element), ignored)) continue;
            robot_.tree.warnings.push_back(mesh->second.model.error().message +
                                           "; the body's collision geoms stand in for its visuals");
            return true;
        }
        return std::ranges::none_of(roles, &GeomRole::is_drawn);
    }

    Result<> read_link(int index, std::span<const GeomRole> roles) {
        Link& link = robot_.links[index];
        const bool has_stand_ins = needs_stand_ins(roles);
        Model whole;
        std::vector<Part> parts;
        bool are_all_primitives = true;
        for (const GeomRole& role : roles) {
            const bool is_drawn = has_stand_ins ? role.collides : role.is_drawn;
            if (!role.collides && !is_drawn) continue;
            HITLAB_TRY(geom, read_geom(role));
            HITLAB_CHECK(check_triangle_count(triangles_ += geom.model.mesh.triangles.size()));
            if (role.collides && role.is_tuned) link.tuned_parts.push_back(static_cast<int>(parts.size()));
            if (role.collides) parts.push_back({geom.solid.value(), role.element.attribute("name").value()});
            if (!is_drawn) continue;
            HITLAB_TRY(material, material_of(role.element));
            for (TriangleRun& run : geom.model.runs) run.material = material;
            whole.append(geom.model, -1);
            are_all_primitives = are_all_primitives && geom.is_primitive;
            if (geom.is_primitive) link.primitives.push_back(geom.solid.value());
        }
        if (!are_all_primitives) link.primitives.clear();
        if (!whole.mesh.triangles.empty()) show_on_link(robot_, index, std::move(whole));
        set_link_collision(robot_, index, std::move(parts));
        return {};
    }

    const Document& document_;
    Robot& robot_;
    GeomRoles roles_;
    std::map<std::string, pugi::xml_node> mesh_elements_, materials_;
    /// The meshes that the bodies use.
    std::map<std::string, MeshAsset> meshes_;
    std::size_t triangles_ = 0;
};

}  // namespace

std::string mesh_name_of(pugi::xml_node mesh) {
    if (*mesh.attribute("name").value() != '\0') return mesh.attribute("name").value();
    std::string_view file = mesh.attribute("file").value();
    file.remove_prefix(file.find_last_of("/\\") + 1);
    return std::string(file.substr(0, file.rfind('.')));
}

Result<> read_geoms(const Document& document, std::span<const pugi::xml_node> bodies, Progress* progress,
                    Robot& robot) {
    assert(bodies.size() == robot.links.size());
    return GeomReader(document, robot).read(bodies, progress);
}

}  // namespace hitlab::mjcf
