#include "core/scene/stage.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"

namespace hitlab {
namespace {

/// A model with colours of its own keeps them; any other is the colour of clay.
Color default_color(const Model& model) {
    return model.materials.empty() && model.colors.empty() ? rgb(0xc9c2b6) : white;
}

}  // namespace

Stage::Stage(Scene scene) : scene_(std::move(scene)) {
    rebuild();
}

Aabb Stage::bounds() const {
    Aabb box = surfaces_.bounds();
    box.grow(colliders_.bounds());
    return box;
}

Aabb Stage::bounds(std::span<const ObjectId> ids) const {
    Aabb box;
    for (const ObjectId id : scene_.subtrees(ids)) {
        const Object& object = scene_[id];
        const Aabb own = object.model            ? object.model->bounds()
                         : object.collider.shape ? object.collider.shape->bounds()
                                                 : Aabb{};
        if (!own.empty()) box.grow(own.transformed(scene_.world_transform(id)));
    }
    return box;
}

Stage::Edit Stage::apply(Edit edit) {
    const ProfileScope scope("Edit scene");
    Edit inverse;
    std::vector<ObjectId> ids;
    const auto replace = [&](ObjectId id, std::optional<Object> object) {
        std::optional<Object> before = scene_.replace(id, std::move(object));
        before ? void(inverse.objects.emplace_back(id, std::move(before))) : inverse.removed.push_back(id);
        ids.push_back(id);
    };
    if (!edit.objects.empty()) scene_.reserve(std::size_t{edit.objects.back().first} + 1);
    for (auto& [id, object] : std::exchange(edit.objects, {})) replace(id, std::move(object));
    for (const ObjectId id : edit.removed) replace(id, std::nullopt);
    update(ids);
    if (ids.size() > 10'000) release_free_memory();
    return inverse;
}

void Stage::set_poses(const Poses& poses) {
    const ProfileScope scope("Pose scene");
    std::vector<ObjectId> ids;
    for (const auto& [id, pose] : scene_.set_poses(poses)) ids.push_back(id);
    for (const auto& [id, pose] : poses) ids.push_back(id);
    std::ranges::sort(ids);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    update(ids);
}

void Stage::update(const std::vector<ObjectId>& ids) {
    std::vector<ObjectId> affected = scene_.subtrees(ids);
    std::ranges::copy_if(ids, std::back_inserter(affected), [&](ObjectId id) { return !scene_.contains(id); });
    // When much of the scene changes, building anew is both faster and gives the better tree.
    if (affected.size() > 64 + scene_.size() / 4) return rebuild();
    placements_.resize(scene_.next_id());
    for (const ObjectId id : affected) {
        Instance instance = place(id);
        surfaces_.set(id, instance);
        instance.collider = scene_.is_shown(id) ? scene_[id].collider.shape : nullptr;
        colliders_.set(id, instance);
    }
}

void Stage::rebuild() {
    colliders_ = surfaces_ = {};
    placements_.resize(scene_.next_id());
    for (const AssetPtr& asset : scene_.assets()) asset->prepare_for_display();
    parallel_each(2, [&](std::size_t task) {
        if (task == 0) {
            colliders_ = collider_world(scene_);
            return;
        }
        std::vector<Instance> instances(scene_.next_id());
        for (ObjectId id = 0; id < instances.size(); ++id) instances[id] = place(id);
        surfaces_ = World(instances);
    });
}

Instance Stage::place(ObjectId id) {
    placements_[id] = {};
    if (!scene_.is_shown(id)) return {};
    const Object& object = scene_[id];
    const Affine transform = scene_.world_transform(id);
    if (!object.model) return {nullptr, transform, object.layer};
    const Sphere ball = object.model->looks().mesh(0)->bounds;
    placements_[id] = {{transform(ball.center), ball.radius * max_stretch(transpose(transform.linear))},
                       object.model.get(),
                       &object.model->looks(),
                       transform.linear,
                       object.color.value_or(default_color(object.model->model())),
                       static_cast<std::uint8_t>(object.layer),
                       determinant(transform.linear) <= 0};
    return {object.model->surface(), transform, object.layer};
}

}  // namespace hitlab
