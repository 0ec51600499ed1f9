#include "core/io/documents/scene_limits.hpp"

#include <algorithm>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/documents/scene_fields.hpp"
#include "core/scene/split.hpp"

namespace hitlab {
namespace {

bool is_within_limit(const Vec3& v) {
    return is_finite(v) && max_magnitude(v) <= limits::coordinate;
}

/// Writes some members and reads them back, so that only the reader has to know their limits.
Result<> reads_back(const Json::Members& members, const std::function<void(const JsonView&)>& read) {
    HITLAB_TRY(document, JsonDocument::parse(Json::object(members).text()));
    read(document.root());
    return document.status();
}

Result<> check_part_count(const ObjectCollider& collider) {
    if (collider.kind || !collider.shape || std::ssize(collider.shape->parts()) <= limits::collider_parts) return {};
    return fail("its collider has {}, and the limit is {}", counted(collider.shape->parts().size(), "part"),
                with_commas(limits::collider_parts));
}

/// Checks only the parts' bounds, since reading hulls and meshes back is too slow for each frame of a drag.
Result<> check_parts(const ObjectCollider& collider) {
    HITLAB_CHECK(check_part_count(collider));
    if (collider.kind || !collider.shape) return {};
    for (const Shape& part : collider.shape->parts()) {
        const Aabb box = bounds(part);
        if (!is_within_limit(box.min) || !is_within_limit(box.max) || !(box.diagonal() <= limits::coordinate))
            return fail("a part of its collider reaches beyond the limit of {:g}", limits::coordinate);
    }
    return {};
}

/// Checks an object at its world transform. A root has `depth` 1.
Result<> check_placement(const Object& object, const Affine& world, int depth) {
    if (depth > limits::hierarchy_depth)
        return fail("a hierarchy can be at most {} levels deep", limits::hierarchy_depth);
    const Transform& own = object.transform;
    if (!is_within_limit(own.position) || !is_within_limit(own.scale) || !std::isfinite(length(own.rotation)))
        return fail("its position or scale is beyond the limit of {:g}", limits::coordinate);
    HITLAB_CHECK(check_part_count(object.collider));
    return check_place(object, world);
}

/// Checks a scene as it would be after some changes.
class ChangeCheck {
public:
    ChangeCheck(const Scene& scene, const ObjectChanges& changes) : scene_(scene) {
        changed_.reserve(changes.size());
        for (const auto& [id, object] : changes) changed_.emplace_back(id, object ? &*object : nullptr);
        if (!std::ranges::is_sorted(changed_)) std::ranges::sort(changed_);
    }

    Result<> run() {
        std::size_t size = scene_.size();
        for (const auto& [id, object] : changed_) {
            if (object && !scene_.contains(id)) ++size;
            if (!object && scene_.contains(id)) --size;
        }
        if (size > limits::objects) return fail("a scene holds at most {} objects", with_commas(limits::objects));
        // Siblings usually follow each other, so their parent's transform is computed once.
        ObjectId parent = no_object;
        Placement above;
        for (const auto& [id, object] : changed_) {
            if (!object) continue;
            if (std::exchange(parent, object->parent) != object->parent) above = placement_of(parent);
            if (const Result<> valid = check_content(id, *object); !valid)
                return fail_in(excerpt(object->name), valid.error());
            HITLAB_CHECK(check_below(id, *object, above));
        }
        return {};
    }

    struct Placement {
        Affine world;
        int depth = 0;
    };

    /// Checks the object, and its descendants that have no change of their own.
    Result<> check_below(ObjectId id, const Object& object, const Placement& above) const {
        const Placement own{above.world * object.transform.affine(), above.depth + 1};
        if (const Result<> valid = check_placement(object, own.world, own.depth); !valid)
            return fail_in(excerpt(object.name), valid.error());
        if (!scene_.contains(id) || !scene_.has_children(id)) return {};
        for (const ObjectId child : scene_.children(id)) {
            if (!find(child)) HITLAB_CHECK(check_below(child, scene_[child], own));
        }
        return {};
    }

private:
    using Change = std::pair<ObjectId, const Object*>;

    [[nodiscard]] const Change* find(ObjectId id) const {
        const auto found = std::ranges::lower_bound(changed_, id, {}, &Change::first);
        return found != changed_.end() && found->first == id ? &*found : nullptr;
    }

