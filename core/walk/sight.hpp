#pragma once

#include "core/walk/check.hpp"
#include "core/walk/standing_room.hpp"

// Who sees whom, by the visible meshes, and who can shoot whom, by the colliders. docs/sight.md has the rules.

namespace hitlab {

enum class Posture : std::uint8_t { standing, crouched };
inline constexpr std::array<std::string_view, 2> posture_names{"standing", "crouched"};

struct SightOptions {
    /// The stances of the player who looks, and of the other one.
    Posture own = Posture::standing, other = Posture::standing;
    /// The layers that stop a shot.
    LayerMask layers = default_layers;
    /// Whether the backs of triangles hide and stop what their fronts do.
    bool backfaces = false;

    bool operator==(const SightOptions&) const = default;
};

/// Returns the player at the height of a stance. One that has no crouch of its own crouches to 60% of its height.
PlayerCapsule in_posture(PlayerCapsule player, Posture posture);

/// The first few body points judge a place, and all of them where those find cover that is not what it seems.
inline constexpr std::size_t first_body_points = 8, all_body_points = 64;
/// Returns points of a player's outline, as it is turned to `eyes`.
std::array<Vec3, all_body_points> body_points(const PlayerCapsule& player, const Vec3& feet, const Vec3& eyes);

enum class Cover : std::uint8_t {
    full,       ///< Neither seen nor hit.
    none,       ///< Seen and hit at the same point.
    false_one,  ///< Hit, but not seen.
    invisible,  ///< Seen, but not hit at any point that is seen.
};
/// The names of the last two are the kinds of findings.
inline constexpr std::array<std::string_view, 4> cover_names{"covered", "open", "false_cover", "invisible_cover"};

/// A connected patch of floor with false or invisible cover.
struct CoverFinding {
    Cover kind = Cover::false_one;
    Severity severity = Severity::warning;
    /// The feet of a player near the middle.
    Vec3 point{0};
    double area = 0;
    /// Those that hide without stopping the shot, or stop it without hiding. The first is the one that `shot` meets.
    std::vector<ObjectId> objects;
    /// From the eyes to that player, and where it meets the object.
    Ray shot;
    Vec3 meeting{0};
};

struct SightMap {
    Vec3 eyes{0};
    /// One for each spot.
    std::vector<Cover> cover;
    /// The areas on which another player is seen, and can be shot.
    double seen = 0, hit = 0;
    /// The largest first.
    std::vector<CoverFinding> findings;
};

/// `surfaces` holds the visible meshes, with the same object ids as `colliders`. It runs on all cores.
SightMap sight_from(const World& colliders, const World& surfaces, const StandingRoom& room, const Vec3& feet,
                    const SightOptions& options = {});

struct Exposure {
    struct Line {
        /// From the eyes of one player to a point of another.
        Vec3 from{0}, to{0};
    };

    /// For each spot, the share of the floor from which a player there can be shot.
    std::vector<float> shares;
    double mean = 0;
    /// The longest first, and no two alike.
    std::vector<Line> longest;
};

/// Shoots from some hundreds of places that are spread over the floor. `preview` is given the result so far.
Result<Exposure> exposure_of(const World& colliders, const StandingRoom& room, const SightOptions& options = {},
                             Progress* progress = nullptr, const std::function<void(const Exposure&)>& preview = {});

/// Returns "False cover" or "Invisible cover".
std::string_view title_of(Cover kind);

}  // namespace hitlab
