#pragma once

#include "core/walk/check/detections.hpp"

// The geometry of cracks. Rays at a fixed spacing would miss thin ones. But every crack has an edge, so the search
// follows the colliders' sharp edges, and measures the gap beside each in a cross section.

namespace hitlab {

/// A direction in which a ray may pass an edge, and the direction at right angles to both that leads away from it.
struct Passing {
    Vec3 through{0}, across{0};
};

struct SharpEdge {
    Vec3 from{0}, to{0};
    /// Along each of its faces, and between the two. At the rim of a sheet, through it and along its front.
    std::array<Passing, 3> passings;
    std::size_t passing_count = 0;
};

/// Returns the convex edges and the rims of the colliders that may touch a box. Round shapes have none.
std::vector<SharpEdge> sharp_edges_in(const LevelCheckContext& context, const Aabb& box);

/// How far a line can be moved to each side before it touches a collider.
struct Gap {
    double low = -infinity, high = infinity;
    std::array<ObjectId, 2> objects{no_object, no_object};

    [[nodiscard]] double width() const { return high - low; }
};

/// Measures along `line.across`, within `range`, for a line that runs `half_depth` to each side of `middle`. Returns
/// nothing if the line itself is blocked.
std::optional<Gap> gap_round(const LevelCheckContext& context, const Vec3& middle, const Passing& line,
                             double half_depth, const Vec2& range);

}  // namespace hitlab
