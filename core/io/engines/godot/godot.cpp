#include "core/io/engines/godot/godot.hpp"

#include <bit>

#include "core/base/text.hpp"
#include "core/io/engines/gltf/meshes.hpp"
#include "core/io/engines/godot/model_import.hpp"
#include "core/io/engines/godot/scene_text.hpp"
#include "core/io/models/godot/project.hpp"

namespace hitlab::writers {
namespace {

std::string godot_mass(const MassProperties& mass) {
    return fmt::format("mass = {}\ncenter_of_mass_mode = 1\ncenter_of_mass = Vector3({})\ninertia = Vector3({})\n",
                       mass.mass, listed(mass.center), listed(godot_inertia(mass)));
}

class GodotWriter {
public:
    GodotWriter(const ExportScene& scene, Exported& exported)
        : scene_(scene),
          exported_(exported),
          side_files_(scene, exported, "texture"),
          model_reference_(scene.is_as_in_file && !scene.is_library_item ? godot_reference(scene.model_file, scene.path)
                                                                         : "") {}

    std::string file() {
        for (const ExportCollider& collider : scene_.colliders) add_shapes(collider);
        if (scene_.is_library_item) return library_item();
        Branch root;
        // A Godot scene has one root, which is at the origin.
        const auto is_top = [](const ExportNode& node) { return !node.parent; };
        const bool needs_root = std::ranges::count_if(scene_.nodes, is_top) > 1 || scene_.nodes[0].pose != Transform{};
        if (needs_root) nodes_ += fmt::format("\n[node name={} type=\"Node3D\"]\n", godot_string(allowed(scene_.name)));
        if (needs_root) root.path = ".";
        std::vector<Branch> branches(scene_.nodes.size());
        for (std::size_t i = 0; i < branches.size(); ++i) {
            const ExportNode& node = scene_.nodes[i];
            Branch& parent = node.parent ? branches[*node.parent] : root;
            branches[i].path = add_body(node, parent);
        }
        // Shapes and models are added last, so that the objects keep their names in a clash.
        for (std::size_t i = 0; i < branches.size(); ++i) add_contents(scene_.nodes[i], branches[i]);
        if (!renamed_.empty()) {
            exported_.notes.push_back(fmt::format(
                "Godot allows none of . : @ / \" % in a node's name, nor two siblings of one name, so {}{}",
                renamed_[0], renamed_.size() > 1 ? fmt::format(", and {} more are renamed", renamed_.size() - 1) : ""));
        }
        return "[gd_scene format=3]\n" + external_ + resources_ + nodes_;
    }

private:
    /// A node's path, and the names that its children have taken.
    struct Branch {
        std::string path;  ///< Empty above the root.
        UniqueNames names;
    };

    static std::string allowed(const std::string& name) { return plain_name(name, not_in_godot_names); }

    [[nodiscard]] std::string shape_id(std::size_t collider, std::size_t part) const {
        const std::string id = default_part_name(scene_.colliders[collider].parts[part].shape, part);
        return scene_.is_level ? fmt::format("{}_of_{}", id, collider) : id;
    }

    void add_shapes(const ExportCollider& collider) {
        for (std::size_t i = 0; i < collider.parts.size(); ++i) {
            const auto [type, properties] = godot_shape(collider.parts[i].shape);
            resources_ += fmt::format("\n[sub_resource type=\"{}\" id=\"{}\"]\n{}\n", type,
                                      shape_id(part_names_.size(), i), properties);
        }
        part_names_.push_back(part_names(collider, not_in_godot_names));
    }

    /// Returns the resource's id. The model's own file is used if possible, since it has all of the materials.
    std::size_t add_model(std::size_t index, Color tint) {
        const auto [found, is_new] =
            models_.try_emplace({index, std::bit_cast<std::uint32_t>(tint)}, models_.size() + 1);
        if (!is_new) return found->second;
        const ExportModel& model = scene_.models[index];
        std::string file = model_reference_;
        if (file.empty()) {
            GltfMeshes meshes(&side_files_);
            const Json node = Json::object({{"name", mesh_node_name()}, {"mesh", meshes.add_model(model, tint)}});
            file = side_files_.add(scene_.is_level ? model.name : "model", ".glb",
                                   meshes.file({node}, std::array<std::size_t, 1>{0}, {}, true));
        }
        external_ += fmt::format("\n[ext_resource type=\"{}\" path={} id=\"{}\"]\n",
                                 is_bare_mesh() ? "ArrayMesh" : "PackedScene", godot_string(file), found->second);
        return found->second;
    }

