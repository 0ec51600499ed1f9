// Writes KHR_implicit_shapes and KHR_physics_rigid_bodies as drafted in January 2026. Since that draft, a collider's
// geometry refers to a mesh instead of a node. Godot reads only OMI_physics_shape and OMI_physics_body, so the same is
// said in those.

#include "core/io/engines/gltf/gltf.hpp"

#include "core/io/engines/gltf/meshes.hpp"
#include "core/io/engines/godot/godot.hpp"
#include "core/io/engines/godot/model_import.hpp"

namespace hitlab::writers {
namespace {

Json::Members gltf_node(const std::string& name, const Transform& transform) {
    Json::Members members{{"name", name}, {"translation", transform.position}, {"rotation", transform.rotation}};
    if (transform.scale != Vec3(1)) members.emplace_back("scale", transform.scale);
    return members;
}

/// Returns a node's extensions. Either list may be empty.
Json physics_extensions(const Json::Members& khr, const Json::Members& omi) {
    Json::Members both;
    if (!khr.empty()) both.emplace_back("KHR_physics_rigid_bodies", Json::object(khr));
    if (!omi.empty()) both.emplace_back("OMI_physics_body", Json::object(omi));
    return Json::object(both);
}

class GltfWriter {
public:
    GltfWriter(const ExportScene& scene, std::vector<std::string>& notes)
        : scene_(scene), notes_(notes), nodes_(scene.nodes.size()) {
        for (const ExportCollider& collider : scene.colliders) {
            const std::vector<std::string>& names = part_names_.emplace_back(part_names(collider));
            std::vector<Geometry>& geometries = geometries_.emplace_back();
            for (std::size_t i = 0; i < names.size(); ++i)
                geometries.push_back(add_geometry(collider.parts[i].shape, names[i]));
        }
        std::vector<std::vector<std::size_t>> children = scene.children();
        for (std::size_t i = 0; i < scene.nodes.size(); ++i) add_node(i, std::move(children[i]));
    }

    [[nodiscard]] std::string file() const {
        Json::Members extensions, physics;
        if (!shapes_.empty())
            extensions.emplace_back("KHR_implicit_shapes", Json::object({{"shapes", Json::list(shapes_)}}));
        if (!omi_shapes_.empty())
            extensions.emplace_back("OMI_physics_shape", Json::object({{"shapes", Json::list(omi_shapes_)}}));
        if (!materials_.empty()) physics.emplace_back("physicsMaterials", Json::list(materials_));
        if (!filters_.empty()) physics.emplace_back("collisionFilters", Json::list(filters_));
        // The extension's own loader for Babylon fails without this member, even if it is empty.
        extensions.emplace_back("KHR_physics_rigid_bodies", Json::object(physics));
        const Json::Members more{{"extensionsUsed", Json::array(gltf_physics_extensions)},
                                 {"extensions", Json::object(extensions)}};
        return meshes_.file(nodes_, roots_, more, extension_of(scene_.path) == ".glb");
    }

private:
    struct Geometry {
        Json khr;
        std::size_t omi_shape = 0;
    };

    static std::size_t index_in(std::vector<Json>& list, const Json& item) {
        const auto index = static_cast<std::size_t>(std::ranges::find(list, item.text(), &Json::text) - list.begin());
        if (index == list.size()) list.push_back(item);
        return index;
    }

    std::size_t append_node(const Json::Members& members) {
        nodes_.push_back(Json::object(members));
        return nodes_.size() - 1;
    }

