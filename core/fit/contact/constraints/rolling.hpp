#pragma once

#include "core/fit/contact/constraints/constraint.hpp"

namespace hitlab::contact {

/// The outline of some points, seen along a level axis.
struct Rim {
    /// Its ends are those of the points, and its radius is between the outline's largest and smallest.
    Cylinder cylinder;
    /// How much those two radii differ, as a share of the larger.
    double unevenness = 0;
};

/// Returns the rims that are at most `unevenness` out of round. A ball has two.
std::vector<Rim> rims_of(std::span<const Vec3> points, double unevenness);

/// "Rolls": a model that is round about a level axis has a collider with the same rolling radius all round.
class Rolling : public Constraint {
public:
    /// `can_roll` is false for a model that is afloat.
    Rolling(const Mesh& model, bool can_roll);

    [[nodiscard]] ContactCheck check(const DistanceTarget& collider) const override;
    [[nodiscard]] std::optional<Fault> fault_of(const Offer& offer) const override;

    /// Returns the cylinder that the model rolls as, or null.
    [[nodiscard]] const Cylinder* cylinder() const { return rims_.empty() ? nullptr : &rims_[0].cylinder; }

private:
    std::vector<Rim> rims_;
    /// The planes that the model rolls on, all round each rim.
    std::vector<Plane> tangents_;
};

}  // namespace hitlab::contact
