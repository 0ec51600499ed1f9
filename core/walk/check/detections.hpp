#pragma once

#include "core/walk/check.hpp"

// A fault is detected many times, from different places. Each group of detections is then judged: one of them is
// proved by a witness, and the group becomes a finding.

namespace hitlab {

struct Detection {
    FindingKind kind = FindingKind::crack;
    Severity severity = Severity::warning;
    Vec3 point{0};
    double size = 0;
    std::array<ObjectId, 2> objects{no_object, no_object};
    /// The feet of the place from which it was detected.
    Vec3 seen_from{0};
    /// The exit of a passage, so that detections from its two sides are merged. For other faults it equals `point`.
    Vec3 far_end = point;

    /// The witness is this ray, if it has a length. Or else the player walks to `stand`, and then steers toward
    /// `toward`, with a jump if that has a speed.
    Ray ray{Vec3(0), Vec3(0), 0};
    Vec3 stand = seen_from, toward{0};
    double jump_speed = 0;

    /// For a crack: the direction of its width, whether the visible meshes have it too, and whether it runs through a
    /// floor or up a wall, as it would between two tiles. A ghost is seen if the player meets its front.
    Vec3 across{0};
    bool is_seen = false, is_a_seam = false;
    /// The convex part or the triangle at fault in the first object's collider. All detections on it are one fault.
    std::optional<std::uint32_t> part;
    std::uint32_t triangle = no_triangle;
    /// Ghosts are one fault only if they are copies of one mesh, so that grass does not swallow a wall.
    const void* mesh = nullptr;
};
using Detections = std::vector<Detection>;

/// The inputs that all detectors share.
struct LevelCheckContext {
    const CharacterController& jumper;
    const World& surfaces;
    const Reach& reach;
    /// The player at its lowest.
    CharacterController walker = jumper.crouched();

    [[nodiscard]] const PlayerCapsule& player() const { return walker.player(); }
    [[nodiscard]] const World& colliders() const { return walker.world(); }
    /// Returns a controller for the same player that collides with the visible meshes instead.
    [[nodiscard]] CharacterController visual_controller() const {
        PlayerCapsule same = player();
        same.layers = all_layers;
        return {surfaces, same};
    }
    [[nodiscard]] std::optional<Hit> collider_along(const Ray& ray) const {
        return raycast(colliders(), ray, {player().layers, true, StartInside::report});
    }
    [[nodiscard]] bool is_clear(const Vec3& from, const Vec3& to) const {
        return !any_hit(colliders(), Ray::between(from, to), 0, {player().layers, true, StartInside::report});
    }
    [[nodiscard]] const Vec3& feet_at(std::uint32_t place) const { return reach.places()[place].stance.feet; }
};

/// Detects the cracks that begin in a box, and the holes that the player only just falls through.
void detect_cracks(const LevelCheckContext& context, const Aabb& box, Detections& found);

void detect_flipped_floor(const LevelCheckContext& context, const CharacterPose& place, Detections& found);
void detect_flipped_wall(const LevelCheckContext& context, const Reach::Stop& stop, Detections& found);
/// Returns the triangles that were detected, with those that continue them.
std::vector<Corners> flipped_faces(const LevelCheckContext& context, const Detections& group);

/// Pushes on from a stop. If two walls then wedge the player, returns that stop, heading between them.
std::optional<Reach::Stop> wedge_beyond(const LevelCheckContext& context, const Reach::Stop& stop);
void detect_narrow_opening(const LevelCheckContext& context, const Reach::Stop& wedge, Detections& found);
/// Returns whether an opening leads somewhere to which the player has no short way.
bool is_worth_passing(const LevelCheckContext& context, const Detection& opening);
/// Sets the finding's width, point and parts, for a player that is wedged at `stance`. Returns false if it is no
/// opening.
bool measure_opening(const LevelCheckContext& context, const Detection& opening, const CharacterPose& stance,
                     LevelFinding& finding);

void detect_fall(const LevelCheckContext& context, const Reach::Stop& stop, Detections& found);
/// Detects a wall that the player jumps over, into nothing.
void detect_fall_over(const LevelCheckContext& context, const Reach::Stop& stop, Detections& found);
/// Returns the length of the edge that the spots lie along.
double length_of_edge(const LevelCheckContext& context, std::span<const Vec3> spots);

/// Returns a group for each trap. The reach must have its returns.
std::vector<Detections> detect_traps(const LevelCheckContext& context);

void detect_ghosts(const LevelCheckContext& context, const CharacterPose& place, Detections& found);
/// Detects invisible walls and snags.
void detect_invisible_colliders(const LevelCheckContext& context, const Reach::Stop& stop, Detections& found);

/// Groups the detections that belong to one fault.
std::vector<Detections> group_detections(std::vector<const Detection*> detections, const PlayerCapsule& player);

/// A finding whose way from the start is still missing, and the place where that must end.
struct Judgement {
    LevelFinding finding;
    std::uint32_t place = 0;
};
/// Returns nothing if no detection of the group can be proved, or if the fault has no consequence.
std::optional<Judgement> judge(const LevelCheckContext& context, Detections group);

}  // namespace hitlab
