#pragma once

#include <optional>
#include <string_view>

#include "core/base/result.hpp"
#include "core/query/shape_query.hpp"

namespace hitlab {

/// An upright capsule. Its feet are its lowest point.
struct PlayerCapsule {
    double radius = 0.3;
    double height = 1.8;
    double step = 0.35;  ///< The highest lip that it climbs.
    double slope = 45;   ///< The steepest ground that it stands on, in degrees.
    /// Ignore Raycast stops a player too.
    LayerMask layers = all_layers;

    static constexpr double steepest = 89;

    /// Fails for a player of no size, or of sizes that do not go together.
    [[nodiscard]] Result<> check() const;
    [[nodiscard]] QueryShape shape() const { return {{0, height / 2 - radius, 0}, radius}; }
    [[nodiscard]] Vec3 center(const Vec3& feet) const { return feet + Vec3(0, height / 2, 0); }

    bool operator==(const PlayerCapsule&) const = default;
};

/// docs/walk.md defines each.
enum class FindingKind : std::uint8_t { crack, narrow, fall, ghost, invisible, snag };
inline constexpr std::array<std::string_view, 6> finding_kind_names{"crack", "narrow",    "fall",
                                                                    "ghost", "invisible", "snag"};

/// Stands for the finding of that kind at that place, which the level's maker wants as it is.
struct IgnoredFinding {
    FindingKind kind = FindingKind::crack;
    Vec3 point{0};

    bool operator==(const IgnoredFinding&) const = default;
};

/// What a scene keeps of walking in it.
struct WalkSetup {
    PlayerCapsule player;
    std::optional<Vec3> start;
    std::vector<IgnoredFinding> ignored;

    bool operator==(const WalkSetup&) const = default;
};

}  // namespace hitlab
