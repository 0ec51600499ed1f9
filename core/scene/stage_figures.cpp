// The part of Stage that poses animated objects.

#include <cassert>

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/scene/figure.hpp"
#include "core/scene/stage.hpp"

namespace hitlab {
namespace {

bool passes_near(const Ray& ray, const Sphere& ball, double radius) {
    const Vec3 direction = normalize_or(ray.direction, Vec3(0));
    const double along = std::max(0.0, std::min(dot(ball.center - ray.origin, direction), ray.max_distance));
    // The margin covers the sphere's rounding to floats.
    return distance(ray.origin + direction * along, ball.center) <= 1.001 * ball.radius + radius;
}

}  // namespace

/// Poses the parts of one collider on one model.
struct Stage::PartPoser {
    AssetPtr model;
    ColliderPtr collider;
    Poser poser;
};

struct Stage::PosedObject {
    Figure figure;
    /// This is null unless the object's collider has bones.
    std::shared_ptr<const PartPoser> parts;
};

void Stage::start_clip(ObjectId id) {
    if (!posed_objects_.empty()) {
        posed_objects_.erase(id);
        skins_.erase(id);
    }
    const Object& object = scene_[id];
    if (!placements_[id].model || clip_time(object).clip < 0) return;
    const ColliderPtr& collider = object.collider.shape;
    if (!collider || !collider->has_bones()) return pose_in_clip(id, nullptr);
    if (!last_poser_ || last_poser_->model != object.model || last_poser_->collider != collider)
        last_poser_ =
            std::make_shared<PartPoser>(PartPoser{object.model, collider, rig_of(object)->motions_of(*collider)});
    pose_in_clip(id, last_poser_);
}

void Stage::pose_in_clip(ObjectId id, std::shared_ptr<const PartPoser> parts) {
    assert(rig_of(scene_[id]) && placements_[id].model);
    const Object& object = scene_[id];
    const Rig& rig = *rig_of(object);
    const Affine transform = world_transform(id);
    const auto state = std::make_shared<PosedObject>();
    state->parts = std::move(parts);
    Figure& figure = state->figure;
    figure.at = clip_time(object, time_);
    figure.skin = rig.skin().pose(figure.at);
    figure.bounds = rig.bounds(figure.skin);
    if (state->parts) figure.parts = state->parts->poser.pose(figure.at);
    if (state->parts && !object.is_trigger()) {
        std::vector<Affine> turned = figure.parts;
        for (Affine& motion : turned) motion = Affine{transform.linear} * motion;
        colliders_.move_parts(id, turned, transform.offset);
    }

    Placement& placed = placements_[id];
    placed.bounds = {transform(figure.bounds.center()),
                     figure.bounds.diagonal() / 2 * max_stretch(transpose(transform.linear))};
    placed.figure = &figure;
    placed.looks.figure = &figure;

    posed_objects_[id] = state;
    skins_.erase(id);
    surfaces_.remove(id);
    if (has_skin_as_collider(id)) colliders_.remove(id);
}

void Stage::show_time(double seconds) {
    const ProfileScope scope("Pose figures");
    time_ = seconds;
    for (const auto& [id, state] : posed_objects_) {
        if (state->figure.at != clip_time(scene_[id], time_)) pose_in_clip(id, state->parts);
    }
}

const Figure* Stage::figure(ObjectId id) const {
    const auto found = posed_objects_.find(id);
    return found == posed_objects_.end() ? nullptr : &found->second->figure;
}

bool Stage::has_skin_as_collider(ObjectId id) const {
    return !scene_[id].is_trigger() && scene_[id].collider.shape == scene_[id].model->surface();
}

void Stage::skin_posed_objects(const std::function<bool(ObjectId)>& is_wanted) const {
    if (skins_.size() == posed_objects_.size()) return;
    std::vector<ObjectId> ids;
    for (const auto& [id, state] : posed_objects_) {
        if (!skins_.contains(id) && is_wanted(id)) ids.push_back(id);
    }
    if (ids.empty()) return;
    const ProfileScope scope("Skin for a query");
    std::vector<ColliderPtr> skins(ids.size());
    parallel_each(ids.size(), [&](std::size_t i) { skins[i] = scene_[ids[i]].model->surface_at(figure(ids[i])->at); });
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const Instance instance{skins[i], world_transform(ids[i]), scene_[ids[i]].layer};
        skins_[ids[i]] = skins[i];
        surfaces_.set(ids[i], instance);
        if (has_skin_as_collider(ids[i])) colliders_.set(ids[i], instance);
    }
}

const World& Stage::colliders() const {
    skin_posed_objects([&](ObjectId id) { return has_skin_as_collider(id); });
    return colliders_;
}

const World& Stage::surfaces() const {
    skin_posed_objects([](ObjectId /*id*/) { return true; });
    return surfaces_;
}

const World& Stage::colliders_along(const Ray& ray, double radius) const {
    skin_posed_objects(
        [&](ObjectId id) { return has_skin_as_collider(id) && passes_near(ray, placements_[id].bounds, radius); });
    return colliders_;
}

const World& Stage::surfaces_along(const Ray& ray, double radius) const {
    skin_posed_objects([&](ObjectId id) { return passes_near(ray, placements_[id].bounds, radius); });
    return surfaces_;
}

ColliderPtr Stage::surface_of(ObjectId id) const {
    assert(scene_[id].model);
    if (!figure(id)) return scene_[id].model->surface();
    skin_posed_objects([&](ObjectId other) { return other == id; });
    return skins_.at(id);
}

Aabb Stage::visible_bounds() const {
    Aabb box = surfaces_.bounds();
    for (const auto& [id, state] : posed_objects_) box.grow(state->figure.bounds.transformed(world_transform(id)));
    return box;
}

}  // namespace hitlab
