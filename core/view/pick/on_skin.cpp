#include "core/view/pick/on_skin.hpp"

#include <cassert>

namespace hitlab {
namespace {

/// Returns a frame whose first two columns are edges of the triangle, and whose third is the unit normal.
Affine triangle_frame(const Corners& t) {
    return {{t[1] - t[0], t[2] - t[0], normalize_or(area_normal(t), Vec3(0))}, t[0]};
}

/// Moves a measurement from one pose of a mesh, `from`, to another, `to`.
Measurement carried_over(Measurement measurement, const ColliderPtr& from, const ColliderPtr& to) {
    const World world(from);
    const Mesh& before = *as_mesh(from->parts()[0]);
    const Mesh& after = *as_mesh(to->parts()[0]);
    for (Vec3& point : measurement.points) {
        const std::optional<Hit> nearest = closest_point(world, point);
        if (!nearest) continue;
        const Affine motion = triangle_frame(after.corners(nearest->triangle)) *
                              triangle_frame(before.corners(nearest->triangle)).inverse();
        if (!std::isnormal(determinant(motion.linear))) {
            point = after.corners(nearest->triangle)[0];
            continue;
        }
        if (&point == measurement.points.data())
            measurement.normal = normalize_or(measurement.normal * inverse(motion.linear), measurement.normal);
        point = motion(point);
    }
    return measurement;
}

}  // namespace

Measurement shown_on(const Stage& stage, ObjectId id, const Measurement& stored) {
    assert(stage.scene().contains(id));
    const Affine to_world = stage.world_transform(id);
    if (!stage.figure(id)) return transformed(stored, to_world);
    return transformed(carried_over(stored, stage.scene()[id].model->surface(), stage.surface_of(id)), to_world);
}

Measurement stored_on(const Stage& stage, ObjectId id, const Measurement& shown) {
    Measurement in_model = transformed(shown, stage.world_transform(id).inverse());
    if (!stage.figure(id)) return in_model;
    return carried_over(in_model, stage.surface_of(id), stage.scene()[id].model->surface());
}

}  // namespace hitlab