    Geometry add_geometry(const Shape& part, const std::string& name) {
        const auto add = [](std::vector<Json>& list, const std::string& type, const Json::Members& parameters) {
            list.push_back(Json::object({{"type", type}, {type, Json::object(parameters)}}));
            return list.size() - 1;
        };
        const auto implicit = [&](const Json::Members& khr, const Json::Members& omi) {
            const std::string type(type_name(part));
            return Geometry{Json::object({{"shape", add(shapes_, type, khr)}}), add(omi_shapes_, type, omi)};
        };
        // Godot takes one radius, and a capsule's height with its caps.
        const auto rod = [&](double height, double radius, double caps) {
            return implicit({{"height", height}, {"radiusTop", radius}, {"radiusBottom", radius}},
                            {{"height", height + caps}, {"radius", radius}});
        };
        return match(
            part,
            [&](const Sphere& sphere) {
                return implicit({{"radius", sphere.radius}}, {{"radius", sphere.radius}});
            },
            [&](const Capsule& capsule) {
                return rod(distance(capsule.a, capsule.b), capsule.radius, 2 * capsule.radius);
            },
            [&](const Cylinder& cylinder) { return rod(distance(cylinder.a, cylinder.b), cylinder.radius, 0); },
            [&](const Box& box) {
                return implicit({{"size", box.half * 2.0}}, {{"size", box.half * 2.0}});
            },
            [&](const Faceted auto& faceted) {
                const std::size_t mesh = meshes_.add_collision_mesh(faceted.mesh(), name);
                return Geometry{Json::object({{"mesh", mesh}, {"convexHull", is_solid(part)}}),
                                add(omi_shapes_, is_solid(part) ? "convex" : "trimesh", {{"mesh", mesh}})};
            });
    }

    /// Adds a body's physics material and collision filter, and returns the members by which its parts refer to them.
    Json::Members add_material_and_filter(const ExportNode& node) {
        const BodyDef& body = node.body;
        Json::Members references, material;
        // Without a combine mode each engine takes its own. Havok's is the minimum, so nothing bounces off a plain
        // floor.
        if (const std::optional<double>& friction = body.material.friction)
            material = {{"staticFriction", *friction}, {"dynamicFriction", *friction}, {"frictionCombine", "average"}};
        if (const std::optional<double>& restitution = body.material.restitution)
            material.insert(material.end(), {{"restitution", *restitution}, {"restitutionCombine", "maximum"}});
        if (!material.empty() && body.type != BodyType::trigger)
            references.emplace_back("physicsMaterial", index_in(materials_, Json::object(material)));
        if (node.layer) {
            const Json systems = Json::array(std::array{fmt::format("layer_{}", *node.layer)});
            references.emplace_back("collisionFilter",
                                    index_in(filters_, Json::object({{"collisionSystems", systems}})));
        }
        return references;
    }

    /// Adds a node for each part, and returns their indices.
    std::vector<std::size_t> add_parts(const ExportNode& node, std::size_t collider) {
        const Json::Members references = add_material_and_filter(node);
        std::vector<std::size_t> added;
        for (std::size_t i = 0; i < geometries_[collider].size(); ++i) {
            Json::Members role{{"geometry", geometries_[collider][i].khr}};
            role.insert(role.end(), references.begin(), references.end());
            Json::Members members =
                gltf_node(part_names_[collider][i], node.place(scene_.colliders[collider].parts[i].shape));
            const char* const kind = node.type() == BodyType::trigger ? "trigger" : "collider";
            members.emplace_back(
                "extensions",
                physics_extensions({{kind, Json::object(role)}},
                                   {{kind, Json::object({{"shape", geometries_[collider][i].omi_shape}})}}));
            added.push_back(append_node(members));
        }
        return added;
    }

    static Json body_extensions(const ExportNode& node, std::span<const std::size_t> parts) {
        if (node.type() == BodyType::trigger) {
            // The parts form a compound trigger, which reports a body only once as it passes from one part into the
            // next.
            const Json::Members trigger{{"trigger", Json::object({{"nodes", Json::array(parts)}})}};
            return physics_extensions(parts.size() > 1 ? trigger : Json::Members(), trigger);
        }
        if (!node.mass) return physics_extensions({}, {{"motion", Json::object({{"type", "static"}})}});
        const auto [axes, diagonal] = node.mass->principal();
        const Json mass = Json::object({{"mass", node.mass->mass}, {"centerOfMass", node.mass->center}});
        return physics_extensions(
            {{"motion", Json::object({{"inertiaDiagonal", diagonal}, {"inertiaOrientation", axes}}, mass.text())}},
            {{"motion",
              Json::object({{"type", "dynamic"}, {"inertiaDiagonal", godot_inertia(*node.mass)}}, mass.text())}});
    }

