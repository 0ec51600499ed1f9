#pragma once

#include "core/fit/common/distance.hpp"

// How a model rests on the floor, and what can rest on it. The tolerances are shares of the model's diagonal.

namespace hitlab::contact {

/// Points within this height of the lowest one touch the floor.
inline constexpr double foot_height = 0.001;
/// How far a collider's lowest level may be from its model's.
inline constexpr double floor_tolerance = 0.002;
/// How far a collider's top may be from its model's.
inline constexpr double top_tolerance = 0.005;

struct SupportPolygon {
    /// The centroid of the model's convex hull.
    Vec3 center{0};
    /// The corners of the convex outline of the lowest points.
    std::vector<Vec3> feet;
    /// The stability margin: how far inside that outline the centre lies, seen from above. It is negative outside.
    double margin = 0;
    bool stands = false;
};

SupportPolygon support_polygon_of(const Mesh& model);

/// Returns the stability margin of `center` over the points of a collider within `height` of its lowest.
double margin_of(const Collider& collider, const Vec3& center, double height);

struct LevelTop {
    /// Sample points on the surface that is level and nearly the highest.
    std::vector<Vec3> points;
    /// Their share of the model as seen from above.
    double share = 0;

    [[nodiscard]] bool applies() const { return share >= 0.5; }
};

LevelTop level_top_of(const DistanceTarget& model);

struct TopMatch {
    /// The share of the level top's points at which the collider has the same height.
    double share = 0;
    /// The most central point at which it does not.
    Vec3 miss{0};
};

TopMatch match_top(const LevelTop& top, const DistanceTarget& collider, double tolerance);

}  // namespace hitlab::contact
