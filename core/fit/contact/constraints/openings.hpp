#pragma once

#include "core/fit/common/inside.hpp"
#include "core/fit/contact/constraints/constraint.hpp"

namespace hitlab::contact {

/// A hole: a place where the model, with the floor under it, forms a ring around a ball that is larger than the gap.
struct Bore {
    Vec3 center{0};
    Vec3 axis{0, 1, 0};
    double radius = 0;
    /// The interval along the axis over which the ball passes straight through. A bore that has one is an opening.
    std::optional<Vec2> passage;
};

/// "Openings": a ball that passes through a hole in the model passes through the collider, if it is a little smaller.
class Openings : public Constraint {
public:
    /// Finds bores along the coordinate axes, the axes of `frame`, and the model's principal axes.
    Openings(const DistanceTarget& model, const Mesh& mesh, const Air& air, const Mat3& frame, double gap);

    [[nodiscard]] ContactCheck check(const DistanceTarget& collider) const override;
    void add_witnesses(std::vector<Witness>& witnesses) const override;
    [[nodiscard]] std::optional<Fault> fault_of(const Offer& offer) const override;

    [[nodiscard]] const std::vector<Bore>& bores() const { return bores_; }

private:
    std::vector<Bore> bores_;
};

}  // namespace hitlab::contact
