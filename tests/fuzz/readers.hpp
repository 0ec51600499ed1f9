#pragma once

#include "core/asset/bake.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/documents/ray_file.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/engines/godot/godot.hpp"
#include "core/io/engines/robot_writers.hpp"
#include "core/io/models/assimp/facts.hpp"
#include "core/io/models/flat_readers.hpp"
#include "core/io/models/gltf/gltf_file.hpp"
#include "core/io/models/robot_file.hpp"
#include "core/mesh/shapes.hpp"
#include "core/scene/own_colliders.hpp"
#include "core/scene/split.hpp"

namespace hitlab::test {

/// Bakes, animates and splits a tree.
inline void use_tree(AssetTree tree) {
    // A few bytes can ask for a million instances, which is within the limits but would stall the fuzzer.
    if (tree.nodes.size() > 1000 || !is_finite(rough_bounds(tree).size())) return;
    std::ignore =
        bake(tree, tree.clips.empty() ? TreePose::at_rest(tree) : TreePose::in_clip(tree, tree.clips[0], 0.4));
    if (!(rough_bounds(tree).diagonal() < 1e15)) return;
    std::ignore = own_colliders(tree);
    std::ignore = SplitModel::of({"fuzzed", "fuzzed.glb"}, std::move(tree));
}

/// Plays the clips of an FBX or a DAE. Assimp is not ours to fuzz, so the nodes are those of the corpus's files.
inline bool try_clips(const Result<assimp::FileFacts>& facts) {
    AssetTree tree{.nodes = {{"post"}, {"arm", 0}, {"body"}},
                   .meshes = {{"", Model::of(box_mesh(Box{Vec3(0), Vec3(50)}))}}};
    tree.nodes[1].mesh = 0;
    if (facts && facts->animate && facts->animate(tree)) use_tree(std::move(tree));
    return facts.has_value();
}

/// Tries the STL, PLY and glTF readers, and our own FBX and DAE parsers. Returns how many accept the bytes.
inline int try_model_readers(std::string_view bytes) {
    const Result<Model> stl = parse_stl(bytes);
    const Result<Model> ply = parse_ply(bytes);
    for (const Result<Model>* model : {&stl, &ply}) {
        if (*model) use_tree(AssetTree::of(**model));
    }
    const std::optional<AssetTree> gltf = parse_gltf(bytes).value_or(std::nullopt);
    if (gltf) use_tree(*gltf);
    std::string dae(bytes);
    return static_cast<int>(
        std::ranges::count(std::array{stl.has_value(), ply.has_value(), gltf.has_value(),
                                      try_clips(assimp::fbx_facts(bytes)), try_clips(assimp::dae_facts(dae))},
                           true));
}

/// Poses a URDF or an MJCF, and writes it back with other colliders. Throws if that cannot be read again.
inline bool try_robot_reader(std::string_view bytes) {
    const Path path = "/nonexistent/robot.urdf";
    const Result<Robot> robot = parse_robot(bytes, path);
    if (!robot) return false;
    std::ignore = robot->places(sampled_pose(*robot, 1));
    const SelfCollision survey;
    const writers::RobotJob job{*robot, LinkColliders(robot->links.size(), make_collider({Sphere{Vec3(0), 1}})), survey,
                                path};
    const Result<Robot> again = parse_robot(
        (robot->source.is_mjcf ? writers::updated_mjcf(job) : writers::robot_urdf(job)).files.back().bytes, path);
    if (!again) throw std::logic_error(again.error().message);
    return true;
}

/// Merges an export into a Godot scene. Throws if the result cannot be merged again.
inline bool try_godot_merge(const std::string& text) {
    static const std::string fresh = writers::with_godot_marks(
        "[gd_scene format=3]\n[sub_resource type=\"BoxShape3D\" id=\"box_0\"]\n[node name=\"a\" "
        "type=\"StaticBody3D\"]\n"
        "[node name=\"lid\" type=\"CollisionShape3D\" parent=\".\"]\nshape = SubResource(\"box_0\")\n");
    const Path path = "/nonexistent/a.tscn";
    const Result<writers::MergedScene> merged = writers::merge_godot_scene(text, fresh, path);
    if (!merged) return false;
    const Result<writers::MergedScene> again = writers::merge_godot_scene(merged->text, fresh, path);
    if (!again) throw std::logic_error(again.error().message);
    return true;
}

/// Hands the same bytes to every reader of our own, and uses what they accept. Returns how many did.
/// Throws if a scene that was accepted cannot be read again after saving.
inline int try_every_reader(std::string_view bytes) {
    const Result<std::string> decoded = decode_text(std::string(bytes));
    if (!decoded) return try_model_readers(bytes);
    const std::string& text = *decoded;
    const Ray ray{{0.1, 5, 0.2}, {0, -1, 0}};
    const auto model = parse_obj(transcode_text(std::string(bytes)).value());
    if (model)
        sphere_cast(World(make_collider({MeshShape(model->mesh)})), ray, inspect(model->mesh).area > 1 ? 0.5 : 0);
    const auto collider = parse_collider(text);
    if (collider) sphere_cast(World(*collider), ray, 0.25);
    const auto rays = parse_rays(text);
    for (const Ray& each : rays.value_or(std::vector<Ray>())) raycast(World(built_in_asset("cube")->surface()), each);

    // Fitting is left out, since a search takes a second, and a model's path leads into a folder that is not there.
    const auto scene = parse_scene(text, "/nonexistent", {.collider = ColliderKind::mesh});
    if (scene) {
        raycast(collider_world(scene->scene), ray);
        const auto again = parse_scene(scene_text(scene->scene, scene->scene.camera, "/"), "/");
        if (!again) throw std::logic_error(again.error().message);
    }
    return try_model_readers(bytes) + static_cast<int>(try_robot_reader(bytes)) +
           static_cast<int>(try_godot_merge(text)) +
           static_cast<int>(std::ranges::count(
               std::array{model.has_value(), collider.has_value(), rays.has_value(), scene.has_value()}, true));
}

}  // namespace hitlab::test
