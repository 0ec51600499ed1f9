#pragma once

#include "core/io/documents/collider_file.hpp"
#include "core/io/documents/ray_file.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/models/obj_file.hpp"

namespace hitlab::test {

/// Hands the same bytes to every reader of our own, and uses what they accept. Returns how many did.
/// Throws if a scene that was accepted cannot be read again after saving.
inline int try_every_reader(std::string_view bytes) {
    const std::string text = decode_text(std::string(bytes));
    const Ray ray{{0.1, 5, 0.2}, {0, -1, 0}};
    const auto model = parse_obj(text);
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
    return static_cast<int>(std::ranges::count(
        std::array{model.has_value(), collider.has_value(), rays.has_value(), scene.has_value()}, true));
}

}  // namespace hitlab::test
