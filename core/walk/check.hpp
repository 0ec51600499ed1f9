#pragma once

#include "core/walk/reach.hpp"

// The check of a level: what is wrong within a player's reach, or beside it. docs/walk.md defines each kind.

namespace hitlab {

struct LevelFinding {
    FindingKind kind = FindingKind::crack;
    Vec3 point{0};  ///< The middle one of its spots.
    /// Those that it was seen on most come first.
    std::vector<ObjectId> objects;
    double size = 0;
    /// Where it was seen, about a radius apart.
    std::vector<Vec3> spots;
    /// Where the player stood who found it.
    Vec3 seen_from{0};
    /// Of a crack, the unit direction of a ray that passes.
    Vec3 through{0};
    /// Of a narrow opening: whether the visible models alone would let the player through.
    bool looks_passable = false;

    [[nodiscard]] bool is_ignored_by(const IgnoredFinding& ignored, const PlayerCapsule& player) const;
    [[nodiscard]] bool is_ignored(const WalkSetup& setup) const;
};

/// `surfaces` holds what can be seen, under the ids of the walker's colliders. The findings are in the order of their
/// kinds, and then the nearest to the start first.
Result<std::vector<LevelFinding>> check_level(const CharacterController& walker, const World& surfaces,
                                              const Reach& reach, Progress* progress = nullptr);

/// As "A crack, 15 cm wide".
std::string describe(const LevelFinding& finding);

/// A thin box that closes a crack along its whole length. Nothing unless the crack is one straight line.
std::optional<Box> plug_for(const CharacterController& walker, const LevelFinding& crack);

}  // namespace hitlab
