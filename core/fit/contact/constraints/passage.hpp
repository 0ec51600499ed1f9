#pragma once

#include "core/fit/contact/constraints/floors.hpp"
#include "core/walk/reach.hpp"

namespace hitlab::contact {

/// "Passage": where the player can walk through or up the model, it can with the collider.
///
/// The model is put on level ground, and the player floods it. Two things are then asked of a collider: that the same
/// flood gets to every place on the model, and that the player can follow each narrow way, even if there is a way
/// round.
class Passage : public Constraint {
public:
    /// `player` is null for a model that nobody walks on.
    Passage(const ColliderPtr& model, const Mat3& frame, const Floors& floors, double gap, const PlayerCapsule* player);

    [[nodiscard]] ContactCheck check(const DistanceTarget& collider) const override;
    void add_witnesses(std::vector<Witness>& witnesses) const override;
    void learn_from(const DistanceTarget& collider, std::vector<Witness>& witnesses) const override;
    [[nodiscard]] std::optional<Fault> fault_of(const Offer& offer) const override;

    [[nodiscard]] bool leads_through() const;
    /// Returns whether the player climbs the model by more than two steps.
    [[nodiscard]] bool leads_up() const;
    /// Returns whether the player gets to a point on the model.
    [[nodiscard]] bool leads_to(const Vec3& point) const;
    /// Returns the room that parts must leave along the narrow ways.
    [[nodiscard]] const std::vector<Capsule>& clearances() const { return clearances_; }

private:
    /// The positions of the feet along the middle of a way, which has more room at both ends.
    using Way = std::vector<Vec3>;

    /// The player's walk from one start.
    struct Tour {
        Vec3 start;
        /// A tour that starts on a raised floor stays there.
        bool has_ground;
        Reach reach;
        /// The places on the model itself, in ascending order.
        std::vector<std::uint32_t> goals;
        std::vector<Way> ways;
    };

    [[nodiscard]] World stage_for(const ColliderPtr& collider, bool has_ground) const;
    void add_tour(const Vec3& start, bool has_ground, const Mat3& frame);
    /// Returns the goals of a tour that the player misses with another collider, if they are more than a ledge.
    [[nodiscard]] std::vector<std::uint32_t> lost_goals(const Tour& tour, const CharacterController& walker) const;

    ColliderPtr model_;
    double gap_;
    PlayerCapsule player_;
    bool is_too_large_ = false;
    std::vector<Tour> tours_;
    std::vector<Capsule> clearances_;
};

}  // namespace hitlab::contact
