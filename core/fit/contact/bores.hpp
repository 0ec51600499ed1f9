#pragma once

#include "core/fit/common/inside.hpp"

namespace hitlab::contact {

/// A hole: a place where the model, with the floor under it, forms a ring around a ball that is larger than the gap.
struct Bore {
    Vec3 center{0};
    Vec3 axis{0, 1, 0};
    double radius = 0;
    /// The interval along the axis over which the ball passes straight through. A bore that has one is an opening.
    std::optional<Vec2> passage;
};

/// Finds bores along the coordinate axes, the axes of `frame`, and the model's principal axes.
std::vector<Bore> find_bores(const DistanceTarget& model, const Mesh& mesh, const Air& air, const Mat3& frame,
                             double gap);

/// Returns the radius of the largest ball that passes a collider at an opening. The search stops at `enough`.
double radius_through(const Bore& opening, const DistanceTarget& collider, double enough);

}  // namespace hitlab::contact
