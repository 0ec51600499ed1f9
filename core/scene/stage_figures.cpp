// The objects of a stage that play a clip.

#include <cassert>

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/scene/figure.hpp"
#include "core/scene/stage.hpp"
#include "core/view/draw/skinned_looks.hpp"

namespace hitlab {
namespace {

bool passes_near(const Ray& ray, const Sphere& ball, double radius) {
    const Vec3 direction = normalize_or(ray.direction, Vec3(0));
    const double along = std::max(0.0, std::min(dot(ball.center - ray.origin, direction), ray.max_distance));
    // The ball went through floats.
    return distance(ray.origin + direction * along, ball.center) <= 1.001 * ball.radius + radius;
}

}  // namespace

/// For one collider on one model.
struct Stage::PartPoser {
    AssetPtr model;
    ColliderPtr collider;
    Poser poser;
};

struct Stage::Actor {
    Figure figure;
    /// Null unless its collider has bones.
    std::shared_ptr<const PartPoser> parts;
    /// Only in a clip with morphs.
    std::optional<DetailLevels> own_looks;
};

void Stage::cast_actor(ObjectId id) {
    if (!actors_.empty()) {
        actors_.erase(id);
        skins_.erase(id);
    }
    const Object& object = scene_[id];
    if (!placements_[id].model || clip_time(object).clip < 0) return;
    const ColliderPtr& collider = object.collider.shape;
    if (!collider || !collider->has_bones()) return pose_actor(id, nullptr);
    if (!last_poser_ || last_poser_->model != object.model || last_poser_->collider != collider)
        last_poser_ =
            std::make_shared<PartPoser>(PartPoser{object.model, collider, rig_of(object)->motions_of(*collider)});
    pose_actor(id, last_poser_);
}

void Stage::pose_actor(ObjectId id, std::shared_ptr<const PartPoser> parts) {
    const Object& object = scene_[id];
    const Rig& rig = *rig_of(object);
    const Affine transform = world_transform(id);
    const auto actor = std::make_shared<Actor>(Actor{{clip_time(object, time_)}, std::move(parts)});
    Figure& figure = actor->figure;
    figure.skin = rig.skin().pose(figure.at);
    figure.bounds = rig.bounds(figure.skin);
    if (actor->parts) {
        figure.parts = actor->parts->poser.pose(figure.at);
        std::vector<Affine> turned = figure.parts;
        for (Affine& motion : turned) motion = Affine{transform.linear} * motion;
        colliders_.move_parts(id, turned, transform.offset);
    }

    Placement& placed = placements_[id];
    placed.bounds = {transform(figure.bounds.center()),
                     figure.bounds.diagonal() / 2 * max_stretch(transpose(transform.linear))};
    placed.looks = &object.model->skinned_looks();
    if (rig.morphs_in(figure.at.clip))
        placed.looks = &actor->own_looks.emplace(morphed_levels(*placed.looks, rig.unskinned(figure.at)));

    actors_[id] = actor;
    skins_.erase(id);
    surfaces_.remove(id);
    if (has_skin_as_collider(id)) colliders_.remove(id);
}

void Stage::show_time(double seconds) {
    const ProfileScope scope("Pose figures");
    time_ = seconds;
    for (const auto& [id, actor] : actors_) {
        if (actor->figure.at != clip_time(scene_[id], time_)) pose_actor(id, actor->parts);
    }
}

const Figure* Stage::figure(ObjectId id) const {
    const auto found = actors_.find(id);
    return found == actors_.end() ? nullptr : &found->second->figure;
}

bool Stage::has_skin_as_collider(ObjectId id) const {
    return scene_[id].collider.shape == scene_[id].model->surface();
}

void Stage::skin_actors(const std::function<bool(ObjectId)>& is_wanted) const {
    if (skins_.size() == actors_.size()) return;
    std::vector<ObjectId> ids;
    for (const auto& [id, actor] : actors_) {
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
    skin_actors([&](ObjectId id) { return has_skin_as_collider(id); });
    return colliders_;
}

const World& Stage::surfaces() const {
    skin_actors([](ObjectId /*id*/) { return true; });
    return surfaces_;
}

const World& Stage::colliders_along(const Ray& ray, double radius) const {
    skin_actors(
        [&](ObjectId id) { return has_skin_as_collider(id) && passes_near(ray, placements_[id].bounds, radius); });
    return colliders_;
}

const World& Stage::surfaces_along(const Ray& ray, double radius) const {
    skin_actors([&](ObjectId id) { return passes_near(ray, placements_[id].bounds, radius); });
    return surfaces_;
}

ColliderPtr Stage::surface_of(ObjectId id) const {
    assert(scene_[id].model);
    if (!figure(id)) return scene_[id].model->surface();
    skin_actors([&](ObjectId other) { return other == id; });
    return skins_.at(id);
}

Aabb Stage::visible_bounds() const {
    Aabb box = surfaces_.bounds();
    for (const auto& [id, actor] : actors_) box.grow(actor->figure.bounds.transformed(world_transform(id)));
    return box;
}

}  // namespace hitlab
