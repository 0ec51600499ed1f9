#pragma once

#include <functional>

#include "core/geometry/upright.hpp"
#include "core/walk/player.hpp"

// A character controller. Every move is a capsule cast that sees both sides of a triangle and stops a hair short of
// its contact, so the player passes through nothing. Only the planes that it really meets steer it, which is why the
// inner edges of a flat mesh, that it never meets, cannot catch it.

namespace hitlab {

/// Where the player touches a collider.
struct Bump {
    Vec3 point{0};
    Vec3 normal{0};
    ObjectId object = no_object;
    std::uint32_t part = 0;
};

struct Stance {
    Vec3 feet{0};
    Bump ground;  ///< Of no object in the air.
    /// The height from which steps are counted: that of the contact, or of the tread behind it if that is bevelled.
    double level = 0;

    [[nodiscard]] bool is_grounded() const { return ground.object != no_object; }
};

/// The end of a move, and what was in its way there.
struct MoveResult {
    Stance end;
    std::vector<Bump> walls;
    /// It found nothing below. `end` is then the last place where it stood.
    bool fell = false;
};

/// What CharacterController::travel does where the ground ends.
enum class Brink : std::uint8_t { fall, hover };

using ObjectNames = std::function<std::string(ObjectId)>;

class CharacterController {
public:
    /// `world` must outlive it, and `player` have passed its check.
    CharacterController(const World& world, const PlayerCapsule& player);

    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] const PlayerCapsule& player() const { return player_; }
    [[nodiscard]] bool is_walkable(const Vec3& normal) const { return normal.y >= min_normal_y_; }
    /// Whether the player, with its feet there, overlaps nothing.
    [[nodiscard]] bool fits(const Vec3& feet) const;

    /// Puts the player on the ground at or below `point`. One that is sunk in less than a step, or less than its radius
    /// into a wall, is moved out. Fails inside a wall and over nothing.
    [[nodiscard]] Result<Stance> drop_at(const Vec3& point, const ObjectNames& names) const;

    /// Walks by a level `move`: along walls, and up and down steps and ramps. It ends early, in the air, at a ledge.
    /// `trail` gets the places where the feet came to rest.
    [[nodiscard]] MoveResult walk(const Stance& from, const Vec3& move, std::vector<Vec3>* trail = nullptr) const;
    /// Steers toward a place, seen from above, until it is there or gets no nearer. It drops from ledges.
    [[nodiscard]] MoveResult travel(const Stance& from, const Vec3& target, Brink brink = Brink::fall,
                                    std::vector<Vec3>* trail = nullptr) const;
    /// Moves through the air, level or upward. It slides along what it meets, but up nothing that is too steep.
    [[nodiscard]] MoveResult glide(const Vec3& feet, const Vec3& move) const;
    /// Falls by at most `distance`, and slides off what is too steep.
    [[nodiscard]] Stance fall(const Vec3& feet, double distance = infinity) const;

private:
    enum class Motion : std::uint8_t { across, down };

    [[nodiscard]] std::optional<Hit> advance(Vec3& feet, const Vec3& move) const;
    [[nodiscard]] MoveResult slide(const Vec3& feet, const Vec3& move, Motion motion) const;
    [[nodiscard]] std::optional<Stance> stance_on(const Vec3& feet, const Hit& hit) const;
    [[nodiscard]] MoveResult pace(const Stance& from, const Vec3& move) const;
    [[nodiscard]] std::optional<MoveResult> step_up(const Stance& from, const Vec3& move, double to_beat) const;
    [[nodiscard]] ObjectId mesh_around(const Vec3& point) const;

    const World& world_;
    PlayerCapsule player_;
    QueryShape shape_;
    QueryOptions solid_;
    double min_normal_y_;
    double skin_;    ///< The gap that it keeps.
    double bottom_;  ///< Below every collider.
};

}  // namespace hitlab