    [[nodiscard]] bool is_bare_mesh() const {
        return !model_reference_.empty() && GodotImport::of(scene_.model_file).is_bare_mesh;
    }

    /// A MeshLibrary makes an item of each mesh, under the mesh's name, with the shapes of the static bodies below it.
    std::string library_item() {
        const ExportNode& node = scene_.nodes[0];
        Branch body{tscn_child_path(mesh_node_name(), "StaticBody3D")};
        nodes_ = fmt::format(
            "\n[node name={} instance=ExtResource(\"{}\")]\n\n[node name=\"StaticBody3D\" type=\"StaticBody3D\" "
            "parent={}]\n",
            godot_string(allowed(node.name)), add_model(node.model.value(), node.tint), godot_string(mesh_node_name()));
        add_settings(node);
        add_contents({.collider = node.collider}, body);
        return "[gd_scene format=3]\n" + external_ + resources_ + nodes_;
    }

    [[nodiscard]] std::string mesh_node_name() const {
        return scene_.is_library_item ? mesh_name(allowed(std::string(trim(scene_.name)))) : "model";
    }

    std::string add_material(const BodyDef& body) {
        std::string properties;
        if (body.material.friction) properties += fmt::format("friction = {}\n", *body.material.friction);
        // Godot takes the lower friction of two surfaces unless one is rough, and its default is 1.
        if (body.material.friction > 1) properties += "rough = true\n";
        if (body.material.restitution) properties += fmt::format("bounce = {}\n", *body.material.restitution);
        const auto [found, is_new] = materials_.try_emplace(properties, fmt::format("material_{}", materials_.size()));
        if (is_new)
            resources_ +=
                fmt::format("\n[sub_resource type=\"PhysicsMaterial\" id=\"{}\"]\n{}", found->second, properties);
        return found->second;
    }

    /// Returns the new node's path.
    std::string add_body(const ExportNode& node, Branch& parent) {
        constexpr std::array classes{"StaticBody3D", "RigidBody3D", "Area3D"};
        const std::string name = parent.names.take(allowed(node.name));
        nodes_ += fmt::format("\n[node name={} type=\"{}\"{}]\n", godot_string(name),
                              node.collider ? classes[static_cast<std::size_t>(node.type())] : "Node3D",
                              parent.path.empty() ? "" : " parent=" + godot_string(parent.path));
        if (node.pose != Transform{}) nodes_ += godot_transform(node.pose);
        if (node.collider) add_settings(node);
        if (name != node.name) {
            nodes_ += fmt::format("metadata/source_name = {}\n", godot_string(node.name));
            renamed_.push_back(fmt::format("{} is called {}", node.name, name));
        }
        return parent.path.empty() ? "." : tscn_child_path(parent.path, name);
    }

    void add_settings(const ExportNode& node) {
        if (node.layer) nodes_ += fmt::format("collision_layer = {}\n", 1U << *node.layer);
        // By default it would collide only with the first layer.
        if (node.type() != BodyType::fixed) nodes_ += fmt::format("collision_mask = {}\n", ~0U);
        if (node.mass) nodes_ += godot_mass(*node.mass);
        if (node.body.material.is_set() && node.type() != BodyType::trigger)
            nodes_ += fmt::format("physics_material_override = SubResource(\"{}\")\n", add_material(node.body));
    }

    void add_contents(const ExportNode& node, Branch& branch) {
        const auto open = [&](const std::string& name, std::string_view type, const std::string& more) {
            nodes_ +=
                fmt::format("\n[node name={}{} parent={}{}]\n", godot_string(branch.names.take(name)),
                            type.empty() ? "" : fmt::format(" type=\"{}\"", type), godot_string(branch.path), more);
        };
        for (std::size_t i = 0; node.collider && i < part_names_[*node.collider].size(); ++i) {
            open(part_names_[*node.collider][i], "CollisionShape3D", "");
            nodes_ += godot_transform(node.place(scene_.colliders[*node.collider].parts[i].shape));
            nodes_ += fmt::format("shape = SubResource(\"{}\")\n", shape_id(*node.collider, i));
        }
        if (!node.model) return;
        const std::string resource = fmt::format("ExtResource(\"{}\")", add_model(*node.model, node.tint));
        if (is_bare_mesh()) {
            open("model", "MeshInstance3D", "");
            nodes_ += fmt::format("mesh = {}\n", resource);
        } else {
            open("model", "", " instance=" + resource);
        }
        if (node.model_scale != Vec3(1)) nodes_ += godot_transform({.scale = node.model_scale});
    }

