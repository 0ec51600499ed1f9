#pragma once

#include "core/measure/surface.hpp"

namespace hitlab {

struct Girth {
    double length = 0;  ///< The length along the surface, with the bridges.
    double tape = 0;    ///< The length of a taut tape, which is the loop's convex hull.
    /// Both are closed, and end at their first point.
    std::vector<Vec3> path, tape_path;
    /// The straight bridges across holes in the surface.
    std::vector<std::pair<Vec3, Vec3>> gaps;
};

/// Returns the loop nearest to `at` in the cross-section by the plane through it. Gaps of up to 15% of the loop's
/// length are bridged. Fails if a gap is wider, or if the plane misses the surface.
Result<Girth> girth(const Surface& surface, const Vec3& at, const Vec3& normal = {0, 1, 0});

/// Returns the normal of the plane through a surface point that cuts straight across the limb there: the one with the
/// shortest loop. It is level where that is nearly as short, as at a waist. `outward` is the surface's unit normal.
Vec3 plane_across(const World& surface, const Vec3& at, const Vec3& outward);

/// Returns the segment from a surface point along the normal to the other side. Fails if there is no other side.
Result<std::pair<Vec3, Vec3>> thickness(const Surface& surface, const SurfacePoint& point, const Vec3& outward);

struct SectionLine {
    std::vector<Vec3> points;  ///< At least two. A closed line ends at its first.
    bool closed = false;
};

/// Returns the cross-section of a surface, without its fins and inner walls. No line branches: loops that share a
/// stretch give their common outline, and a stub on a line is left out. `normal` must have unit length.
std::vector<SectionLine> section(const Surface& surface, const Vec3& at, const Vec3& normal);

}  // namespace hitlab
