#pragma once

#include <cstdint>
#include <optional>

#include "core/geometry/primitives.hpp"

// The exact tests of a ray and of a moving sphere against a triangle. Both first carry the triangle into a space in
// which the line is the z axis, which leaves a problem in the plane.

namespace hitlab {

/// Which sides of a triangle can be hit.
enum class Sides : std::uint8_t { front, both };

/// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013. Two triangles compute the same value for
/// their shared edge, so no ray passes between them. Edges are also `slack` wide, which closes the seam between two
/// objects whose transforms round differently.
struct ShearedRay {
    ShearedRay(const Vec3& start, const Vec3& direction, double edge_slack) : origin(start), slack(edge_slack) {
        z = largest_axis(absolute(direction));
        // Looking down a negative axis mirrors the picture; swapping x and y mirrors it back.
        const int backward = static_cast<int>(direction[z] < 0);
        x = (z + 1 + backward) % 3;
        y = (z + 2 - backward) % 3;
        rate = 1 / direction[z];
        shear = Vec2(direction[x], direction[y]) * rate;
    }

    /// The line's parameter at the hit, which is negative behind the origin. An edge-on triangle is missed.
    [[nodiscard]] std::optional<double> hit(const Corners& triangle, Sides sides) const {
        const Vec3 a = project(triangle[0]);
        const Vec3 b = project(triangle[1]);
        const Vec3 c = project(triangle[2]);
        const Vec3 weights(cross(Vec2(c), Vec2(b)), cross(Vec2(a), Vec2(c)), cross(Vec2(b), Vec2(a)));
        const double area = weights.x + weights.y + weights.z;
        const double tolerance =
            slack * (std::abs(a.x) + std::abs(a.y) + std::abs(b.x) + std::abs(b.y) + std::abs(c.x) + std::abs(c.y));
        const double side = sides == Sides::both ? std::copysign(1.0, area) : 1;
        if (!(area * side > tolerance) || min_component(weights * side) < -tolerance) return std::nullopt;
        return (a.z + (weights.y * (b.z - a.z) + weights.z * (c.z - a.z)) / area) * rate;
    }

    Vec3 origin;
    Vec2 shear;
    double rate;
    double slack;
    int x, y, z;

private:
    [[nodiscard]] Vec3 project(const Vec3& p) const {
        const double depth = p[z] - origin[z];
        return {p[x] - origin[x] - shear.x * depth, p[y] - origin[y] - shear.y * depth, depth};
    }
};

/// Where a sphere that moves up the z axis first touches a triangle, in that same space. `distance` is the z of its
/// centre then. A sphere that dips less than `slack` into an edge only grazes it, and misses.
std::optional<Touch> sweep_along_z(const Corners& triangle, double radius, Sides sides, double slack);

}  // namespace hitlab
