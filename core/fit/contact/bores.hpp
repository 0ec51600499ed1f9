#pragma once

#include "core/fit/common/inside.hpp"

namespace hitlab::contact {

/// A place where the model, with the floor under it, forms a ring round a ball that is larger than the gap.
struct Bore {
    Vec3 center{0};
    Vec3 axis{0, 1, 0};
    double radius = 0;
    /// If the ball passes straight through, this makes it an opening: from where to where along the axis.
    std::optional<Vec2> passage;
};

/// Along the axes of the model's file, those of `frame`, and those in which the model spreads.
std::vector<Bore> find_bores(const DistanceTarget& model, const Mesh& mesh, const Air& air, const Mat3& frame,
                             double gap);

/// The radius of the largest ball that passes a collider in the same place as it does an opening. The search ends at
/// `enough`.
double radius_through(const Bore& opening, const DistanceTarget& collider, double enough);

}  // namespace hitlab::contact
