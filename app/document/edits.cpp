#include "app/document/edits.hpp"

#include "core/base/text.hpp"
#include "core/scene/split.hpp"

namespace hitlab {
namespace {

/// The spawner's objects are the children of groups of this name.
constexpr std::string_view spawned_group = "Spawned";

}  // namespace

void Edits::duplicate_selection() {
    const ObjectId first = document_.scene().next_id();
    ObjectChanges copies = copies_of(document_.scene(), document_.selection(), first);
    std::vector<ObjectId> tops;
    for (const auto& [id, copy] : copies) {
        if (copy && (copy->parent == no_object || copy->parent < first)) tops.push_back(id);
    }
    if (document_.edit("Duplicate", std::move(copies))) document_.select(tops);
}

void Edits::delete_selection() {
    document_.edit("Delete", removal_of(document_.scene(), document_.selection()));
}

void Edits::toggle_hidden() {
    if (document_.active() == no_object) return;
    const bool hidden = !document_.scene()[document_.active()].hidden;
    document_.edit_each(hidden ? "Hide" : "Show", document_.selection(),
                        [&](Object& object) { object.hidden = hidden; });
}

void Edits::unhide_all() {
    std::vector<ObjectId> ids = document_.scene().all();
    std::erase_if(ids, [&](ObjectId id) { return !document_.scene()[id].hidden; });
    document_.edit_each("Unhide all", ids, [](Object& object) { object.hidden = false; });
}

void Edits::set_colliders(std::span<const ObjectId> ids, ColliderKind kind) {
    make_colliders(fmt::format("Set collider to {}", name_of(kind)), ids,
                   [kind](ObjectChanges& changes, Progress& progress) -> Result<Jobs::Finish> {
                       HITLAB_CHECK(fit_colliders(changes, kind, &progress));
                       return [] {};
                   });
}

void Edits::restore_own_colliders(std::span<const ObjectId> ids) {
    ObjectChanges changes;
    for (const ObjectId id : ids) {
        const Object& object = document_.scene()[id];
        const bool is_node = object.node && !object.node->is_gone && !object.node->is_root();
        if (const std::optional<ObjectCollider> own = is_node ? object.node->collider : own_collider_of(object))
            changes.emplace_back(id, object).second->collider = *own;
    }
    swap_colliders("Use the file's own colliders", changes);
}

void Edits::make_colliders(std::string label, std::span<const ObjectId> ids, ColliderWork work) {
    if (ids.empty()) return;
    const std::uint32_t request = ++last_request_;
    requests_.resize(std::max<std::size_t>(requests_.size(), document_.scene().next_id()));
    for (const ObjectId id : ids) requests_[id] = request;
    const auto finish = [this, request, label = std::move(label)](ObjectChanges& changes, const Jobs::Finish& then) {
        std::erase_if(changes, [&](const auto& change) { return requests_[change.first] != request; });
        if (changes.empty()) return;
        swap_colliders(label, changes);
        then();
    };
    jobs_.start(
        "Fitting " + (ids.size() == 1 ? excerpt(document_.scene()[ids[0]].name) : counted(ids.size(), "object")),
        [changes = states_of(document_.scene(), ids), work = std::move(work),
         finish](Progress& progress) mutable -> Result<Jobs::Finish> {
            HITLAB_TRY(then, work(changes, progress));
            return [changes = std::move(changes), then, finish]() mutable { finish(changes, then); };
        },
        // The ids are the job's subject, so it replaces a job for the same objects.
        std::string(reinterpret_cast<const char*>(ids.data()), ids.size_bytes()));
}

void Edits::swap_colliders(std::string label, const ObjectChanges& changes) {
    // The objects may have been edited or removed since the colliders were asked for.
    const Scene& scene = document_.scene();
    ObjectChanges current;
    for (const auto& [id, object] : changes) {
        if (id < requests_.size()) requests_[id] = 0;
        if (!object || !scene.contains(id) || scene[id].model != object->model ||
            scene[id].collider == object->collider)
            continue;
        Object changed = scene[id];
        changed.collider = object->collider;
        current.emplace_back(id, std::move(changed));
    }
    if (current.empty()) return;
    const ObjectId active = document_.active();
    SwapRecord record{active, active == no_object ? ObjectCollider{} : scene[active].collider};
    if (scene.size() <= 250'000) record.world_before = document_.stage().colliders();
    if (!document_.edit(std::move(label), std::move(current))) return;
    record.state = document_.state();
    last_swap_ = std::move(record);
}

void Edits::set_parts(std::string label, ObjectId id, ColliderPtr parts) {
    if (!document_.scene().contains(id)) return;
    Object object = document_.scene()[id];
    object.collider =
        parts && !parts->parts().empty() ? ObjectCollider{std::nullopt, std::move(parts)} : ObjectCollider{};
    swap_colliders(std::move(label), {{id, object}});
}

void Edits::spawn(const SpawnOptions& options) {
    auto objects = hitlab::spawn(options);
    if (!objects) return notices_.tell(Notice::Level::error, objects.error().message);
    spawn(*std::move(objects));
}

void Edits::spawn(std::vector<Object> objects) {
    const ObjectId group = document_.scene().next_id();
    ObjectChanges changes;
    changes.reserve(objects.size() + 1);
    changes.emplace_back(group, Object{.name = std::string(spawned_group)});
    for (Object& object : objects) {
        object.parent = group;
        changes.emplace_back(group + changes.size(), std::move(object));
    }
    objects = {};
    if (document_.edit("Spawn", std::move(changes))) viewpoint_.frame(document_.stage().bounds(std::array{group}));
}

void Edits::clear_spawned() {
    const Scene& scene = document_.scene();
    std::vector<ObjectId> groups = scene.children(no_object);
    std::erase_if(groups, [&](ObjectId id) { return scene[id].model || scene[id].name != spawned_group; });
    document_.edit("Clear", removal_of(scene, groups));
}

const SwapRecord* Edits::current_swap() const {
    return last_swap_ && last_swap_->state == document_.state() ? &*last_swap_ : nullptr;
}

}  // namespace hitlab
