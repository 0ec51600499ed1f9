#include "core/io/models/gltf/physics.hpp"

#include <map>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/json.hpp"
#include "core/mesh/shapes.hpp"
#include "core/query/world.hpp"

namespace hitlab::gltf {
namespace {

// The newest draft comes first in each list.
constexpr std::array<std::string_view, 2> khr_body_extensions{"KHR_physics_rigid_bodies", "KHR_rigid_bodies"};
constexpr std::array<std::string_view, 2> khr_shape_extensions{"KHR_implicit_shapes", "KHR_collision_shapes"};
constexpr std::string_view omi_body = "OMI_physics_body", omi_shape = "OMI_physics_shape",
                           omi_collider = "OMI_collider";

JsonView first_member(const JsonView& object, std::span<const std::string_view> keys) {
    const auto found = std::ranges::find_if(keys, [&](std::string_view key) { return static_cast<bool>(object[key]); });
    return object[found == keys.end() ? keys.front() : *found];
}

/// Returns an index into a list of `count` items, or -1 if there is none or it is out of range, which is an error.
int index_into(const JsonView& value, std::size_t count, std::string_view noun) {
    const int index = value.integer(-1, -1, std::numeric_limits<int>::max());
    if (index < static_cast<std::ptrdiff_t>(count)) return index;
    value.reject(fmt::format("{} {} is missing; the file has {}", noun, index, count));
    return -1;
}

double length_in(const JsonView& value, double fallback) {
    return value.number(fallback, 0, limits::coordinate);
}

/// A capsule or a cylinder along Y. `height` lies between the centres of its ends.
struct Rod {
    bool is_capsule;
    double height, bottom_radius, top_radius;

    /// A tapered one becomes a convex hull.
    [[nodiscard]] Result<Shape> shape() const {
        const Vec3 top(0, height / 2, 0);
        if (std::max(bottom_radius, top_radius) == 0) return fail("its radius must be above 0");
        if (bottom_radius == top_radius)
            return is_capsule ? Shape(Capsule{-top, top, top_radius}) : Hull::of(Cylinder{-top, top, top_radius});
        std::vector<Vec3> points;
        for (const auto& [center, radius] : {std::pair{-top, bottom_radius}, {top, top_radius}}) {
            const Mesh end = is_capsule ? sphere_mesh({Vec3(0), 1}) : cylinder_mesh(1, 0);
            for (const Vec3& point : end.vertices) points.push_back(center + point * radius);
        }
        HITLAB_TRY(hull, Hull::around(points));
        return hull;
    }
};

class PhysicsReader {
public:
    PhysicsReader(const JsonView& root, std::size_t mesh_count)
        : nodes_(root["nodes"].items()), mesh_count_(mesh_count) {
        // A file may say the same in both dialects, for different engines.
        is_khr_ = std::ranges::any_of(nodes_, [](const JsonView& node) {
            return static_cast<bool>(first_member(node["extensions"], khr_body_extensions));
        });
        const JsonView extensions = root["extensions"];
        const bool has_omi_shapes = !is_khr_ && extensions[omi_shape];
        shapes_ =
            (has_omi_shapes ? extensions[omi_shape] : first_member(extensions, khr_shape_extensions))["shapes"].items();
        has_khr_shapes_ = !has_omi_shapes && first_member(extensions, khr_shape_extensions);
        old_colliders_ = extensions[omi_collider]["colliders"].items();
        const JsonView lists = is_khr_ ? first_member(extensions, khr_body_extensions) : extensions[omi_body];
        materials_ = lists["physicsMaterials"].items();
        const JsonView generator = root["asset"]["generator"];
        result_.is_ours = generator.is_string() && generator.string() == "hitlab";
        assign_layers(lists["collisionFilters"].items());
    }

    FilePhysics read() && {
        for (const JsonView& node : nodes_) result_.nodes.push_back(read_node(node));
        return std::move(result_);
    }

private:
    /// A filter's first system is its layer. "layer_5" is layer 5, and other names get the free layers in turn.
    void assign_layers(const std::vector<JsonView>& filters) {
        std::vector<std::string> systems;
        for (const JsonView& filter : filters) {
            const std::vector<JsonView> names = filter["collisionSystems"].items();
            systems.push_back(names.empty() ? "" : names.front().string());
        }
        std::map<std::string, int> layers{{"", 0}};
        std::vector<int> free_layers;
        // Layer 0 is the default, and queries pass layer 2.
        constexpr int first_free_layer = 3;
        for (int layer = layer_count - 1; layer >= 0; --layer) {
            const std::string name = fmt::format("layer_{}", layer);
            layers[name] = layer;
            if (layer >= first_free_layer && std::ranges::count(systems, name) == 0) free_layers.push_back(layer);
        }
        std::vector<std::string> told;
        for (const std::string& system : systems) {
            const auto [entry, is_new] = layers.try_emplace(system, 0);
            if (is_new && !free_layers.empty()) {
                entry->second = free_layers.back();
                free_layers.pop_back();
                told.push_back(fmt::format("\"{}\" is {}", excerpt(system), entry->second));
            }
            filter_layers_.push_back(entry->second);
        }
        if (told.size() > 1)
            result_.warnings.push_back(
                fmt::format("its collision systems became layers, which all collide: {}", join(told, ", ")));
    }

