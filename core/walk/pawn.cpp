#include "core/walk/pawn.hpp"

namespace hitlab {

void Pawn::advance(const CharacterController& walker, const Vec3& heading, bool jumps, double seconds) {
    const double height = walker.player().height;
    // Games fall faster than the world does. Going by the height makes a mouse and a giant feel alike.
    const double gravity = 10 * height;
    if (jumps && stance.is_grounded()) {
        rise = std::sqrt(2 * gravity * jump_height * height);
        stance.ground = {};
    }

    const Vec3 move = heading * (walking_speed * height * seconds);
    const MoveResult stride = stance.is_grounded() ? walker.walk(stance, move) : walker.glide(stance.feet, move);
    const bool is_held_up = dot(stride.end.feet - stance.feet, move) < 0.2 * length_squared(move);
    if (move != Vec3(0)) stopped_by = is_held_up ? stride.walls : std::vector<Bump>();
    stance = stride.end;

    if (!stance.is_grounded()) {
        const double climb = (rise - gravity * seconds / 2) * seconds;
        rise -= gravity * seconds;
        const double before = stance.feet.y;
        stance = climb > 0 ? walker.glide(stance.feet, upward * climb).end : walker.fall(stance.feet, -climb);
        if (climb > 0 && stance.feet.y - before < climb / 2) rise = std::min(rise, 0.0);
    }
    if (stance.is_grounded()) rise = 0;
}

bool Pawn::is_lost(const CharacterController& walker) const {
    return !(stance.feet.y > walker.world().bounds().min.y - 4 * walker.player().height);
}

}  // namespace hitlab
