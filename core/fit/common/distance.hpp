#pragma once

#include <functional>

#include "core/collider/collider.hpp"
#include "core/geometry/plane.hpp"
#include "core/query/query.hpp"

// The one-sided Hausdorff distance: the largest distance from any point of one surface to another surface.

namespace hitlab {

inline constexpr QueryOptions two_sided{.backfaces = true};

/// A collider to measure distances to.
class DistanceTarget {
public:
    explicit DistanceTarget(const ColliderPtr& collider);

    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] const ColliderPtr& collider() const { return collider_; }
    /// Returns the distance from a point: 0 inside a solid, and at most `limit`.
    [[nodiscard]] double distance(const Vec3& point, double limit = infinity) const;
    /// Returns the distance to the convex element that `hit` lies on: a solid part, or a triangle.
    [[nodiscard]] double distance_to(const Hit& hit, const Vec3& point) const;
    /// Returns whether a solid part contains a point.
    [[nodiscard]] bool is_in_part(std::size_t part, const Vec3& point) const;
    /// Returns whether the boxes and hulls together contain the whole triangle.
    [[nodiscard]] bool holds(const Corners& triangle) const;
    [[nodiscard]] bool touches(const Corners& triangle) const;

private:
    struct Solid {
        World world;
        Aabb bounds;
        std::vector<Plane> planes;
        /// Only a hull with many planes has these: its triangles, and a point well inside it.
        std::optional<World> skin;
        Vec3 middle{0};

        /// Returns whether a point is at most `slack` above every plane.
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
    /// The caller's own value, which is passed to FarthestOptions::counts.
    std::uint32_t tag = 0;
};

struct FarthestOptions {
    /// The result may be too small by `slack`, or by `relative_slack` of itself if that is more.
    double slack = 0;
    double relative_slack = 0.004;
    /// Distances up to this need not be found.
    double above = 0;
    /// The search stops at the first distance beyond this.
    double enough = infinity;
    /// Returns false for points to exclude. It is called only for points that would raise the result.
    std::function<bool(const Vec3& point, std::uint32_t tag)> counts;
    /// A triangle with an excluded point is dropped once its radius is below `finest`. If the excluded region is the
    /// model's inside, it is also dropped once it does not touch the model.
    double finest = 0;
    bool leaves_out_inside = false;
};

FarthestPoint farthest_from(const DistanceTarget& target, std::span<const TaggedTriangle> surface,
                            const FarthestOptions& options);

std::vector<TaggedTriangle> tagged_triangles(const Mesh& mesh);
void add_triangles(std::vector<TaggedTriangle>& triangles, std::span<const Vec3> polygon, std::uint32_t tag = 0);

// The gap between a model and its collider: their two-sided Hausdorff distance, ignoring hidden faces of the collider.

class DistanceTarget;

/// A face is hidden if another part, or the floor, is within this share of the model's diagonal.
inline constexpr double hiding_reach = 0.005;

struct SurfaceGap {
    /// The largest distance from the collider's outer surface to the model's surface.
    double bulge = 0;
    /// The largest distance from the model's surface to the collider's solid.
    double uncovered = 0;
    /// Where the larger of the two occurs.
    Vec3 place{0};

    [[nodiscard]] double gap() const { return std::max(bulge, uncovered); }
};

/// Measures to within 0.4% or `slack`, whichever is more. `surface` holds the model's triangles. `floor` is the height
/// of a floor that hides the collider's underside, or minus infinity for none. A point of the collider for which
/// `is_in_model` is true does not bulge.
SurfaceGap measure_gap(const DistanceTarget& model, const Mesh& surface, const DistanceTarget& collider, double slack,
                       double floor, const std::function<bool(const Vec3&)>& is_in_model = {});

}  // namespace hitlab
