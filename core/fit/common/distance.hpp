#pragma once

#include <functional>

#include "core/geometry/plane.hpp"
#include "core/query/query.hpp"

// The largest distance from one surface to another: half of their Hausdorff distance.

namespace hitlab {

inline constexpr QueryOptions two_sided{.backfaces = true};

/// A collider to measure distances to.
class DistanceTarget {
public:
    explicit DistanceTarget(const ColliderPtr& collider);

    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] const ColliderPtr& collider() const { return collider_; }
    /// 0 inside a solid, and at most `limit`.
    [[nodiscard]] double distance(const Vec3& point, double limit = infinity) const;
    /// To the one convex thing that `hit` lies on: a solid part, or a triangle.
    [[nodiscard]] double distance_to(const Hit& hit, const Vec3& point) const;
    /// Whether one box or hull holds all of a triangle.
    [[nodiscard]] bool holds(const Corners& triangle) const;

private:
    struct Solid {
        World world;
        Aabb bounds;
        std::vector<Plane> planes;
        /// Only of a hull with many planes: its triangles, and a point well inside.
        std::optional<World> skin;
        Vec3 middle{0};

        /// Whether a point is below all of its planes, or at most `slack` above.
        [[nodiscard]] bool surrounds(const Vec3& point, double slack) const;
    };

    ColliderPtr collider_;
    World world_;
    std::vector<Solid> solids_;
    double rounding_;
};

struct FarthestPoint {
    double distance = 0;
    Vec3 point{0};
};

/// A triangle of a surface that is being measured.
struct TaggedTriangle {
    Corners corners;
    /// The caller's, for `counts`.
    std::uint32_t tag = 0;
};

struct FarthestOptions {
    /// The result may be too small by this much, or by this share of itself if that is more.
    double slack = 0;
    double relative_slack = 0.004;
    /// Distances up to this are of no interest, and need not be found.
    double above = 0;
    /// The first distance beyond this will do.
    double enough = infinity;
    /// Leaves points out. It is asked only about those that would raise the result.
    std::function<bool(const Vec3& point, std::uint32_t tag)> counts;
    /// A patch with a point that is left out is dropped once its radius is below this, or below that distance if
    /// what is left out is the model's inside.
    double finest = 0;
    bool leaves_out_inside = false;
};

FarthestPoint farthest_from(const DistanceTarget& target, std::span<const TaggedTriangle> surface,
                            const FarthestOptions& options);

std::vector<TaggedTriangle> tagged_triangles(const Mesh& mesh);
void add_patches(std::vector<TaggedTriangle>& patches, std::span<const Vec3> polygon, std::uint32_t tag = 0);

}  // namespace hitlab
