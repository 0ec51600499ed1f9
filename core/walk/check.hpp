#pragma once

#include "core/walk/way.hpp"

// The level check finds collision faults in or beside the area that a player can reach. docs/walk.md defines each kind.

namespace hitlab {

enum class Severity : std::uint8_t { error, warning, note };
inline constexpr std::array<std::string_view, 3> severity_names{"error", "warning", "note"};

/// What shows a fault. The player has made all of it before the fault is reported.
struct FaultWitness {
    /// From the start to the fault. For a trap, that is all.
    Way way;
    /// A ray that passes where it should not. Its direction has unit length.
    std::optional<Ray> ray;
    /// Or the move on from there that falls or is stopped, and the point that it steers toward.
    Way move;
    Vec3 toward{0};
};

/// One part of an object's collider.
struct ObjectPart {
    ObjectId object = no_object;
    std::uint32_t part = 0;

    auto operator<=>(const ObjectPart&) const = default;
};

struct LevelFinding {
    FindingKind kind = FindingKind::crack;
    Severity severity = Severity::error;
    Vec3 point{0};  ///< A spot near the middle.
    /// The objects involved, sorted by how often the fault was detected on them.
    std::vector<ObjectId> objects;
    double size = 0;
    /// The points where the fault was detected, about a radius apart.
    std::vector<Vec3> spots;
    FaultWitness witness;

    /// The parts that stop the player, for an invisible wall, a snag or a narrow opening.
    std::vector<ObjectPart> parts;
    /// The flipped triangles, in world space.
    std::vector<Corners> faces;
    /// For a crack, the unit direction in which its width is measured.
    Vec3 across{0};
    /// For a narrow opening, whether the visible models alone would let the player through.
    bool looks_passable = false;

    /// Returns whether it is of that kind, and has a spot within the player's width of the point.
    [[nodiscard]] bool lies_at(const IgnoredFinding& mark, const PlayerCapsule& player) const;
};

/// Returns the findings, the gravest first. `surfaces` holds the visible meshes, with the same object ids as the
/// controller's world.
Result<std::vector<LevelFinding>> check_level(const CharacterController& controller, const World& surfaces, Reach reach,
                                              Progress* progress = nullptr);

/// Returns a text such as "Crack, 15 cm wide".
std::string describe(const LevelFinding& finding);
/// Returns a title such as "Invisible wall".
std::string_view title_of(FindingKind kind);
/// Returns a sentence that says what a kind means.
std::string_view meaning_of(FindingKind kind);

}  // namespace hitlab
