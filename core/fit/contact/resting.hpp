#pragma once

#include "core/fit/common/distance.hpp"

// How a model rests on the floor, and what can rest on it. Shares are of the model's diagonal.

namespace hitlab::contact {

/// Points this near to the lowest touch the floor.
inline constexpr double foot_height = 0.001;
/// How far a collider's lowest level may be from its model's.
inline constexpr double floor_tolerance = 0.002;
/// How far a collider's top may be from its model's.
inline constexpr double top_tolerance = 0.005;

struct Stance {
    /// Of the convex hull's volume.
    Vec3 center{0};
    /// The corners of the outline of the lowest points.
    std::vector<Vec3> feet;
    /// How far within that outline the centre lies, seen from above. Negative if it is outside.
    double margin = 0;
    bool stands = false;
};

Stance stance_of(const Mesh& model);

/// The margin by which the points of a collider within `height` of its lowest surround `center`.
double margin_of(const Collider& collider, const Vec3& center, double height);

struct LevelTop {
    /// A grid of points on what is level and nearly highest.
    std::vector<Vec3> points;
    /// Their share of the model as seen from above.
    double share = 0;

    [[nodiscard]] bool applies() const { return share >= 0.5; }
};

LevelTop level_top_of(const DistanceTarget& model);

struct TopMatch {
    /// Of the level top's points, those where the collider has the same height.
    double share = 0;
    /// One of the others, in their midst.
    Vec3 miss{0};
};

TopMatch match_top(const LevelTop& top, const DistanceTarget& collider, double tolerance);

}  // namespace hitlab::contact
