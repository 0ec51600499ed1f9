#pragma once

#include "core/geometry/plane.hpp"
#include "core/geometry/primitives.hpp"

namespace hitlab::contact {

/// A convex polyhedron, made by clipping a box with planes.
class Polytope {
public:
    explicit Polytope(const Box& box);

    /// Keeps what is below the plane.
    void clip(const Plane& plane);
    [[nodiscard]] Polytope clipped_by(std::span<const Plane> planes) const;

    [[nodiscard]] bool empty() const { return faces_.size() < 4; }
    /// Returns the corners, without duplicates.
    [[nodiscard]] std::vector<Vec3> corners() const;
    [[nodiscard]] double volume() const;
    /// Returns the distance from a point, which must be outside.
    [[nodiscard]] double distance_to(const Vec3& point) const;

private:
    std::vector<Polygon> faces_;
    /// Corners closer together than this are merged.
    double rounding_;
};

/// An approximate convex hull, which is quick to build.
struct RoughHull {
    /// A subset of the input points, the most significant first.
    std::vector<Vec3> corners;
    std::vector<Plane> planes;
    double volume = 0;
    /// For each number of corners, about how far the points lie outside the hull with that many.
    std::vector<double> misses;

    [[nodiscard]] double miss_with(std::size_t count) const { return misses[std::min(count, misses.size() - 1)]; }
};

/// Adds the farthest point until none is beyond `tolerance`, or there are `max_corners`. `points` must not be empty.
/// Coplanar or collinear points give a very thin solid.
RoughHull rough_hull(std::span<const Vec3> points, double tolerance, std::size_t max_corners);

}  // namespace hitlab::contact
