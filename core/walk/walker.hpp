#pragma once

#include "core/query/enclosure.hpp"
#include "core/walk/player.hpp"

// A kinematic character controller. Every move is a capsule cast without back-face culling that stops a skin width
// short of its contact, so the player cannot tunnel. Only planes that the cast really hits deflect it, so it does not
// catch on the internal edges of a flat mesh.

namespace hitlab {

/// A contact between the player and a collider.
struct CharacterContact {
    Vec3 point{0};
    Vec3 normal{0};
    ObjectId object = no_object;
    std::uint32_t part = 0;
};

struct CharacterPose {
    Vec3 feet{0};
    CharacterContact ground;  ///< Its object is no_object while the player is in the air.
    /// The height that steps are measured from: the contact's, or that of the tread behind a bevelled edge.
    double level = 0;

    [[nodiscard]] bool is_grounded() const { return ground.object != no_object; }
};

/// Where a move ended, and the wall contacts there.
struct MoveResult {
    CharacterPose end;
    std::vector<CharacterContact> walls;
    /// True if there was no ground below. `end` is then the last grounded stance.
    bool fell = false;
};

/// What CharacterController::travel does where the ground ends.
enum class LedgeMode : std::uint8_t { fall, hover };

class CharacterController {
public:
    /// `world` must outlive the controller, and `player` must have passed its check().
    CharacterController(const World& world, const PlayerCapsule& player);

    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] const PlayerCapsule& player() const { return player_; }
    /// Returns the controller of the same player at its lowest height.
    [[nodiscard]] CharacterController crouched() const { return {world_, player_.crouched()}; }
    [[nodiscard]] bool is_walkable(const Vec3& normal) const { return normal.y >= min_normal_y_; }
    /// Returns whether there is ground under the middle of the player, which then does not hang on an edge.
    [[nodiscard]] bool has_ground_under(const Vec3& feet) const;
    /// Returns whether the player overlaps nothing with its feet at that point.
    [[nodiscard]] bool fits(const Vec3& feet) const;

    /// Puts the player on the ground at or below `point`. A penetration of less than a step into the ground, or a
    /// radius into a wall, is resolved. Fails inside a wall, or if there is no ground below.
    [[nodiscard]] Result<CharacterPose> drop_at(const Vec3& point, const ObjectNames& names) const;

    /// Walks by a horizontal `move`, sliding along walls and following steps and ramps. At a ledge it ends early, in
    /// the air. The position of the feet after each substep is appended to `trail`.
    [[nodiscard]] MoveResult walk(const CharacterPose& from, const Vec3& move,
                                  std::vector<Vec3>* trail = nullptr) const;
    /// Steers horizontally toward `target` until it arrives or gets no closer. It drops from ledges.
    [[nodiscard]] MoveResult travel(const CharacterPose& from, const Vec3& target, LedgeMode brink = LedgeMode::fall,
                                    std::vector<Vec3>* trail = nullptr) const;
    /// Jumps, and steers toward `target` at `speed` until it is above it. The player must have a jump.
    [[nodiscard]] MoveResult jump(const CharacterPose& from, const Vec3& target, double speed,
                                  std::vector<Vec3>* trail = nullptr) const;
    /// Moves horizontally or upward through the air. It slides along contacts, but not up slopes that are too steep.
    [[nodiscard]] MoveResult move_in_air(const Vec3& feet, const Vec3& move) const;
    /// Falls by at most `distance`, sliding off slopes that are too steep.
    [[nodiscard]] CharacterPose fall(const Vec3& feet, double distance = infinity) const;

private:
    enum class Motion : std::uint8_t { across, down };

    [[nodiscard]] std::optional<Hit> sweep_capsule(Vec3& feet, const Vec3& move) const;
    [[nodiscard]] MoveResult slide(const Vec3& feet, const Vec3& move, Motion motion, double highest = infinity) const;
    [[nodiscard]] bool is_above_a_step(const Hit& hit) const;
    [[nodiscard]] std::optional<CharacterPose> stance_on(const Vec3& feet, const Hit& hit) const;
    [[nodiscard]] CharacterPose without_gain(const CharacterPose& from, CharacterPose to) const;
    [[nodiscard]] bool meets_a_step(const MoveResult& move, double highest) const;
    [[nodiscard]] std::optional<MoveResult> substep(const CharacterPose& from, const Vec3& move) const;
    [[nodiscard]] std::optional<MoveResult> step_up(const CharacterPose& from, const Vec3& move, double to_beat) const;

    const World& world_;
    PlayerCapsule player_;
    QueryShape shape_;
    QueryOptions cast_options_;
    double min_normal_y_;
    double skin_;    ///< The skin width: the gap kept to every collider.
    double bottom_;  ///< A height below every collider.
};

/// Moves a character controller over time: it walks, jumps and falls under gravity.
struct CharacterMotor {
    CharacterPose stance;
    double vertical_speed = 0;
    /// The wall contacts of the last move, if they blocked it.
    std::vector<CharacterContact> blocking_contacts;

    /// `heading` must be horizontal. A unit length gives the player's speed.
    void advance(const CharacterController& controller, const Vec3& heading, bool jumps, double seconds);
    /// Returns whether the player has fallen below the whole level.
    [[nodiscard]] bool has_fallen_out(const CharacterController& controller) const;
};

}  // namespace hitlab
