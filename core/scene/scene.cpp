#include "core/scene/scene.hpp"

#include <unordered_set>

#include "core/asset/bone_rests.hpp"
#include "core/base/text.hpp"
#include "core/dynamics/simulation.hpp"
#include "core/scene/figure.hpp"
#include "core/scene/split.hpp"

namespace hitlab {

std::string ObjectCollider::description() const {
    if (kind || !shape) return std::string(name_of(kind.value_or(ColliderKind::none)));
    return shape->parts().size() == 1 ? std::string(type_name(shape->parts()[0]))
                                      : counted(shape->parts().size(), "part");
}

ObjectCollider ObjectCollider::of(const Asset& model) {
    // What a missing file gives its model is known only once it is back.
    if (model.own().collider || model.source().is_missing) return {std::nullopt, model.own().collider};
    const ColliderKind kind = model.default_kind();
    return {kind, model.collider(kind).value()};
}

Object Object::of(const AssetPtr& model) {
    assert(model);
    return {.name = model->name(),
            .model = model,
            .collider = ObjectCollider::of(*model),
            .layer = model->own().layer,
            .body = model->own().body};
}

LayerMask Object::more_layers() const {
    return node && node->layer == layer ? node->more_layers : 0;
}

ObjectId Scene::add(Object object) {
    const ObjectId id = next_id();
    replace(id, std::move(object));
    return id;
}

std::optional<Object> Scene::replace(ObjectId id, std::optional<Object> object) {
    assert(id != no_object);
    const ObjectId highest = object && object->parent != no_object ? std::max(id, object->parent) : id;
    if (highest >= slots_.size()) slots_.resize(highest + 1);
    Slot& slot = slots_[id];
    std::optional<Object> before;
    if (slot.present) {
        --children_of(slot.object.parent).count;
        --size_;
        before = std::exchange(slot.object, {});
    }
    slot.present = object.has_value();
    if (object) {
        slot.object = *std::move(object);
        Children& siblings = children_of(slot.object.parent);
        const auto place = std::ranges::lower_bound(siblings.candidates, id);
        if (place == siblings.candidates.end() || *place != id) siblings.candidates.insert(place, id);
        ++siblings.count;
        ++size_;
    }
    return before;
}

std::vector<ObjectId> Scene::children(ObjectId parent) const {
    assert(parent == no_object || parent < slots_.size());
    std::vector<ObjectId> result = (parent == no_object ? roots_ : slots_[parent].children).candidates;
    std::erase_if(result, [&](ObjectId id) { return !contains(id) || slots_[id].object.parent != parent; });
    return result;
}

std::vector<ObjectId> Scene::topmost(std::span<const ObjectId> ids) const {
    std::vector<bool> is_given(slots_.size());
    for (const ObjectId id : ids) is_given[id] = true;
    std::vector<ObjectId> result;
    std::ranges::copy_if(ids, std::back_inserter(result), [&](ObjectId id) {
        if (!contains(id)) return false;
        do {
            id = slots_[id].object.parent;
        } while (id != no_object && !is_given[id]);
        return id == no_object;
    });
    return result;
}

std::vector<ObjectId> Scene::subtrees(std::span<const ObjectId> tops) const {
    std::vector<ObjectId> open = topmost(tops);
    std::ranges::reverse(open);
    std::vector<ObjectId> result;
    while (!open.empty()) {
        result.push_back(open.back());
        open.pop_back();
        const std::vector<ObjectId> below = children(result.back());
        open.insert(open.end(), below.rbegin(), below.rend());
    }
    return result;
}

Affine Scene::world_transform(ObjectId id) const {
    assert(id == no_object || id < slots_.size());
    if (id == no_object) return {};
    const Object& object = slots_[id].object;
    return object.parent == no_object ? object.transform.affine()
                                      : world_transform(object.parent) * object.transform.affine();
}

bool Scene::is_shown(ObjectId id) const {
    return id == no_object || (contains(id) && !slots_[id].object.hidden && is_shown(slots_[id].object.parent));
}

std::vector<AssetPtr> Scene::assets() const {
    std::vector<AssetPtr> result;
    std::unordered_set<const Asset*> seen;
    for (const Slot& slot : slots_) {
        if (slot.object.model && seen.insert(slot.object.model.get()).second) result.push_back(slot.object.model);
    }
    return result;
}

ObjectChanges copies_of(const Scene& scene, std::span<const ObjectId> tops, ObjectId first_id) {
    ObjectChanges changes;
    std::vector<ObjectId> copy_ids(scene.next_id(), no_object);
    for (const ObjectId id : scene.subtrees(tops)) {
        Object copy = scene[id];
        if (copy.parent != no_object && copy_ids[copy.parent] != no_object) copy.parent = copy_ids[copy.parent];
        copy_ids[id] = first_id++;
        changes.emplace_back(copy_ids[id], std::move(copy));
    }
    return changes;
}

ObjectChanges removal_of(const Scene& scene, std::span<const ObjectId> tops) {
    ObjectChanges changes;
    for (const ObjectId id : scene.subtrees(tops)) changes.emplace_back(id, std::nullopt);
    return changes;
}

ObjectChanges states_of(const Scene& scene, std::span<const ObjectId> ids) {
    ObjectChanges changes;
    changes.reserve(ids.size());
    for (const ObjectId id : ids) changes.emplace_back(id, scene[id]);
    return changes;
}

ObjectChanges with_model(const Scene& scene, std::span<const ObjectId> ids, const AssetPtr& model) {
    ObjectChanges changes = states_of(scene, ids);
    ModelFollower follower;
    for (auto& [id, object] : changes) {
        const Asset& before = *object->model;
        const bool follows_file = object->collider == ObjectCollider::of(before);
        follower.follow(*object, before.source().options, model->source().options, model->rig().get());
        if (follows_file) {
            object->collider = ObjectCollider::of(*model);
            if (object->body == before.own().body) object->body = model->own().body;
            if (object->layer == before.own().layer) object->layer = model->own().layer;
        } else if (const std::optional<ColliderKind> kind = object->collider.kind) {
            object->collider.shape = model->collider(*kind).value_or(nullptr);
        }
        object->model = model;
    }
    return changes;
}

Affine import_change(const ImportOptions& before, const ImportOptions& after) {
    return before.has_frame_of(after) ? Affine{} : after.conversion().affine() * before.conversion().affine().inverse();
}

void ModelFollower::follow(Object& object, const ImportOptions& before, const ImportOptions& after, const Rig* rig) {
    const Affine change = import_change(before, after);
    if (change != Affine{}) {
        for (Measurement& measurement : object.measurements) measurement = transformed(measurement, change);
    }
    ColliderPtr& shape = object.collider.shape;
    if (object.collider.kind || !shape) return;
    ColliderPtr& moved = moved_[{shape, rig}];
    if (!moved) {
        moved = with_bone_rests(shape, rig_of(object));
        moved = moved_with_bones(change == Affine{} ? moved : transformed(*moved, change), rig);
    }
    shape = moved;
}

Result<> fit_colliders(ObjectChanges& changes, ColliderKind kind, Progress* progress) {
    for (auto& [id, object] : changes) {
        if (!object || (!object->model && kind != ColliderKind::none)) continue;
        object->collider = {kind};
        if (!object->model) continue;
        HITLAB_TRY(shape, object->model->collider(kind, progress));
        object->collider.shape = shape;
    }
    return {};
}

std::optional<ObjectCollider> own_collider_of(const Object& object) {
    if (object.node) {
        const FileNode& node = *object.node;
        const bool is_own =
            !node.is_gone && node.collider.kind != ColliderKind::mesh && (node.model || node.collider.shape);
        return is_own ? std::optional(node.collider) : std::nullopt;
    }
    if (!object.model || !object.model->own().collider) return std::nullopt;
    return ObjectCollider::of(*object.model);
}

World collider_world(const Scene& scene) {
    return World(collider_instances(scene));
}

World surface_world(const Scene& scene) {
    return World(surface_instances(scene));
}

std::vector<Instance> surface_instances(const Scene& scene) {
    std::vector<Instance> instances(scene.next_id());
    for (ObjectId id = 0; id < instances.size(); ++id) {
        if (scene.is_shown(id)) instances[id] = {posed_surface(scene[id]), scene.world_transform(id), scene[id].layer};
    }
    return instances;
}

std::vector<Instance> collider_instances(const Scene& scene) {
    std::vector<Instance> instances(scene.next_id());
    for (ObjectId id = 0; id < instances.size(); ++id) {
        if (scene.is_shown(id) && !scene[id].is_trigger())
            instances[id] = {posed_collider(scene[id]), scene.world_transform(id), scene[id].layer,
                             scene[id].more_layers(), scene[id].body.material};
    }
    return instances;
}

std::vector<Body> bodies_of(const Scene& scene) {
    std::vector<Body> bodies;
    const std::vector<Instance> instances = collider_instances(scene);
    for (ObjectId id = 0; id < instances.size(); ++id) {
        if (instances[id].collider && !instances[id].collider->parts().empty())
            bodies.push_back({id, instances[id], scene[id].body});
    }
    return bodies;
}

}  // namespace hitlab