    void add_node(std::size_t index, std::vector<std::size_t> children) {
        ExportNode node = scene_.nodes[index];
        if (!node.parent) roots_.push_back(index);
        // The scale stays on the object, as it was authored, unless a child, a mass or a collider must not inherit it.
        if (children.empty() && !node.mass && (!node.collider || node.collider_scale == node.model_scale)) {
            node.pose.scale = node.model_scale;
            node.model_scale = node.collider_scale = Vec3(1);
        }
        // Importers treat some mesh names as a hint to leave the mesh out.
        const std::string name = scene_.is_level ? mesh_name(node.name) : node.name;
        Json::Members members = gltf_node(name, node.pose);
        if (name != node.name) {
            members.emplace_back("extras", Json::object({{"source_name", node.name}}));
            notes_.push_back(fmt::format("{} is called {}, so that importers keep it", node.name, name));
        }
        const std::vector<std::size_t> parts =
            node.collider ? add_parts(node, *node.collider) : std::vector<std::size_t>();
        children.insert(children.end(), parts.begin(), parts.end());

        if (node.model) {
            const std::size_t mesh = meshes_.add_model(scene_.models[*node.model], node.tint);
            if (scene_.is_level && node.model_scale == Vec3(1)) {
                members.emplace_back("mesh", mesh);
            } else {
                Json::Members visual =
                    gltf_node(scene_.is_level ? name + "_model" : "model", {.scale = node.model_scale});
                visual.emplace_back("mesh", mesh);
                children.push_back(append_node(visual));
            }
        }
        if (!children.empty()) members.emplace_back("children", Json::array(children));
        if (node.collider) members.emplace_back("extensions", body_extensions(node, parts));
        nodes_[index] = Json::object(members);
    }

    const ExportScene& scene_;
    std::vector<std::string>& notes_;
    GltfMeshes meshes_;
    /// The scene's nodes keep their indices. Those of parts and models follow them.
    std::vector<Json> nodes_;
    std::vector<std::size_t> roots_;
    std::vector<Json> shapes_, omi_shapes_, materials_, filters_;
    /// These are indexed by collider, then by part.
    std::vector<std::vector<Geometry>> geometries_;
    std::vector<std::vector<std::string>> part_names_;
};

}  // namespace

std::string data_uri(std::string_view type, std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text = fmt::format("data:{};base64,", type);
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        std::uint32_t group = 0;
        for (std::size_t i = 0; i < 3; ++i)
            group = group << 8 | (at + i < bytes.size() ? static_cast<unsigned char>(bytes[at + i]) : 0);
        for (std::size_t i = 0; i < 4; ++i) text += at + i <= bytes.size() ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

std::string glb_bytes(std::string json, std::string_view binary) {
    json.append((4 - json.size() % 4) % 4, ' ');
    std::string chunks = word_bytes(json.size()) + "JSON" + json;
    if (!binary.empty()) {
        const std::size_t padding = (4 - binary.size() % 4) % 4;
        chunks.append(word_bytes(binary.size() + padding)).append("BIN\0", 4).append(binary).append(padding, '\0');
    }
    constexpr std::size_t header_size = 12;
    return "glTF" + word_bytes(2) + word_bytes(header_size + chunks.size()) + chunks;
}

Result<std::string> write_gltf(const ExportScene& scene, Exported& exported) {
    std::string bytes = GltfWriter(scene, exported.notes).file();
    if (scene.character && GodotImport::of(scene.path).has_old_naming)
        exported.notes.emplace_back(
            "Godot would make bones of the hitboxes; in this file's import options, set glTF > Naming Version to Godot "
            "4.5 or later");
    return scene.character ? gltf_with_hitboxes(scene, bytes) : std::move(bytes);
}

}  // namespace hitlab::writers