    const ExportScene& scene_;
    Exported& exported_;
    SideFiles side_files_;
    /// The path of the model's own file, or empty if Godot would not import that just as it is here.
    std::string model_reference_;
    std::string external_, resources_, nodes_;
    std::vector<std::vector<std::string>> part_names_;
    /// These map a model with its tint, and the text of a material, to the id of the resource.
    std::map<std::pair<std::size_t, std::uint32_t>, std::size_t> models_;
    std::map<std::string, std::string> materials_;
    std::vector<std::string> renamed_;
};

std::string packed_vectors(std::span<const Vec3> points) {
    std::vector<std::string> items;
    for (const Vec3& point : points) items.push_back(listed(point));
    return fmt::format("PackedVector3Array({})", join(items, ", "));
}

bool is_within(const Path& path, const Path& folder) {
    const Path relative = path.lexically_relative(folder);
    return !folder.empty() && !relative.empty() && *relative.begin() != "..";
}

}  // namespace

Result<std::string> write_godot(const ExportScene& scene, Exported& exported) {
    if (scene.character) return write_godot_character(scene, exported).transform(with_godot_marks);
    if (scene.is_library_item && (scene.is_level || !scene.nodes[0].model || scene.nodes[0].type() != BodyType::fixed))
        return fail("an item of a MeshLibrary is one static collider with its model");
    return with_godot_marks(GodotWriter(scene, exported).file());
}

std::string listed(const Vec3& v) {
    return replace_all(spaced(v), " ", ", ");
}

std::string godot_string(const std::string& text) {
    return "\"" + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + "\"";
}

std::string godot_transform(const Transform& transform) {
    const Mat3 rows = transpose(transform.affine().linear);
    return fmt::format("transform = Transform3D({}, {}, {}, {})\n", listed(rows[0]), listed(rows[1]), listed(rows[2]),
                       listed(transform.position));
}

std::pair<std::string, std::string> godot_shape(const Shape& part) {
    using Resource = std::pair<std::string, std::string>;
    const auto rod = [](const char* type, double radius, double height) {
        return Resource{type, fmt::format("radius = {}\nheight = {}", radius, height)};
    };
    return match(
        part,
        [](const Sphere& sphere) {
            return Resource{"SphereShape3D", fmt::format("radius = {}", sphere.radius)};
        },
        [&](const Capsule& capsule) {
            return rod("CapsuleShape3D", capsule.radius, distance(capsule.a, capsule.b) + 2 * capsule.radius);
        },
        [&](const Cylinder& cylinder) {
            return rod("CylinderShape3D", cylinder.radius, distance(cylinder.a, cylinder.b));
        },
        [](const Box& box) {
            return Resource{"BoxShape3D", fmt::format("size = Vector3({})", listed(box.half * 2.0))};
        },
        [](const Hull& hull) {
            return Resource{"ConvexPolygonShape3D", "points = " + packed_vectors(hull.mesh().vertices)};
        },
        [](const MeshShape& shape) {
            // Godot's front faces are clockwise.
            const std::vector<Vec3>& vertices = shape.mesh().vertices;
            std::vector<Vec3> corners;
            for (const auto& [a, b, c] : shape.mesh().triangles)
                corners.insert(corners.end(), {vertices[a], vertices[c], vertices[b]});
            return Resource{"ConcavePolygonShape3D", "data = " + packed_vectors(corners)};
        });
}

std::string godot_reference(const Path& model_file, const Path& output) {
    constexpr std::array<std::string_view, 5> readable{".glb", ".gltf", ".fbx", ".dae", ".obj"};
    if (std::ranges::count(readable, extension_of(model_file)) == 0) return {};
    const Path model = full_path(model_file);
    const Path folder = full_folder(output.parent_path());
    if (!is_within(model, folder) && !is_within(model, godot::project_above(folder))) return {};
    const std::string reference = model.lexically_relative(folder).generic_string();
    // A .tscn file can name only a path that is valid UTF-8.
    return reference == path_text(reference) ? reference : "";
}

}  // namespace hitlab::writers
