// A ray against the triangles of one mesh, in steps that a single cast and a batch both take.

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

/// The rounding error of a point of a line in a mesh's own space, if it is `slack` outside.
HWY_INLINE double slack_in(const PlacedMesh& mesh, const Vec3& local_origin, double slack) {
    return slack * mesh.stretch + double_error * (max_magnitude(local_origin) + mesh.tree->bvh().reach);
}

/// The unit normal of a mesh's triangle in the space outside, against `direction` there.
HWY_INLINE Vec3 normal_against(const PlacedMesh& mesh, const Corners& triangle, const Vec3& direction) {
    Vec3 normal = area_normal(triangle);
    if (!mesh.is_upright) normal = normal * mesh.space.to_local;
    return normal * std::copysign(1 / length(normal), -dot(normal, direction));
}

/// A ray in a mesh's own space. Its direction keeps the length that the transform gives it, so parameters stay the
/// caller's distances.
struct LocalRay {
    Vec3 origin, direction;

    static HWY_INLINE LocalRay in(const PlacedMesh& mesh, const Vec3& origin, const Vec3& direction) {
        const Vec3 offset = origin - mesh.space.position;
        if (mesh.is_upright) return {offset, {direction.x, direction.y, direction.z}};
        return {mesh.space.to_local * offset, mesh.space.to_local * direction};
    }
};

/// A ray on its way through a mesh, and the nearest triangle that it has hit.
class MeshRay {
public:
    /// Within `slack` of a triangle, the ray starts on it. Hits beyond `limit` do not count.
    HWY_INLINE void start(const PlacedMesh& mesh, const Vec3& origin, const Vec3& direction, double slack, Sides sides,
                          double limit) {
        const auto [local_origin, local_direction] = LocalRay::in(mesh, origin, direction);
        slack_ = slack_in(mesh, local_origin, slack);
        line_.aim(mesh.tree->bvh(), local_origin, local_direction, Vec3(slack_));
        mesh_ = &mesh;
        assign(origin_, local_origin);
        assign(direction_, local_direction);
        outer_slack_ = slack;
        nearest_ = limit;
        sides_ = sides;
        lane_ = -1;
    }

    [[nodiscard]] const TriangleTree& tree() const { return *mesh_->tree; }
    [[nodiscard]] const LineProbe& line() const { return line_; }
    [[nodiscard]] HWY_INLINE unsigned candidates(const Leaf& leaf) const {
        return ray_candidates(leaf, line_, slack_, sides_);
    }

    /// The exact test of some triangles of a leaf. True if one of them is the nearest so far. Of two that are equally
    /// near the first in the mesh counts, so that the order of the search does not matter.
    HWY_INLINE bool test(std::uint32_t code, unsigned lanes) {
        bool is_nearer = false;
        const Leaf leaf = tree().leaf(code);
        for (; lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            const ShearedRay ray(origin_, direction_, slack_);
            const auto corner = [&](int which) { return leaf.corner(lane, which, {ray.x, ray.y, ray.z}); };
            const std::optional<double> t = ray.hit_permuted(corner(0), corner(1), corner(2), sides_);
            if (!t || *t < -outer_slack_) continue;
            const double ahead = std::max(*t, 0.0);
            if (!(ahead < nearest_) && (ahead != nearest_ || (has_hit() && triangle() < leaf.triangle(lane)))) continue;
            nearest_ = ahead;
            code_ = code;
            lane_ = lane;
            is_nearer = true;
        }
        return is_nearer;
    }

    [[nodiscard]] bool has_hit() const { return lane_ >= 0; }
    [[nodiscard]] double nearest() const { return nearest_; }
    [[nodiscard]] std::uint32_t triangle() const { return tree().leaf(code_).triangle(lane_); }
    /// Of the hit, in the caller's space, and against `direction` there.
    [[nodiscard]] HWY_INLINE Vec3 normal(const Vec3& direction) const {
        const Leaf leaf = tree().leaf(code_);
        return normal_against(*mesh_, {leaf.corner(lane_, 0), leaf.corner(lane_, 1), leaf.corner(lane_, 2)}, direction);
    }

private:
    LineProbe line_;
    const PlacedMesh* mesh_;
    Vec3 origin_, direction_;
    double slack_, outer_slack_;
    double nearest_;
    std::uint32_t code_;
    int lane_;
    Sides sides_;
};

}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
