// Raycasts the triangles of one mesh, in steps that a single cast and a batch share.

#if defined(HITLAB_QUERY_MESH_RAY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HITLAB_QUERY_MESH_RAY_INL
#undef HITLAB_QUERY_MESH_RAY_INL
#else
#define HITLAB_QUERY_MESH_RAY_INL
#endif

#include "core/collider/placed.hpp"
#include "core/query/leaf_filters-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {

/// A bound on the rounding error of the exact tests, relative to the largest coordinate involved.
inline constexpr double double_error = 0x1p-50;

/// Converts a world-space `slack` into the rounding error of a line's point in a mesh's local space.
HWY_INLINE double slack_in(const PlacedMesh& mesh, const Vec3& local_origin, double slack) {
    return slack * mesh.stretch + double_error * (max_magnitude(local_origin) + mesh.tree->bvh().reach);
}

/// Returns the world-space unit normal of a mesh's triangle, facing against the world-space `direction`.
HWY_INLINE Vec3 normal_against(const PlacedMesh& mesh, const Corners& triangle, const Vec3& direction) {
    Vec3 normal = area_normal(triangle);
    if (!mesh.is_upright) normal = normal * mesh.space.to_local;
    return normal * std::copysign(1 / length(normal), -dot(normal, direction));
}

/// A ray in a mesh's local space. Its direction keeps the length that the transform gives it, so parameters stay the
/// caller's distances.
struct LocalRay {
    Vec3 origin, direction;

    static HWY_INLINE LocalRay in(const PlacedMesh& mesh, const Vec3& origin, const Vec3& direction) {
        Vec3 start = origin - mesh.space.position, along(direction.x, direction.y, direction.z);
        if (!mesh.is_upright) {
            assign(start, mesh.space.to_local * start);
            assign(along, mesh.space.to_local * along);
        }
        return {{start.x, start.y, start.z}, {along.x, along.y, along.z}};
    }
};

/// Returns the margin that a LineProbe needs for a ray's `slack`. The probe adds the error that grows with distance.
HWY_INLINE Vec3 margin_in(const PlacedMesh& mesh, double slack) {
    return Vec3(slack_in(mesh, mesh.tree->bvh().origin, slack));
}

/// The ray for the exact tests.
struct ExactRay {
    const Vec3& origin;
    const Vec3& direction;  ///< Unit length.
    double slack;           ///< A ray that starts this near to a triangle starts on it.
};

/// The nearest of a mesh's triangles that a ray has hit.
class TriangleHit {
public:
    TriangleHit() = default;
    /// Hits beyond `limit` do not count.
    TriangleHit(const PlacedMesh& mesh, double limit) : mesh_(&mesh), distance_(limit) {}

    /// Tests some triangles of a leaf exactly, and returns true if one is the nearest so far.
    HWY_INLINE bool test(const ExactRay& outer, Sides sides, const Leaf& leaf, unsigned lanes) {
        const LocalRay local = LocalRay::in(*mesh_, outer.origin, outer.direction);
        const ShearedRay ray(local.origin, local.direction, slack_in(*mesh_, local.origin, outer.slack));
        bool is_nearer = false;
        for (; lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            const auto corner = [&](int which) { return leaf.corner(lane, which, {ray.x, ray.y, ray.z}); };
            const std::optional<double> t = ray.hit_permuted(corner(0), corner(1), corner(2), sides);
            if (t) is_nearer |= take(*t, outer.slack, leaf, lane);
        }
        return is_nearer;
    }

    /// Takes a triangle that the ray's line hits at `t`, if that is the nearest so far. A tie goes to the lower
    /// triangle index, so that the order of the search does not matter.
    HWY_INLINE bool take(double t, double slack, const Leaf& leaf, int lane) {
        if (t < -slack) return false;
        const double ahead = t > 0 ? t : 0;
        const auto wins_tie = [&] { return !exists() || leaf.triangle(lane) < triangle(); };
        if (!(ahead < distance_ || (ahead == distance_ && wins_tie()))) return false;
        distance_ = ahead;
        leaf_ = leaf;
        lane_ = lane;
        return true;
    }

    /// Traverses the whole tree along `line`. Most rays need no exact test, so `exact_ray()` is called lazily.
    template <class Tally, class MakeRay>
    HWY_INLINE bool search(const LineProbe& line, const MakeRay& exact_ray, Sides sides, bool stop_at_any,
                           Tally& tally) {
        const TriangleTree& tree = *mesh_->tree;
        const RayFilter filter(line, sides);
        // A direction that is only nearly of unit length gives keys that are only nearly distances.
        constexpr double stretch = 1 + 1e-5;
        const auto visit = [&](std::uint32_t code) HWY_ATTR {
            const Leaf leaf = tree.leaf(code);
            prefetch_doubles(leaf);
            tally.shapes(leaf.count());
            const unsigned lanes = filter.candidates(leaf);
            if (lanes == 0 || !test(exact_ray(), sides, leaf, lanes)) return line.key(distance_ * stretch);
            // The float bound is ready long before the exact distance, and nearly always ends the traversal too.
            return stop_at_any ? -BvhBox::far : filter.last_key(leaf, lane_);
        };
        traverse(tree.bvh(), line, distance_ * stretch, tally, visit, prefetch_in(tree));
        return exists();
    }

    [[nodiscard]] const TriangleTree& tree() const { return *mesh_->tree; }
    [[nodiscard]] bool exists() const { return lane_ >= 0; }
    [[nodiscard]] double distance() const { return distance_; }
    [[nodiscard]] std::uint32_t triangle() const { return leaf_.triangle(lane_); }
    /// Returns the world-space normal, facing against the world-space `direction`.
    [[nodiscard]] HWY_INLINE Vec3 normal(const Vec3& direction) const {
        return normal_against(*mesh_, {leaf_.corner(lane_, 0), leaf_.corner(lane_, 1), leaf_.corner(lane_, 2)},
                              direction);
    }

private:
    const PlacedMesh* mesh_ = nullptr;
    double distance_ = 0;
    Leaf leaf_{nullptr};
    int lane_ = -1;
};

}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
