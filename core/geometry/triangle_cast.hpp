#pragma once

#include <cstdint>
#include <optional>

#include "core/geometry/primitives.hpp"

// The exact tests of a ray and of a moving sphere against a triangle. Both first transform the triangle into a space in
// which the line is the z axis, which leaves a 2D problem.

namespace hitlab {

/// Which sides of a triangle can be hit. `front` is back-face culling.
enum class Sides : std::uint8_t { front, both };

/// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013. Two triangles compute the same value for
/// their shared edge, so no ray passes between them. Edges are also `slack` wide, which closes the seam between two
/// objects whose transforms round differently.
struct ShearedRay {
    ShearedRay(const Vec3& start, const Vec3& direction, double edge_slack) : slack(edge_slack) {
        const glm::ivec3 axes = axes_along(direction);
        x = axes.x;
        y = axes.y;
        z = axes.z;
        origin = permuted(start);
        rate = 1 / component(direction, z);
        shear = Vec2(permuted(direction)) * rate;
    }

    /// Returns the axes that serve as x, y and z. The last is the dominant axis of `direction`.
    static glm::ivec3 axes_along(const Vec3& direction) {
        const int main = largest_axis(absolute(direction));
        // Looking down a negative axis mirrors the picture; swapping x and y mirrors it back.
        const int backward = static_cast<int>(component(direction, main) < 0);
        constexpr int axis_after = 0b01'00'10'01;  // Two bits for each of 0, 1, 2 and 3.
        const int first = axis_after >> 2 * (main + backward) & 3;
        return {first, 3 - first - main, main};
    }

    /// Returns the line's parameter at the hit, which is negative behind the origin. An edge-on triangle is missed.
    [[nodiscard]] std::optional<double> hit(const Vec3& first, const Vec3& second, const Vec3& third,
                                            Sides sides) const {
        return hit_permuted(permuted(first), permuted(second), permuted(third), sides);
    }

    /// Like hit(), for corners whose coordinates are already permuted into this ray's x, y and z.
    [[nodiscard]] std::optional<double> hit_permuted(const Vec3& first, const Vec3& second, const Vec3& third,
                                                     Sides sides) const {
        const Vec3 a = project(first);
        const Vec3 b = project(second);
        const Vec3 c = project(third);
        const Vec3 weights(cross(Vec2(c), Vec2(b)), cross(Vec2(a), Vec2(c)), cross(Vec2(b), Vec2(a)));
        const double area = weights.x + weights.y + weights.z;
        const double tolerance =
            slack * (std::abs(a.x) + std::abs(a.y) + std::abs(b.x) + std::abs(b.y) + std::abs(c.x) + std::abs(c.y));
        const double side = sides == Sides::both ? std::copysign(1.0, area) : 1;
        if (!(area * side > tolerance) || min_component(weights * side) < -tolerance) return std::nullopt;
        return (a.z + (weights.y * (b.z - a.z) + weights.z * (c.z - a.z)) / area) * rate;
    }

    [[nodiscard]] Vec3 permuted(const Vec3& v) const { return {component(v, x), component(v, y), component(v, z)}; }

    Vec3 origin;  ///< Permuted.
    Vec2 shear;
    double rate;
    double slack;
    int x, y, z;

private:
    [[nodiscard]] Vec3 project(const Vec3& p) const {
        const Vec3 offset = p - origin;
        return {offset.x - shear.x * offset.z, offset.y - shear.y * offset.z, offset.z};
    }
};

/// Returns where a sphere that moves up the z axis first touches a triangle. `distance` is the z of its centre then. A
/// sphere that dips less than `slack` into an edge only grazes it, and misses.
std::optional<Touch> sweep_along_z(const Corners& triangle, double radius, Sides sides, double slack);

}  // namespace hitlab
