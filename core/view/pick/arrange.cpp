#include "core/view/pick/arrange.hpp"

#include "core/base/limits.hpp"

namespace hitlab {
namespace {

int depth_of(const Scene& scene, ObjectId id) {
    return id == no_object ? 0 : 1 + depth_of(scene, scene[id].parent);
}

int height_of(const Scene& scene, ObjectId id) {
    int tallest = 0;
    for (const ObjectId child : scene.children(id)) tallest = std::max(tallest, height_of(scene, child));
    return tallest + 1;
}

bool is_storable(const Transform& transform) {
    return max_magnitude(transform.position) <= limits::coordinate &&
           max_magnitude(transform.scale) <= limits::coordinate &&
           is_finite(transform.position + transform.scale + transform.rotation.w);
}

/// Whether each axis is the same within a thousandth. Transforms that were floats in their file have less shear than
/// that, and a flattened axis counts as a billionth of the longest.
bool has_same_shape(const Affine& before, const Affine& after) {
    const Vec3 lengths = column_lengths(before.linear);
    const Vec3 errors = column_lengths(after.linear - before.linear);
    return max_component(errors - 1e-3 * lengths) <= 1e-8 * max_component(lengths);
}

}  // namespace

ObjectChanges moved_by(const Scene& scene, std::span<const std::pair<ObjectId, Transform>> at_start,
                       const GizmoChange& change) {
    const Affine motion = change.affine();
    ObjectChanges changes;
    for (const auto& [id, start] : at_start) {
        if (!scene.contains(id)) continue;
        Object object = scene[id];
        const Affine above = scene.world_transform(object.parent);
        const Vec3 place = above(start.position);
        const Mat3 into_parent = inverse(above.linear);
        object.transform = {start.position + into_parent * (motion(place) - place), start.rotation,
                            start.scale * change.scale};
        if (change.turn != no_rotation)
            object.transform.rotation =
                normalize(Transform::from({into_parent * motion.linear * above.linear}).rotation * start.rotation);
        if (is_storable(object.transform)) changes.emplace_back(id, std::move(object));
    }
    return changes;
}

Result<ObjectChanges> reparented(const Scene& scene, std::span<const ObjectId> ids, ObjectId parent) {
    for (ObjectId above = parent; above != no_object; above = scene[above].parent) {
        if (std::ranges::count(ids, above) > 0) return fail("{} cannot become its own child.", scene[above].name);
    }
    const Affine into_parent = scene.world_transform(parent).inverse();
    ObjectChanges changes;
    for (const ObjectId id : scene.topmost(ids)) {
        if (scene[id].parent == parent) continue;
        if (depth_of(scene, parent) + height_of(scene, id) > limits::hierarchy_depth)
            return fail("A hierarchy can be at most {} levels deep.", limits::hierarchy_depth);
        Object object = scene[id];
        object.parent = parent;
        object.transform = Transform::from(into_parent * scene.world_transform(id));
        if (!is_storable(object.transform))
            return fail("{} cannot keep its place under a parent whose scale is 0.", object.name);
        if (!has_same_shape(scene.world_transform(id), scene.world_transform(parent) * object.transform.affine())) {
            return fail(
                "{} would change its shape, as it is rotated relative to a parent with a non-uniform scale. Put both "
                "into a "
                "group without a scale instead.",
                object.name);
        }
        changes.emplace_back(id, std::move(object));
    }
    return changes;
}

std::vector<ObjectId> objects_within(const Stage& stage, const View& view, const Vec2& corner, const Vec2& opposite) {
    const Rect box{min(corner, opposite), max(corner, opposite)};
    std::vector<ObjectId> ids;
    for (ObjectId id = 0; id < stage.placements().size(); ++id) {
        const Stage::Placement& placed = stage.placements()[id];
        const bool is_cut_away = view.section() && view.section()->height(placed.bounds.center) > placed.bounds.radius;
        if (!placed.model || is_cut_away) continue;
        if (const std::optional<Vec2> pixel = view.pixel(placed.bounds.center); pixel && box.overlaps({*pixel, *pixel}))
            ids.push_back(id);
    }
    return ids;
}

}  // namespace hitlab
