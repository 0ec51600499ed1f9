#include "core/scene/stage.hpp"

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

// The part of Stage that poses animated objects.

bool passes_near(const Ray& ray, const Sphere& ball, double radius) {
    const Vec3 direction = normalize_or(ray.direction, Vec3(0));
    const double along = std::max(0.0, std::min(dot(ball.center - ray.origin, direction), ray.max_distance));
    // The margin covers the sphere's rounding to floats.
    return distance(ray.origin + direction * along, ball.center) <= 1.001 * ball.radius + radius;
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

void Stage::isolate(std::span<const ObjectId> ids) {
    is_left_out_.assign(ids.empty() ? 0 : scene_.next_id(), true);
    for (const ObjectId id : scene_.subtrees(ids)) is_left_out_[id] = false;
    rebuild();
}

Affine Stage::world_transform(ObjectId id) const {
    if (poses_.empty() || id == no_object) return scene_.world_transform(id);
    if (const auto posed = poses_.find(id); posed != poses_.end()) return posed->second;
    return world_transform(scene_[id].parent) * scene_[id].transform.affine();
}

Instance Stage::collider_instance(ObjectId id) const {
    if (!is_shown(id) || scene_[id].is_trigger()) return {};
    return {scene_[id].collider.shape, world_transform(id), scene_[id].layer, scene_[id].more_layers(),
            scene_[id].body.material};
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
    if (!is_shown(id)) return {};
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
    return {object.model->surface(), transform, object.layer};
}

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
    pose_in_clip(id, part_poser_of(object));
}

std::shared_ptr<const Stage::PartPoser> Stage::part_poser_of(const Object& object) {
    const ColliderPtr& collider = object.collider.shape;
    if (!collider || !collider->has_bones()) return nullptr;
    if (!last_poser_ || last_poser_->model != object.model || last_poser_->collider != collider)
        last_poser_ =
            std::make_shared<PartPoser>(PartPoser{object.model, collider, rig_of(object)->motions_of(*collider)});
    return last_poser_;
}

void Stage::show_skeleton(ObjectId id, std::vector<Affine> nodes) {
    if (nodes.empty()) return update({id});
    if (placements_[id].model) pose_in_clip(id, part_poser_of(scene_[id]), std::move(nodes));
}

void Stage::pose_in_clip(ObjectId id, std::shared_ptr<const PartPoser> parts, std::vector<Affine> nodes) {
    assert(rig_of(scene_[id]) && placements_[id].model);
    const Object& object = scene_[id];
    const Rig& rig = *rig_of(object);
    const Affine transform = world_transform(id);
    const auto state = std::make_shared<PosedObject>();
    state->parts = std::move(parts);
    Figure& figure = state->figure;
    figure.at = clip_time(object, time_);
    figure.nodes = std::move(nodes);
    figure.skin = figure.nodes.empty() ? rig.skin().pose(figure.at) : rig.anchors_at(figure.nodes);
    figure.bounds = rig.bounds(figure.skin);
    if (state->parts) figure.parts = state->parts->poser.pose(figure.at);
    for (std::size_t i = 0; i < figure.parts.size() && !figure.nodes.empty(); ++i) {
        if (const Result<int> bone = rig.find_bone(object.collider.shape->parts()[i].bone))
            figure.parts[i] = figure.nodes[*bone] * rig.rest()[*bone].inverse();
    }
    if (state->parts && !object.is_trigger() && !has_skin_as_collider(id)) {
        std::vector<Affine> turned = figure.parts;
        for (Affine& motion : turned) motion = Affine{transform.linear} * motion;
        colliders_.move_parts(id, turned, transform.offset);
    }

    Placement& placed = placements_[id];
    placed.bounds = {transform(figure.bounds.center()),
                     figure.bounds.diagonal() / 2 * max_stretch(transpose(transform.linear))};
    placed.figure = &figure;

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
    const Object& object = scene_[id];
    return !object.is_trigger() && (object.collider.shape == object.model->surface() || has_drawn_part(object));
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
    parallel_each(ids.size(), [&](std::size_t i) {
        skins[i] = scene_[ids[i]].model->surface_at(figure(ids[i])->skin, figure(ids[i])->at);
    });
    for (std::size_t i = 0; i < ids.size(); ++i) {
        Instance instance{skins[i], world_transform(ids[i]), scene_[ids[i]].layer};
        skins_[ids[i]] = skins[i];
        surfaces_.set(ids[i], instance);
        if (has_drawn_part(scene_[ids[i]])) instance.collider = posed_collider(scene_[ids[i]], figure(ids[i])->at);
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
