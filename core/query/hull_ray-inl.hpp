// Raycasts a small hull by clipping against its planes (Cyrus-Beck): the ray enters at the last plane that it crosses
// inward, unless it has crossed one outward before. That needs no tree and no branch. The floats only choose the face,
// whose exact test gives the hit. Doubtful cases fall back to the hull's triangles, so both paths are bit-identical.

#if defined(HITLAB_QUERY_HULL_RAY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HITLAB_QUERY_HULL_RAY_INL
#undef HITLAB_QUERY_HULL_RAY_INL
#else
#define HITLAB_QUERY_HULL_RAY_INL
#endif

#include "core/geometry/hull_rows.hpp"
#include "core/query/mesh_ray-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {

/// With more faces than this, a hull's tree is faster than its planes.
inline constexpr std::size_t max_faces_by_planes = 256;

struct HullEntry {
    bool is_settled = false;
    std::optional<Touch> touch;
};

/// Returns the face whose plane a line crosses inward last, between its parameters 0 and `limit`, or nothing if it
/// misses the planes, each moved out by `margin`. `start` is relative to the centre of the hull's bounds.
HWY_INLINE std::optional<std::size_t> last_face_entered(const HullRows& hull, const Vec3& start, const Vec3& direction,
                                                        double margin, double limit) {
    const Lanes d;
    const Points from{splat(start.x), splat(start.y), splat(start.z)};
    const Points along{splat(direction.x), splat(direction.y), splat(direction.z)};
    const Floats wider = splat(margin), never = no_key();
    // In its portable target, Highway's greatest lane is never below the lowest finite number.
    Floats enter = hn::Set(d, std::numeric_limits<float>::lowest()), leave = splat(limit);
    Ints faces = hn::Zero(IntLanes()), next = hn::Iota(IntLanes(), 0);
    for (const HullRows::PlaneRow& row : hull.plane_rows()) {
        for (int i = 0; i < static_cast<int>(HullRows::width); i += lane_count) {
            const Points normal{hn::Load(d, &row.x[i]), hn::Load(d, &row.y[i]), hn::Load(d, &row.z[i])};
            const Floats speed = dot_xyz(normal, along);
            // For a line parallel to a plane this is infinite, with a sign that either rejects the line or ignores the
            // plane. For a line in the plane it is NaN, which passes no comparison.
            const Floats t = (hn::Load(d, &row.height[i]) + wider - dot_xyz(normal, from)) / speed;
            const Floats inward = by_sign(speed, t, hn::Neg(never));
            const Floats outward = by_sign(speed, never, t);
            const auto is_later = hn::Gt(inward, enter);
            faces = hn::IfThenElse(hn::RebindMask(IntLanes(), is_later), next, faces);
            enter = hn::IfThenElse(is_later, inward, enter);
            leave = hn::IfThenElse(hn::Lt(outward, leave), outward, leave);
            next = next + hn::Set(IntLanes(), lane_count);
        }
    }
    const Floats last = hn::MaxOfLanes(d, enter);
    if (bits_of(hn::Gt(hn::Max(last, hn::Zero(d)), leave)) != 0) return std::nullopt;
    HWY_ALIGN_MAX std::array<std::int32_t, lane_count> stored;
    hn::Store(faces, IntLanes(), stored.data());
    return std::min<std::size_t>(stored[std::countr_zero(bits_of(hn::Eq(enter, last)))], hull.face_count() - 1);
}

/// Gives the result of a search of the hull's front faces, or an unsettled result if the planes cannot decide.
template <class Tally>
HWY_INLINE HullEntry enter_by_planes(const PlacedMesh& surface, const Vec3& origin, const Vec3& direction, double slack,
                                     double limit, Tally& tally) {
    const HullRows& hull = *surface.tree->hull_rows();
    const Bvh& bvh = surface.tree->bvh();
    if (hull.face_count() > max_faces_by_planes) return {};
    const LocalRay local = LocalRay::in(surface, origin, direction);
    const double local_slack = slack_in(surface, local.origin, slack);
    const NearLine near(bvh, local.origin, local.direction, local_slack);
    tally.shapes(1);
    const std::optional<std::size_t> face =
        last_face_entered(hull, near.start, local.direction, 4 * near.error + local_slack, limit - near.skipped);
    if (!face) return {true};

    // With a negative slack, a hit has to be clear of the edges, and then no other face can have one.
    const Corners corners = hull.face(*face);
    const std::optional<double> t = ShearedRay(local.origin, local.direction, -16 * local_slack)
                                        .hit(corners[0], corners[1], corners[2], Sides::front);
    if (!t) return {};
    if (*t < -slack) return {true};
    return {true, Touch{*t > 0 ? *t : 0, normal_against(surface, corners, direction)}};
}

}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
