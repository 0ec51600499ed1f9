// The member "unity" of the JSON holds everything in Unity's axes, and in the flat form that JsonUtility can read, so
// the editor script only has to copy numbers. A single collider's file is also a valid collider file. A level's models
// are in an FBX beside it.

#include "core/io/engines/unity/unity.hpp"

#include <bit>

#include "core/asset/rig.hpp"
#include "core/dynamics/ragdoll.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/engines/fbx/scene.hpp"

namespace hitlab::writers {
namespace {

Json xyz(const Vec3& v) {
    return Json::object({{"x", v.x}, {"y", v.y}, {"z", v.z}});
}
Json mirrored_point(const Vec3& v) {
    return xyz({-v.x, v.y, v.z});
}
Json mirrored_rotation(const Quat& q) {
    return Json::object({{"x", q.x}, {"y", -q.y}, {"z", -q.z}, {"w", q.w}});
}

Json::Members unity_mesh(const Mesh& mesh) {
    std::vector<Json> vertices;
    std::ranges::transform(mesh.vertices, std::back_inserter(vertices), mirrored_point);
    std::vector<std::uint32_t> indices;
    for (const auto& [a, b, c] : mesh.triangles) indices.insert(indices.end(), {a, c, b});
    return {{"vertices", Json::array(vertices)}, {"triangles", Json::array(indices)}};
}

Json::Members unity_shape(const Shape& part) {
    using Members = Json::Members;
    return match(
        part,
        [](const Sphere& sphere) {
            return Members{{"radius", sphere.radius}};
        },
        [](const Capsule& capsule) {
            return Members{{"radius", capsule.radius}, {"height", distance(capsule.a, capsule.b) + 2 * capsule.radius}};
        },
        [](const Box& box) {
            return Members{{"size", xyz(box.half * 2.0)}};
        },
        [](const Cylinder&) {
            assert(false && "Unity has no cylinders");
            return Members{};
        },
        [](const Faceted auto& faceted) { return unity_mesh(faceted.mesh()); });
}

/// Unity renames bones that share a name or have none, so the script also gets their position and descendant count.
Json::Members unity_bone(const std::string& bone, const std::optional<ExportCharacter>& character) {
    if (!character) return {{"bone", bone}};
    const Rig& rig = *character->rig;
    const int node = rig.find_bone(bone).value();
    const auto is_below = [&](int other) {
        while (other > node) other = rig.tree().nodes[other].parent;
        return other == node;
    };
    std::size_t below = 0;
    for (int other = node + 1; other < std::ssize(rig.rest()); ++other)
        below += static_cast<std::size_t>(is_below(other));
    return {{"bone", bone},
            {"hasBonePlace", true},
            {"bonePosition", mirrored_point(character->frame(rig.rest()[node].offset))},
            {"nodesBelowBone", below}};
}

Json unity_parts(const ExportCollider& collider, const std::optional<ExportCharacter>& character = {}) {
    // Unity would read a name with a slash as a path.
    const std::vector<std::string> names = part_names(collider, "/");
    std::vector<Json> parts;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Shape& shape = collider.parts[i].shape;
        const Transform pose = pose_of(shape);
        Json::Members members{{"name", names[i]},
                              {"type", type_name(shape)},
                              {"position", mirrored_point(pose.position)},
                              {"rotation", mirrored_rotation(pose.rotation)}};
        std::ranges::move(unity_shape(shape), std::back_inserter(members));
        if (const std::string& bone = collider.parts[i].bone; !bone.empty())
            std::ranges::move(unity_bone(bone, character), std::back_inserter(members));
        if (const std::string& zone = collider.parts[i].zone; !zone.empty()) members.emplace_back("zone", zone);
        parts.push_back(Json::object(members));
    }
    return Json::list(parts);
}

/// A CharacterJoint measures from the rest pose, and only its twist has two limits. So, as in Unity's Ragdoll Wizard,
/// that takes the main bend, whose sign is the opposite of a Transform's.
Json::Members unity_joint(const BodyJoint& joint, const Mat3& turn) {
    const Vec3 along = joint.child_axes[0];
    const Vec3 across = joint.is_hinge || joint.swing_angle() < 1e-3
                            ? joint.child_axes[2]
                            : normalize_or(cross(along, joint.parent_axes[0]), joint.child_axes[2]);
    const double lower = joint.is_hinge ? joint.lower - joint.hinge_angle() : joint.swing_angle() - joint.swing;
    const double upper = joint.is_hinge ? joint.upper - joint.hinge_angle() : joint.swing_angle() + joint.swing;
    const auto degrees = [](double angle) { return std::clamp(glm::degrees(angle), -177.0, 177.0); };
    // The mirror that gives Unity's axes also reverses the sense of a rotation.
    const auto axis = [&](const Vec3& ours) { return mirrored_point(-(turn * ours)); };
    return {{"axis", axis(across)},
            {"swingAxis", axis(cross(across, along))},
            {"lowTwist", degrees(-upper)},
            {"highTwist", degrees(-lower)},
            {"swing1", degrees(joint.swing)},
            {"swing2", joint.is_hinge ? 0 : degrees(joint.twist + std::abs(joint.twist_angle()))}};
}

Json unity_ragdoll(const ExportCharacter& character) {
    const Ragdoll& ragdoll = *character.ragdoll;
    std::vector<Json> bodies;
    for (int i = 0; i < std::ssize(ragdoll.bodies); ++i) {
        const auto& [node, parent, mass, joint] = ragdoll.bodies[i];
        std::vector<int> ignored;
        for (const auto& [a, b] : ragdoll.ignored_pairs) {
            if (b == i && a != parent) ignored.push_back(a);
        }
        Json::Members members = unity_bone(character.rig->name(node), character);
        members.insert(members.end(), {{"parent", parent}, {"mass", mass.mass}, {"ignores", Json::array(ignored)}});
        if (parent >= 0)
            std::ranges::move(unity_joint(joint, mat3_cast(Transform::from(character.frame).rotation)),
                              std::back_inserter(members));
        bodies.push_back(Json::object(members));
    }
    return Json::list(bodies);
}

/// JsonUtility has no null, so -1 tells the script to leave a value unchanged.
Json unity_physics(const ExportNode& node) {
    const BodyDef& body = node.body;
    Json::Members members{{"type", body.type ? body_type_names[static_cast<std::size_t>(node.type())] : ""},
                          {"layer", node.layer.value_or(-1)},
                          {"friction", body.material.friction.value_or(-1)},
                          {"bounciness", body.material.restitution.value_or(-1)}};
    if (node.mass) {
        const auto [axes, diagonal] = node.mass->principal();
        members.insert(members.end(), {{"mass", node.mass->mass},
                                       {"centerOfMass", mirrored_point(node.mass->center)},
                                       {"inertia", xyz(diagonal)},
                                       {"inertiaRotation", mirrored_rotation(axes)}});
    }
    return Json::object(members);
}

std::string unity_collider_file(const ExportScene& scene, std::vector<std::string>& notes) {
    ExportNode node = scene.nodes.at(0);
    // A ragdoll has bodies on its bones, and none on its root.
    if (scene.character && scene.character->ragdoll) node.body.type.reset();
    Json::Members details{{"name", node.name}, {"hasBounds", node.model.has_value()}};
    if (node.model) {
        const Aabb box = scene.models[*node.model].model->mesh.bounds();
        details.insert(details.end(),
                       {{"boundsCenter", mirrored_point(box.center())}, {"boundsSize", xyz(box.size())}});
    }
    // Hitboxes have a key of their own, so that a script without support for bones refuses them.
    const bool has_bones = !std::ranges::all_of(scene.colliders.at(0).parts, &std::string::empty, &Part::bone);
    details.insert(details.end(),
                   {{"physics", unity_physics(node)},
                    {has_bones ? "hitboxes" : "parts", unity_parts(scene.colliders[0], scene.character)}});

    if (scene.character && scene.character->ragdoll) details.emplace_back("ragdoll", unity_ragdoll(*scene.character));

    const std::vector<Part>& parts = scene.colliders[0].parts;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (!is_solid(parts[i]))
            notes.push_back(fmt::format("part {} is a mesh, which Unity allows only on static or kinematic bodies", i));
    }
    return collider_file_text(Collider(parts), scene.is_in_file_frame ? std::optional(ImportOptions{}) : std::nullopt,
                              {{"unity", Json::document(details)}});
}

