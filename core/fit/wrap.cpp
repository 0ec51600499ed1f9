#include "core/fit/wrap.hpp"

#include "core/fit/bounding.hpp"
#include "core/geometry/upright.hpp"
#include "core/mesh/axes.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab {
namespace {

// A box rotates about Y only if that saves this share of its volume, and tilts only if that saves this much more.
constexpr double gain_for_a_turn = 0.15;
constexpr double gain_for_a_tilt = 0.3;
/// Points whose hull fills this much of a box are that box, in any orientation.
constexpr double true_box_fill = 0.98;

Box upright_box(std::span<const Vec3> points) {
    const Box aligned = bounding_box(points, Mat3(1));
    const Box tilted = bounding_box(points);
    if (tilted.axes == aligned.axes) return aligned;
    // The padding gives a flat box a volume.
    const double padding = 1e-4 * max_component(aligned.half);
    const auto volume_of = [&](const Box& box) {
        return 8 * (box.half.x + padding) * (box.half.y + padding) * (box.half.z + padding);
    };
    const std::vector<Vec3> few = extreme_points(points, 256);
    const Result<Mesh> hull = convex_hull(few);
    if (hull && hull->signed_volume() >= true_box_fill * volume_of(tilted) && !is_crooked(tilted.axes)) return tilted;

    const Box turned = bounding_box(points, nearest_upright(best_turn_about(few, upward)));
    const bool turns = volume_of(turned) < (1 - gain_for_a_turn) * volume_of(aligned) && !is_crooked(turned.axes);
    const Box& upright = turns ? turned : aligned;
    return volume_of(tilted) < (1 - gain_for_a_tilt) * volume_of(upright) ? tilted : upright;
}

}  // namespace

Result<Shape> wrap(std::span<const Vec3> points, ColliderKind kind) {
    if (points.empty()) return fail("there are no points to wrap");
    switch (kind) {
        case ColliderKind::sphere: return bounding_sphere(points);
        case ColliderKind::capsule: return bounding_capsule(points);
        case ColliderKind::box: return upright_box(points);
        case ColliderKind::hull: return Hull::around(points);
        default: return fail("{} is not a single solid shape", name_of(kind));
    }
}

}  // namespace hitlab
