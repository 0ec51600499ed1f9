#include "core/scene/stage.hpp"

#include <cassert>
#include <tuple>

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/scene/figure.hpp"

namespace hitlab {
namespace {

/// Returns white for a model with colours of its own, which keeps them, and a clay colour for any other.
Color default_color(const Model& model) {
    return model.materials.empty() && model.colors.empty() ? rgb(0xc9c2b6) : white;
}

}  // namespace

Stage::Stage(Scene scene) : scene_(std::move(scene)) {
    rebuild();
}

Aabb Stage::bounds() const {
    Aabb box = visible_bounds();
    box.grow(colliders_.bounds());
    return box;
}

Aabb Stage::bounds(std::span<const ObjectId> ids) const {
    Aabb box;
    for (const ObjectId id : scene_.subtrees(ids)) {
        const Object& object = scene_[id];
        Aabb own = object.collider.shape ? object.collider.shape->bounds() : Aabb{};
        if (object.model) own = figure(id) ? figure(id)->bounds : object.model->bounds();
        if (!own.empty()) box.grow(own.transformed(world_transform(id)));
    }
    return box;
}

Stage::Edit Stage::apply(Edit edit) {
    const ProfileScope scope("Edit scene");
    Edit inverse;
    std::vector<ObjectId> ids;
    const auto replace = [&](ObjectId id, std::optional<Object> object) {
        std::optional<Object> before = scene_.replace(id, std::move(object));
        if (before) {
            inverse.objects.emplace_back(id, std::move(before));
        } else {
            inverse.removed.push_back(id);
        }
        ids.push_back(id);
    };
    if (!edit.objects.empty()) scene_.reserve(std::size_t{edit.objects.back().first} + 1);
    for (auto& [id, object] : std::exchange(edit.objects, {})) replace(id, std::move(object));
    for (const ObjectId id : edit.removed) replace(id, std::nullopt);
    update(ids);
    if (ids.size() > 10'000) release_free_memory();
    return inverse;
}

void Stage::show(const Poses& poses) {
    const ProfileScope scope("Pose scene");
    const auto before = std::exchange(poses_, {poses.begin(), poses.end()});
    std::vector<ObjectId> ids;
    for (const auto& [id, pose] : poses_) ids.push_back(id);
    for (const auto& [id, pose] : before) {
        if (!poses_.contains(id)) ids.push_back(id);
    }
    std::ranges::sort(ids);
    update(ids);
}

Affine Stage::world_transform(ObjectId id) const {
    if (poses_.empty() || id == no_object) return scene_.world_transform(id);
    if (const auto posed = poses_.find(id); posed != poses_.end()) return posed->second;
    return world_transform(scene_[id].parent) * scene_[id].transform.affine();
}

Instance Stage::collider_instance(ObjectId id) const {
    if (!scene_.is_shown(id) || scene_[id].is_trigger()) return {};
    return {scene_[id].collider.shape, world_transform(id), scene_[id].layer};
}

void Stage::update(const std::vector<ObjectId>& ids) {
    std::vector<ObjectId> affected = scene_.subtrees(ids);
    std::ranges::copy_if(ids, std::back_inserter(affected), [&](ObjectId id) { return !scene_.contains(id); });
    // When much of the scene changes, rebuilding is both faster and gives the better tree.
    if (affected.size() > 64 + scene_.size() / 4) return rebuild();
    placements_.resize(scene_.next_id());
    for (const ObjectId id : affected) {
        surfaces_.set(id, place(id));
        colliders_.set(id, collider_instance(id));
        start_clip(id);
    }
}

void Stage::rebuild() {
    colliders_ = surfaces_ = {};
    placements_.resize(scene_.next_id());
    const std::vector<AssetPtr> assets = scene_.assets();
    parallel_each(assets.size(), [&](std::size_t i) {
        std::ignore = assets[i]->surface();
        std::ignore = assets[i]->bounding_sphere();
    });
    parallel_each(2, [&](std::size_t task) {
        const bool is_for_colliders = task == 0;
        std::vector<Instance> instances(scene_.next_id());
        for (ObjectId id = 0; id < instances.size(); ++id)
            instances[id] = is_for_colliders ? collider_instance(id) : place(id);
        (is_for_colliders ? colliders_ : surfaces_) = World(instances);
    });
    posed_objects_.clear();
    skins_.clear();
    for (ObjectId id = 0; id < placements_.size(); ++id) start_clip(id);
}

Instance Stage::place(ObjectId id) {
    assert(id < placements_.size());
    placements_[id] = {};
    if (!scene_.is_shown(id)) return {};
    const Object& object = scene_[id];
    const Affine transform = world_transform(id);
    if (!object.model) return {nullptr, transform, object.layer};
    const Sphere& ball = object.model->bounding_sphere();
    placements_[id] = {{transform(ball.center), ball.radius * max_stretch(transpose(transform.linear))},
                       object.model.get(),
                       nullptr,
                       transform.linear,
                       object.color.value_or(default_color(object.model->model())),
                       static_cast<std::uint8_t>(object.layer),
                       determinant(transform.linear) <= 0};
    placements_[id].looks = {object.model.get()};
    return {object.model->surface(), transform, object.layer};
}

}  // namespace hitlab