    /// Multiplies from the root down, as the reader does, to get the same rounding.
    [[nodiscard]] Placement placement_of(ObjectId id) const {
        if (id == no_object) return {};
        const Change* change = find(id);
        const Object& object = change && change->second ? *change->second : scene_[id];
        const Placement above = placement_of(object.parent);
        return {above.world * object.transform.affine(), above.depth + 1};
    }

    /// Checks the collider and the measurements, if they have changed.
    Result<> check_content(ObjectId id, const Object& object) {
        const Object* before = scene_.contains(id) ? &scene_[id] : nullptr;
        const bool is_new_collider = !before || before->collider != object.collider;
        if (is_new_collider && std::exchange(last_collider_, object.collider) != object.collider)
            HITLAB_CHECK(check_parts(object.collider));
        if (object.measurements.empty() || (before && before->measurements == object.measurements)) return {};
        return reads_back({{"measurements", measurements_json(object.measurements)}}, [](const JsonView& root) {
            for (const JsonView& each : root["measurements"].items()) read_measurement(each);
        });
    }

    const Scene& scene_;
    /// Sorted by id. Null stands for a removal.
    std::vector<Change> changed_;
    /// The last collider that was checked. Many objects may share it.
    ObjectCollider last_collider_;
};

/// Returns the index of the last character of the string or comment that starts at `at`.
std::size_t end_of_token(std::string_view text, std::size_t at) {
    assert(at < text.size());
    if (text[at] == '"') {
        for (++at; at < text.size() && text[at] != '"'; ++at) at += static_cast<std::size_t>(text[at] == '\\');
        return at;
    }
    if (text.substr(at).starts_with("//")) return std::min(text.find_first_of("\r\n", at), text.size());
    return text.substr(at).starts_with("/*") ? std::min(text.find("*/", at + 2), text.size()) + 1 : at;
}

}  // namespace

Result<> check_place(const Object& object, const Affine& world) {
    double extent = object.model ? object.model->bounds().diagonal() : 1;
    // The reader sees a node before its mesh, and then assumes a size of 1. A placeholder's size is not its model's.
    if (node_key_of(object)) extent = std::max(extent, 1.0);
    if (object.model && object.model->source().is_missing) extent = 0;
    const double size = max_component(column_lengths(world.linear)) * extent;
    if (max_magnitude(world.offset) + size <= 10 * limits::coordinate) return {};
    return fail("its place or size in the world is beyond the limit of {:g}", limits::coordinate);
}

Result<> check_changes(const Scene& scene, const ObjectChanges& changes) {
    return ChangeCheck(scene, changes).run();
}

Result<> check_notes(const SceneNotes& notes) {
    return reads_back(notes_json(notes), read_notes);
}

Result<> check_scene(const Scene& scene) {
    ChangeCheck as_it_is(scene, {});
    HITLAB_CHECK(as_it_is.run());
    for (const ObjectId id : scene.children(no_object)) HITLAB_CHECK(as_it_is.check_below(id, scene[id], {}));
    return check_notes(scene.notes);
}

bool is_storable(const Camera& camera) {
    return is_within_limit(camera.position) && is_within_limit(camera.target) && camera.focus_distance() > 1e-12;
}

// An object is reached through "objects": [ { and then any number of "children": [ {. `followed` counts the open
// brackets that lie on that path.
std::size_t count_listed_objects(std::string_view text) {
    std::size_t count = 0;
    std::size_t depth = 0;
    std::size_t followed = 0;
    std::string_view key;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"' || c == '/') {
            const std::size_t end = end_of_token(text, at);
            if (c == '"') key = text.substr(at + 1, end - at - 1);
            at = end;
        } else if (c == '{' || c == '[') {
            const bool is_in_list = depth % 2 == 0;
            const bool leads_on = is_in_list ? c == '{' : c == '[' && key == (depth == 1 ? "objects" : "children");
            if (followed == depth++ && leads_on) followed = depth;
            if (followed == depth && is_in_list && depth > 1) ++count;
        } else if ((c == '}' || c == ']') && depth > 0) {
            followed = std::min(followed, --depth);
        }
    }
    return count;
}

}  // namespace hitlab