    [[nodiscard]] Rod read_rod(const JsonView& sizes, bool is_capsule, bool is_old) const {
        // These are the defaults of each specification.
        const bool is_khr = has_khr_shapes_ && !is_old;
        const double radius = length_in(sizes["radius"], is_khr ? 0.25 : 0.5);
        Rod rod{is_capsule, 0, length_in(sizes["radiusBottom"], radius), length_in(sizes["radiusTop"], radius)};
        // While OMI's capsule had one radius, its height included the caps. Godot still writes it so.
        const bool has_full_height =
            is_capsule && !is_khr && (is_old || sizes["radius"]) && !sizes["radiusTop"] && !sizes["radiusBottom"];
        rod.height = length_in(sizes["height"], is_khr ? 0.5 : is_capsule && !has_full_height ? 1 : 2);
        if (has_full_height) rod.height = std::max(0.0, rod.height - 2 * radius);
        return rod;
    }

    /// `is_old` is true for a shape of OMI_collider.
    [[nodiscard]] Result<Geometry> geometry_of(const JsonView& shape, bool is_old) const {
        const std::string type = shape["type"].string();
        // The first drafts have the sizes beside the type.
        const JsonView sizes = shape[type].is_object() ? shape[type] : shape;
        if (type == "sphere") {
            const double radius = length_in(sizes["radius"], 0.5);
            if (radius == 0) return fail("its radius must be above 0");
            return Shape(Sphere{Vec3(0), radius});
        }
        if (type == "box") {
            const Vec3 size = sizes["extents"] ? sizes["extents"].vec3() * 2.0 : sizes["size"].vec3(Vec3(1));
            if (min_component(size) < 0 || max_component(size) == 0) return fail("its size must be above 0");
            return Shape(Box{Vec3(0), size / 2.0});
        }
        if (type == "capsule" || type == "cylinder") {
            HITLAB_TRY(rod, read_rod(sizes, type == "capsule", is_old).shape());
            return rod;
        }
        if (type == "plane") {
            const auto side = [&](const char* key) { return sizes[key] ? length_in(sizes[key], 0) : infinity; };
            const PlaneGeometry plane{{side("sizeX"), side("sizeZ")}, sizes["doubleSided"].boolean(false)};
            if (plane.size.x == 0 || plane.size.y == 0) return fail("its size must be above 0");
            return plane;
        }
        if (type != "convex" && type != "hull" && type != "trimesh" && type != "mesh")
            return fail("its type \"{}\" is unknown", excerpt(type));
        const int mesh = index_into(sizes["mesh"], mesh_count_, "mesh");
        if (mesh < 0) return fail("this {} shape names no mesh", type);
        // A draft of Khronos's made a hull of a mesh by an extension of the shape.
        const bool is_hull = sizes["convexHull"].boolean(false) ||
                             first_member(shape["extensions"], khr_body_extensions)["convexHull"].boolean(false);
        return MeshGeometry{.mesh = mesh, .is_convex = type == "convex" || type == "hull" || is_hull};
    }

    [[nodiscard]] Geometry read_shape(const JsonView& shape, bool is_old) const {
        const Result<Geometry> geometry = geometry_of(shape, is_old);
        if (!geometry) shape.reject(geometry.error().message);
        return geometry.value_or(Geometry());
    }

    std::optional<Geometry> listed_shape(const JsonView& reference) {
        const int index = index_into(reference, shapes_.size(), "shape");
        if (index < 0) return std::nullopt;
        const auto [entry, is_new] = read_shapes_.try_emplace(index);
        if (is_new) entry->second = read_shape(shapes_[index], false);
        return entry->second;
    }

    /// Returns nothing for a collider or a trigger that only gathers those below it.
    std::optional<Geometry> read_geometry(const JsonView& volume) {
        const JsonView stated = volume["geometry"];
        if (!stated) return listed_shape(volume["shape"]);
        const MeshGeometry meshes{index_into(stated["mesh"], mesh_count_, "mesh"),
                                  index_into(stated["node"], nodes_.size(), "node"),
                                  stated["convexHull"].boolean(false)};
        std::optional<Geometry> shape = listed_shape(stated["shape"]);
        const std::array is_named{shape.has_value(), meshes.mesh >= 0, meshes.node >= 0};
        if (std::ranges::count(is_named, true) != 1) stated.reject("it must name one shape, mesh or node");
        if (!shape) return meshes;
        if (auto* listed = std::get_if<MeshGeometry>(&*shape)) listed->is_convex |= meshes.is_convex;
        return shape;
    }

