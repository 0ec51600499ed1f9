#include "core/walk/player.hpp"

namespace hitlab {

PlayerCapsule PlayerCapsule::stock(StockPlayer engine) {
    switch (engine) {
        // A default CapsuleShape3D with the body's safe margin, moved by the editor's template, which jumps at 4.5 m/s.
        case StockPlayer::godot:
            return {
                .radius = 0.501, .height = 2.002, .jump = square(4.5) / (2 * 9.8), .gravity = 9.8, .steps_up = false};
        // A default CharacterController, moved as by the first-person Starter Assets.
        case StockPlayer::unity:
            return {.radius = 0.5, .height = 2, .step = 0.3, .jump = 1.2, .speed = 4, .gravity = 15};
        case StockPlayer::unreal: break;
    }
    // A default Character, which jumps at 4.2 m/s.
    return {.radius = 0.34, .height = 1.76, .step = 0.45, .slope = 44.765, .jump = 0.9, .speed = 6, .gravity = 9.8};
}

Result<> PlayerCapsule::check() const {
    if (!(radius >= 1e-6 && radius <= 1e6))
        return fail("the player's radius must be from 0.000001 to 1000000, and is {}", radius);
    if (!(height <= 1e7)) return fail("the player's height must be at most 10000000, and is {}", height);
    if (!(height >= 2 * radius))
        return fail("the player's height must be at least twice its radius of {}, and is {}", radius, height);
    if (!(step >= 0 && step <= height))
        return fail("the player's step must lie between 0 and its height of {}, and is {}", height, step);
    if (!(slope >= 0 && slope <= steepest))
        return fail("the player's slope must lie between 0 and {} degrees, and is {}", steepest, slope);
    if (crouch != 0 && !(crouch >= 2 * radius && crouch <= height))
        return fail(
            "the player's crouched height must lie between twice its radius of {} and its height of {}, and is {}",
            radius, height, crouch);
    if (!(speed > 0 && speed < infinity && gravity > 0 && gravity < infinity))
        return fail("the player's speed and gravity must be above 0, and are {} and {}", speed, gravity);
    // These limits bound the cells that a jump is looked for in.
    constexpr double max_jump_in_radii = 200, max_range_in_radii = 400;
    if (!(jump >= 0 && jump <= max_jump_in_radii * radius))
        return fail("the player's jump must lie between 0 and {} times its radius of {}, and is {}", max_jump_in_radii,
                    radius, jump);
    if (const double range = speed * seconds_in_the_air(0); range > max_range_in_radii * radius)
        return fail("the player's jump must be at most {} times as long as its radius of {}, and is {:g} long",
                    max_range_in_radii, radius, range);
    return {};
}

double PlayerCapsule::highest_step() const {
    return steps_up ? step : radius * (1 - std::cos(glm::radians(slope)));
}

PlayerCapsule PlayerCapsule::crouched() const {
    PlayerCapsule low = *this;
    if (crouch > 0) low.height = crouch;
    low.step = std::min(step, low.height);
    return low;
}

double PlayerCapsule::seconds_in_the_air(double rise) const {
    return std::sqrt(2 * jump / gravity) + std::sqrt(2 * std::max(jump - rise, 0.0) / gravity);
}

}  // namespace hitlab
