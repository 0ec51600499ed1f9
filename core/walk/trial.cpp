#include "core/walk/trial.hpp"

namespace hitlab {

std::optional<std::pair<CharacterContact, CharacterContact>> opposed_pair(std::span<const CharacterContact> walls) {
    std::optional<std::pair<CharacterContact, CharacterContact>> pair;
    double min_cosine = std::cos(glm::radians(50.0));
    for (const CharacterContact& a : walls) {
        for (const CharacterContact& b : walls) {
            const double cosine =
                dot(normalize_or(horizontal_part(a.normal), upward), normalize_or(horizontal_part(b.normal), upward));
            if (cosine >= min_cosine) continue;
            min_cosine = cosine;
            pair = {a, b};
        }
    }
    return pair;
}

Vec3 direction_between(const std::pair<CharacterContact, CharacterContact>& sides, const Vec3& heading) {
    const Vec3 out = normalize(horizontal_part(sides.first.normal)) + normalize(horizontal_part(sides.second.normal));
    return length(out) > 1e-6 ? -normalize(out) : heading;
}

SizeTrial::Outcome SizeTrial::with(const PlayerCapsule& other) const {
    const CharacterController trial_controller(controller.world(), other);
    const double radius = controller.player().radius;
    Outcome outcome{.end = {trial_controller.fall(from.feet, radius)}};
    for (double travelled = 0; travelled < max_distance;) {
        outcome.end =
            trial_controller.travel(outcome.end.end, outcome.end.end.feet + heading * (radius / 2), LedgeMode::hover);
        const Vec3& feet = outcome.end.end.feet;
        const double before = std::exchange(travelled, dot(feet - from.feet, heading));
        if (travelled - before < 0.01 * radius) return outcome;
        // The test is raised a little, to clear floor bumps that the wider player would ride over.
        if (travelled > radius / 4 && controller.fits(feet + upward * (radius / 16))) break;
    }
    outcome.passed = true;
    return outcome;
}

std::optional<double> SizeTrial::limit_of(double PlayerCapsule::*size, double easiest) const {
    const auto passes = [&](double value) {
        PlayerCapsule other = controller.player();
        other.*size = value;
        other.step = std::min(other.step, other.height);
        other.steps_up |= size == &PlayerCapsule::step;
        return with(other).passed;
    };
    double fails = controller.player().*size;
    if (fails == easiest || !passes(easiest)) return std::nullopt;
    for (int halving = 0; halving < 14; ++halving) {
        const double middle = (fails + easiest) / 2;
        (passes(middle) ? easiest : fails) = middle;
    }
    return (fails + easiest) / 2;
}

}  // namespace hitlab
