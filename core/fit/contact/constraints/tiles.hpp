#pragma once

#include "core/fit/contact/constraints/floors.hpp"

namespace hitlab::contact {

/// "Tiles": a model that fills its bounds, seen from above, has a collider that does too, and ends at the same sides.
class Tile : public Constraint {
public:
    /// `overhead` is null for a model that is no tile. It must outlive this, as `model` and `floors` must.
    Tile(const DistanceTarget& model, const Overhead* overhead, const Floors& floors);

    [[nodiscard]] ContactCheck check(const DistanceTarget& collider) const override;
    [[nodiscard]] std::optional<Fault> fault_of(const Offer& offer) const override;

    /// Returns the four sides that parts must end at, or none. The search keeps them a little before the check applies.
    [[nodiscard]] const std::vector<Plane>& sides() const { return sides_; }
    /// Returns the heights of the floors along each side, or nothing if the check does not apply.
    [[nodiscard]] std::vector<TileEdge> edges_of(const DistanceTarget& collider) const;

private:
    [[nodiscard]] bool applies() const;

    const DistanceTarget& model_;
    const Overhead* overhead_;
    const Floors& floors_;
    double fill_ = 0;
    std::vector<Plane> sides_;
};

}  // namespace hitlab::contact