    [[nodiscard]] SurfaceMaterial read_material(const JsonView& reference) const {
        const int index = index_into(reference, materials_.size(), "physics material");
        if (index < 0) return {};
        const JsonView& stated = materials_[index];
        // Both specifications have these defaults. Our own files leave out what the user has not set.
        SurfaceMaterial material = result_.is_ours ? SurfaceMaterial{} : SurfaceMaterial{0.6, 0.0};
        for (const char* key : {"staticFriction", "dynamicFriction"}) {
            if (stated[key]) material.friction = std::min(stated[key].number({}, 0), max_friction);
        }
        if (stated["restitution"]) material.restitution = std::min(stated["restitution"].number({}, 0), 1.0);
        return material;
    }

    void read_volume(const JsonView& stated, bool is_trigger, NodePhysics& node) {
        if (!stated) return;
        for (const JsonView& part : stated["nodes"].items()) index_into(part, nodes_.size(), "node");
        if (std::optional<Geometry> geometry = read_geometry(stated)) {
            const int filter = index_into(stated["collisionFilter"], filter_layers_.size(), "collision filter");
            node.volumes.push_back({*std::move(geometry), is_trigger, read_material(stated["physicsMaterial"]),
                                    filter < 0 ? 0 : filter_layers_[filter]});
        } else if (is_khr_ && !is_trigger) {
            stated.reject("it names no geometry");
        } else if (!node.body.type) {
            node.body.type = is_trigger ? BodyType::trigger : BodyType::fixed;
        }
    }

    /// A kinematic body counts as static, since only its game moves it. So does one of mass 0, which means infinite.
    [[nodiscard]] BodyDef read_motion(const JsonView& motion) const {
        BodyDef body{.type = motion["isKinematic"].boolean(false) ? BodyType::fixed : BodyType::moving};
        if (!is_khr_) {
            constexpr std::array<std::string_view, 7> names{"static", "kinematic", "character", "dynamic",
                                                            "rigid",  "vehicle",   "trigger"};
            constexpr int dynamic = 3;
            constexpr std::array types{BodyType::fixed,  BodyType::fixed,  BodyType::fixed,  BodyType::moving,
                                       BodyType::moving, BodyType::moving, BodyType::trigger};
            body.type = types[motion["type"].choice(names, dynamic)];
        }
        if (body.type != BodyType::moving || !motion["mass"]) return body;
        const double mass = motion["mass"].number({}, 0);
        if (mass == 0) return {.type = BodyType::fixed};
        body.mass = mass;
        return body;
    }

    /// Before OMI's bodies named their shapes, a node had its shape in an extension of its own.
    void read_old_shapes(const JsonView& extensions, NodePhysics& node) {
        const auto add = [&](const JsonView& shape, const Geometry& geometry) {
            node.volumes.push_back(
                {.geometry = geometry, .is_trigger = shape["isTrigger"].boolean(false), .follows_body = true});
        };
        if (const JsonView stated = extensions[omi_shape]; stated && node.volumes.empty()) {
            if (const std::optional<Geometry> shape = listed_shape(stated["shape"]))
                add(shapes_[stated["shape"].integer({}, 0, std::numeric_limits<int>::max())], *shape);
        }
        if (const JsonView stated = extensions[omi_collider]; stated && node.volumes.empty()) {
            const int index = index_into(stated["collider"], old_colliders_.size(), "collider");
            const JsonView& shape = index < 0 ? stated : old_colliders_[index];
            add(shape, read_shape(shape, true));
        }
    }

    NodePhysics read_node(const JsonView& stated) {
        NodePhysics node;
        const JsonView extensions = stated["extensions"];
        const JsonView body = is_khr_ ? first_member(extensions, khr_body_extensions) : extensions[omi_body];
        if (body["motion"]) node.body = read_motion(body["motion"]);
        if (!is_khr_ && body["type"]) node.body = read_motion(body);
        read_volume(body["collider"], false, node);
        read_volume(body["trigger"], true, node);
        if (!is_khr_) read_old_shapes(extensions, node);
        if (const JsonView extras = stated["extras"]; extras.is_object() && extras["hitlab_hitbox"].is_string()) {
            node.hitbox = extras["hitlab_hitbox"].string();
            if (extras["zone"].is_string()) node.zone = extras["zone"].string();
            // Hitboxes are exported as triggers so that they push nothing, but they are there to be hit.
            for (Volume& volume : node.volumes) volume.is_trigger = false;
        }
        return node;
    }

    /// The most that a scene's body may have.
    static constexpr double max_friction = 10;

    std::vector<JsonView> nodes_, shapes_, old_colliders_, materials_;
    std::size_t mesh_count_;
    bool is_khr_ = false, has_khr_shapes_ = false;
    std::vector<int> filter_layers_;
    std::map<int, Geometry> read_shapes_;
    FilePhysics result_;
};

}  // namespace

bool is_physics_extension(std::string_view name) {
    return std::ranges::count(khr_body_extensions, name) > 0 || std::ranges::count(khr_shape_extensions, name) > 0 ||
           name == omi_body || name == omi_shape || name == omi_collider;
}

Result<FilePhysics> read_physics(std::string_view json, std::size_t mesh_count) {
    HITLAB_TRY(document, JsonDocument::parse(json));
    FilePhysics physics = PhysicsReader(document.root(), mesh_count).read();
    HITLAB_CHECK(document.status());
    return physics;
}

}  // namespace hitlab::gltf