/// Builds an FBX with a node for each model in each of its tints. The script takes meshes and materials from it.
class UnityModels {
public:
    UnityModels(const ExportScene& scene, SideFiles& side_files) : scene_(scene), fbx_(side_files) {}

    /// Adds a model unless it is there already, and returns the name of its node.
    const std::string& add(std::size_t index, Color tint) {
        std::string& name = nodes_[{index, std::bit_cast<std::uint32_t>(tint)}];
        if (!name.empty()) return name;
        const ExportModel& model = scene_.models[index];
        // Importers change some names and give meaning to some suffixes, so this starts with a number and ends with
        // "_".
        name = fmt::format("{}_{}_", nodes_.size(), plain_name(fbx_name(model.name), "/"));
        const auto [geometry, is_new] = geometries_.try_emplace(index);
        if (is_new) geometry->second = fbx_.add_geometry(fbx_name(model.name), *model.model);
        fbx_.add_materials(fbx_.add_node({.name = name, .geometry = geometry->second}), *model.model, tint);
        return name;
    }

    std::string finish() { return fbx_.finish(); }

private:
    const ExportScene& scene_;
    FbxScene fbx_;
    std::map<std::size_t, FbxScene::Id> geometries_;
    std::map<std::pair<std::size_t, std::uint32_t>, std::string> nodes_;
};

std::string unity_level_file(const ExportScene& scene, SideFiles& side_files) {
    const auto index = [](std::optional<std::size_t> value) { return value ? Json(*value) : Json(-1); };
    UnityModels models(scene, side_files);
    std::vector<Json> nodes, colliders;
    for (const ExportNode& node : scene.nodes) {
        nodes.push_back(Json::object({{"name", node.name},
                                      {"parent", index(node.parent)},
                                      {"position", mirrored_point(node.pose.position)},
                                      {"rotation", mirrored_rotation(node.pose.rotation)},
                                      {"model", node.model ? models.add(*node.model, node.tint) : ""},
                                      {"modelScale", xyz(node.model_scale)},
                                      {"collider", index(node.collider)},
                                      {"colliderScale", xyz(node.collider_scale)},
                                      {"physics", unity_physics(node)}}));
    }
    for (const ExportCollider& collider : scene.colliders)
        colliders.push_back(Json::object({{"name", collider.name}, {"parts", unity_parts(collider)}}));
    const Json level =
        Json::document({{"name", scene.name},
                        {"models", scene.models.empty() ? "" : side_files.add("models", ".fbx", models.finish())},
                        {"colliders", Json::list(colliders)},
                        {"nodes", Json::list(nodes)}});
    return Json::document({{"format", "hitlab-unity-level"}, {"version", 1}, {"unity", level}}).text() + "\n";
}

}  // namespace

Result<std::string> write_unity(const ExportScene& scene, Exported& exported) {
    SideFiles side_files(scene, exported);
    return scene.is_level ? unity_level_file(scene, side_files) : unity_collider_file(scene, exported.notes);
}

}  // namespace hitlab::writers
