#pragma once

#include "core/walk/check.hpp"
#include "core/walk/walker.hpp"

// A fault is detected many times, from different places. check.cpp merges each group of detections into one finding.

namespace hitlab {

struct Detection {
    FindingKind kind = FindingKind::crack;
    Vec3 point{0};
    double size = 0;
    std::array<ObjectId, 2> objects{no_object, no_object};
    Vec3 seen_from{0};
    /// The exit of a passage, so that detections from its two sides are merged. For other faults it equals `point`.
    Vec3 far_end = point;
    Vec3 through{0};
    bool looks_passable = false;
    /// The convex part at fault in the first object's collider. All detections on one part are one fault.
    std::optional<std::uint32_t> part;
};

/// The inputs that all detectors share.
struct LevelCheckContext {
    const CharacterController& controller;
    const World& surfaces;
    const Reach& reach;

    [[nodiscard]] const PlayerCapsule& player() const { return controller.player(); }
    /// Returns a controller for the same player that collides with the visible meshes instead.
    [[nodiscard]] CharacterController visual_controller() const {
        PlayerCapsule same = player();
        same.layers = all_layers;
        return {surfaces, same};
    }
    [[nodiscard]] std::optional<Hit> collider_along(const Ray& ray) const {
        return raycast(controller.world(), ray, {player().layers, true});
    }
};

using Detections = std::vector<Detection>;

/// `is_at_edge` widens the search to the floor beside the reachable area.
void detect_floor_cracks(const LevelCheckContext& context, const CharacterPose& place, bool is_at_edge,
                         Detections& found);
void detect_wall_cracks(const LevelCheckContext& context, const Reach::Stop& stop, Detections& found);

/// Pushes on from a stop. If two walls then wedge the player, returns that stop, heading between them.
std::optional<Reach::Stop> wedge_beyond(const LevelCheckContext& context, const Reach::Stop& stop);
void detect_narrow_opening(const LevelCheckContext& context, const Reach::Stop& wedge, Detections& found);
void detect_fall(const LevelCheckContext& context, const Reach::Stop& stop, Detections& found);
/// Returns the length of the edge that the spots lie along.
double length_of_edge(const LevelCheckContext& context, std::span<const Vec3> spots);

void detect_ghosts(const LevelCheckContext& context, const CharacterPose& place, Detections& found);
/// Detects invisible walls and snags.
void detect_invisible_colliders(const LevelCheckContext& context, const Reach::Stop& stop, Detections& found);

/// Tests whether a player of another size gets past an obstacle. It walks on from where the real player stopped, and
/// passes once the real player would fit again or it has covered `max_distance`.
struct SizeTrial {
    const CharacterController& controller;
    CharacterPose from;
    Vec3 heading;
    double max_distance;

    struct Outcome {
        bool passed = false;
        MoveResult end;
    };
    [[nodiscard]] Outcome with(const PlayerCapsule& other) const;
    /// Bisects one size between the player's and `easiest`, and returns the value that just passes, if any does.
    [[nodiscard]] std::optional<double> limit_of(double PlayerCapsule::*size, double easiest) const;
};

/// Returns the two most opposed wall contacts, if they wedge the player. The normals at an opening half as wide as the
/// player still differ by 60 degrees.
std::optional<std::pair<CharacterContact, CharacterContact>> opposed_pair(std::span<const CharacterContact> walls);
/// Returns the horizontal unit vector that leads between two walls, or `heading` if they are parallel.
Vec3 direction_between(const std::pair<CharacterContact, CharacterContact>& sides, const Vec3& heading);

}  // namespace hitlab
