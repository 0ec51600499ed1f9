#pragma once

#include "core/geometry/plane.hpp"
#include "core/geometry/primitives.hpp"

namespace hitlab::contact {

/// A convex solid that is carved from a box, plane by plane.
class Polytope {
public:
    explicit Polytope(const Box& box);

    /// Keeps what is below the plane.
    void clip(const Plane& plane);
    [[nodiscard]] Polytope clipped_by(std::span<const Plane> planes) const;

    [[nodiscard]] bool empty() const { return faces_.size() < 4; }
    /// Each once.
    [[nodiscard]] std::vector<Vec3> corners() const;
    [[nodiscard]] double volume() const;
    /// From a point outside it.
    [[nodiscard]] double distance_to(const Vec3& point) const;

private:
    std::vector<Polygon> faces_;
    /// Corners nearer than this are one.
    double rounding_;
};

/// A convex hull that is made quickly, and only as finely as asked.
struct RoughHull {
    /// Some of the given points, the most telling first.
    std::vector<Vec3> corners;
    std::vector<Plane> planes;
    double volume = 0;
    /// For each number of corners, about how far the points lie outside the hull of that many.
    std::vector<double> misses;

    [[nodiscard]] double miss_with(std::size_t count) const { return misses[std::min(count, misses.size() - 1)]; }
};

/// Adds the farthest point until none is beyond `tolerance`, or there are `max_corners`. There must be a point.
/// Points on a plane or a line give a very thin solid.
RoughHull rough_hull(std::span<const Vec3> points, double tolerance, std::size_t max_corners);

}  // namespace hitlab::contact
