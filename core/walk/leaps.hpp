#pragma once

#include "core/walk/floor_map.hpp"
#include "core/walk/reach.hpp"

namespace hitlab {

/// Adds to a reach the jumps that matter: those to floor that it lacks, and those out of a pit. It looks along a fan of
/// directions for such floor within a jump's range, and has the character controller try the easiest jumps first.
class LeapFinder {
public:
    LeapFinder(Reach& reach, const CharacterController& controller, Progress* progress);

    /// Returns the longest jump that is looked for, in cells.
    static int range_of(const PlayerCapsule& player);

    /// Looks for jumps from the places that are new since the last call. `walk_on` explores from their landings.
    void jump_onward(const std::function<void()>& walk_on, const std::function<bool()>& can_go_on = {});
    /// Looks for moves from places that do not return to those that do. `spread_from` is called with their start.
    void find_ways_back(const std::function<void(std::uint32_t)>& spread_from);

private:
    struct Proposal {
        std::uint32_t from = 0;
        /// The nearest floor that is wanted, and a point farther in on it.
        Vec3 edge{0}, target{0};
        /// The share of the jump's range that it needs.
        double effort = 0;
    };
    struct Outcome {
        Leap leap;
        Reach::Landing landing;
    };
    /// What a search is for: the floor that it wants, and the landings that count.
    struct Aim {
        std::function<bool(const Vec3&)> wants;
        std::function<bool(const Reach::Landing&)> accepts;
        /// Returns whether a jump from a place is still of use.
        std::function<bool(std::uint32_t)> needs;
        /// Is called after each jump that was added.
        std::function<void(std::uint32_t)> after;
        /// A player that is trapped keeps trying.
        bool may_scrape = false;
    };
    using TrialKey = std::array<int, 6>;

    [[nodiscard]] TrialKey key_of_trial(std::uint32_t from, const Vec3& edge) const;
    [[nodiscard]] bool is_worth_a_trial(std::uint32_t from, const Vec3& edge) const;
    [[nodiscard]] bool is_in_sight(const Vec3& feet, const Vec3& floor) const;
    void propose_along(std::uint32_t from, const Vec2& direction, const Aim& aim, std::vector<Proposal>& found) const;
    [[nodiscard]] std::vector<Proposal> propose(std::span<const std::uint32_t> sources, const Aim& aim);
    [[nodiscard]] std::optional<Outcome> attempt(const Proposal& proposal, const Aim& aim) const;
    /// Tries the proposals until none is of use.
    void try_all(std::vector<Proposal> proposals, const Aim& aim, const std::function<bool()>& can_go_on);
    void walk_back(const Aim& aim);
    void add(std::uint32_t from, Outcome outcome, const Aim& aim);
    [[nodiscard]] std::vector<std::uint32_t> places_that(const std::function<bool(std::uint32_t)>& is_meant) const;

    Reach& reach_;
    const CharacterController& jumper_;
    CharacterController walker_;
    Progress* progress_;
    int range_;
    /// How often a jump has failed between two neighbourhoods.
    std::map<TrialKey, int> failures_;
};

}  // namespace hitlab
