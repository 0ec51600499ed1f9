#include "core/walk/pawn.hpp"

#include <cassert>

namespace hitlab {

void CharacterMotor::advance(const CharacterController& controller, const Vec3& heading, bool jumps, double seconds) {
    assert(heading.y == 0 && seconds >= 0);
    const double height = controller.player().height;
    // Games use more than real gravity. Scaling it by the height makes players of every size feel alike.
    const double gravity = 10 * height;
    if (jumps && stance.is_grounded()) {
        vertical_speed = std::sqrt(2 * gravity * jump_height * height);
        stance.ground = {};
    }

    const Vec3 move = heading * (walking_speed * height * seconds);
    const MoveResult result =
        stance.is_grounded() ? controller.walk(stance, move) : controller.move_in_air(stance.feet, move);
    const bool is_blocked = dot(result.end.feet - stance.feet, move) < 0.2 * length_squared(move);
    if (move != Vec3(0)) blocking_contacts = is_blocked ? result.walls : std::vector<CharacterContact>();
    stance = result.end;

    if (!stance.is_grounded()) {
        const double climb = (vertical_speed - gravity * seconds / 2) * seconds;
        vertical_speed -= gravity * seconds;
        const double before = stance.feet.y;
        stance =
            climb > 0 ? controller.move_in_air(stance.feet, upward * climb).end : controller.fall(stance.feet, -climb);
        if (climb > 0 && stance.feet.y - before < climb / 2) vertical_speed = std::min(vertical_speed, 0.0);
    }
    if (stance.is_grounded()) vertical_speed = 0;
}

bool CharacterMotor::has_fallen_out(const CharacterController& controller) const {
    return !(stance.feet.y > controller.world().bounds().min.y - 4 * controller.player().height);
}

}  // namespace hitlab
