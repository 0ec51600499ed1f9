#pragma once

#include "core/fit/common/inside.hpp"
#include "core/fit/contact/constraints/passage.hpp"

namespace hitlab::contact {

/// The level places to stand on that the check for floors does not see from above, or finds too small: the landing of
/// stairs, and a floor under a roof. No check asks for them, so the search keeps them only while it has parts to spare.
class Landings {
public:
    /// `player` is null for a model that nobody walks on.
    Landings(const DistanceTarget& model, const Mesh& mesh, const Air& air, const Passage& passage, double gap,
             const PlayerCapsule* player);

    void add_witnesses(std::vector<Witness>& witnesses) const;
    [[nodiscard]] std::optional<Fault> fault_of(const Offer& offer) const;

private:
    std::vector<Vec3> points_;
    /// The model's highest point, if the player walks up it. The next module of a kit begins there.
    double summit_ = infinity;
};

}  // namespace hitlab::contact
