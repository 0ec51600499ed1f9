#pragma once

#include <optional>
#include <string_view>

#include "core/base/result.hpp"
#include "core/query/shape_query.hpp"

namespace hitlab {

enum class StockPlayer : std::uint8_t { godot, unity, unreal };
inline constexpr std::array<std::string_view, 3> stock_player_names{"godot", "unity", "unreal"};

/// The player's upright capsule and movement limits. "Feet" means the capsule's lowest point.
struct PlayerCapsule {
    double radius = 0.3;
    double height = 1.8;
    double step = 0.35;  ///< The maximum step height.
    double slope = 45;   ///< The maximum walkable slope, in degrees.
    /// The default includes the Ignore Raycast layer, which blocks a player too.
    LayerMask layers = all_layers;
    double jump = 0;   ///< How high a jump lifts the feet, or 0 for a player that does not jump.
    double speed = 5;  ///< The running speed, at which it also steers in the air.
    double gravity = 9.81;
    double crouch = 0;  ///< The height when crouched, or 0 for a player that does not crouch.
    /// False for a controller without code for stairs, such as Godot's. It then ignores `step`, and gets only over the
    /// edges that its round foot rides up.
    bool steps_up = true;

    static constexpr double steepest = 89;

    /// Returns an engine's controller with its default settings.
    static PlayerCapsule stock(StockPlayer engine);

    /// Fails if a size is out of range or inconsistent with the others.
    [[nodiscard]] Result<> check() const;
    [[nodiscard]] QueryShape shape() const { return {{0, height / 2 - radius, 0}, radius}; }
    [[nodiscard]] Vec3 center(const Vec3& feet) const { return feet + Vec3(0, height / 2, 0); }
    /// Returns the height of the highest lip that it walks over.
    [[nodiscard]] double highest_step() const;
    /// Returns the same player at its lowest height.
    [[nodiscard]] PlayerCapsule crouched() const;
    /// Returns how long a jump lasts that ends `rise` above its start. The rise must be within the jump's height.
    [[nodiscard]] double seconds_in_the_air(double rise) const;

    bool operator==(const PlayerCapsule&) const = default;
};

inline Vec3 eyes_of(const PlayerCapsule& player, const Vec3& feet) {
    return feet + upward * (player.height - 0.6 * player.radius);
}

/// docs/walk.md defines each kind.
enum class FindingKind : std::uint8_t { crack, narrow, fall, ghost, invisible, snag, trap, flipped };
inline constexpr std::array<std::string_view, 8> finding_kind_names{"crack",     "narrow", "fall", "ghost",
                                                                    "invisible", "snag",   "trap", "flipped"};

/// Identifies, by kind and position, a finding that the user has marked as intentional.
struct IgnoredFinding {
    FindingKind kind = FindingKind::crack;
    Vec3 point{0};

    bool operator==(const IgnoredFinding&) const = default;
};

/// Marks as intentional the findings of a kind, or of all kinds, on the objects that meet its conditions.
struct IgnoreRule {
    std::optional<FindingKind> kind;
    /// A pattern in which * stands for any text.
    std::string name = "*";
    std::optional<int> layer;

    bool operator==(const IgnoreRule&) const = default;
};

/// The Walk tool's settings that are saved with a scene.
struct WalkSetup {
    PlayerCapsule player;
    std::optional<Vec3> start;
    std::vector<IgnoredFinding> ignored;
    std::vector<IgnoreRule> rules;
    /// The opposite corners of the part of the level that is checked, if the user has chosen one.
    std::optional<std::array<Vec3, 2>> region;

    bool operator==(const WalkSetup&) const = default;
};

}  // namespace hitlab
