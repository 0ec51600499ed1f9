#pragma once

#include <optional>
#include <string_view>

#include "core/base/result.hpp"
#include "core/query/shape_query.hpp"

namespace hitlab {

/// The player's upright capsule and movement limits. "Feet" means the capsule's lowest point.
struct PlayerCapsule {
    double radius = 0.3;
    double height = 1.8;
    double step = 0.35;  ///< The maximum step height.
    double slope = 45;   ///< The maximum walkable slope, in degrees.
    /// The default includes the Ignore Raycast layer, which blocks a player too.
    LayerMask layers = all_layers;

    static constexpr double steepest = 89;

    /// Fails if a size is out of range or inconsistent with the others.
    [[nodiscard]] Result<> check() const;
    [[nodiscard]] QueryShape shape() const { return {{0, height / 2 - radius, 0}, radius}; }
    [[nodiscard]] Vec3 center(const Vec3& feet) const { return feet + Vec3(0, height / 2, 0); }

    bool operator==(const PlayerCapsule&) const = default;
};

/// docs/walk.md defines each kind.
enum class FindingKind : std::uint8_t { crack, narrow, fall, ghost, invisible, snag };
inline constexpr std::array<std::string_view, 6> finding_kind_names{"crack", "narrow",    "fall",
                                                                    "ghost", "invisible", "snag"};

/// Identifies, by kind and position, a finding that the user has marked as intentional.
struct IgnoredFinding {
    FindingKind kind = FindingKind::crack;
    Vec3 point{0};

    bool operator==(const IgnoredFinding&) const = default;
};

/// The Walk tool's settings that are saved with a scene.
struct WalkSetup {
    PlayerCapsule player;
    std::optional<Vec3> start;
    std::vector<IgnoredFinding> ignored;

    bool operator==(const WalkSetup&) const = default;
};

}  // namespace hitlab
