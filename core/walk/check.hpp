#pragma once

#include "core/walk/reach.hpp"

// The level check finds collision faults in or beside the area that a player can reach. docs/walk.md defines each kind.

namespace hitlab {

struct LevelFinding {
    FindingKind kind = FindingKind::crack;
    Vec3 point{0};  ///< The most central of the spots.
    /// The objects involved, sorted by how often the fault was detected on them.
    std::vector<ObjectId> objects;
    double size = 0;
    /// The points where the fault was detected, about a radius apart.
    std::vector<Vec3> spots;
    /// The position of the player who found the fault.
    Vec3 seen_from{0};
    /// For a crack, the unit direction of a ray that passes through it.
    Vec3 through{0};
    /// For a narrow opening, whether the visible models alone would let the player through.
    bool looks_passable = false;

    [[nodiscard]] bool is_ignored_by(const IgnoredFinding& ignored, const PlayerCapsule& player) const;
    [[nodiscard]] bool is_ignored(const WalkSetup& setup) const;
};

/// Returns the findings, sorted by kind and then by distance from the start. `surfaces` holds the visible meshes, with
/// the same object ids as the controller's world.
Result<std::vector<LevelFinding>> check_level(const CharacterController& controller, const World& surfaces,
                                              const Reach& reach, Progress* progress = nullptr);

/// Returns a text such as "Crack, 15 cm wide".
std::string describe(const LevelFinding& finding);

/// Returns a thin box that closes a crack along its whole length, or nothing if the crack is not straight.
std::optional<Box> plug_for(const CharacterController& controller, const LevelFinding& crack);

}  // namespace hitlab
