#include "core/walk/trial.hpp"

namespace hitlab {

std::optional<std::pair<Bump, Bump>> opposed_pair(std::span<const Bump> walls) {
    std::optional<std::pair<Bump, Bump>> pair;
    double least = std::cos(glm::radians(50.0));
    for (const Bump& a : walls) {
        for (const Bump& b : walls) {
            const double agreement =
                dot(normalize_or(level_part(a.normal), upward), normalize_or(level_part(b.normal), upward));
            if (agreement >= least) continue;
            least = agreement;
            pair = {a, b};
        }
    }
    return pair;
}

Vec3 way_between(const std::pair<Bump, Bump>& sides, const Vec3& heading) {
    const Vec3 out = normalize(level_part(sides.first.normal)) + normalize(level_part(sides.second.normal));
    return length(out) > 1e-6 ? -normalize(out) : heading;
}

SizeTrial::Outcome SizeTrial::with(const PlayerCapsule& other) const {
    const CharacterController stand_in(walker.world(), other);
    const double radius = walker.player().radius;
    Outcome outcome{.end = {stand_in.fall(from.feet, radius)}};
    for (double gone = 0; gone < enough;) {
        outcome.end = stand_in.travel(outcome.end.end, outcome.end.end.feet + heading * (radius / 2), Brink::hover);
        const Vec3& feet = outcome.end.end.feet;
        outcome.trail.push_back(feet);
        const double before = std::exchange(gone, dot(feet - from.feet, heading));
        if (gone - before < 0.01 * radius) return outcome;
        // Raised a little, for the bumps of the floor that the wider one would ride over.
        if (gone > radius / 4 && walker.fits(feet + upward * (radius / 16))) break;
    }
    outcome.passed = true;
    return outcome;
}

std::optional<double> SizeTrial::limit_of(double PlayerCapsule::*size, double easiest) const {
    const auto passes = [&](double value) {
        PlayerCapsule other = walker.player();
        other.*size = value;
        other.step = std::min(other.step, other.height);
        return with(other).passed;
    };
    double fails = walker.player().*size;
    if (fails == easiest || !passes(easiest)) return std::nullopt;
    for (int halving = 0; halving < 14; ++halving) {
        const double middle = (fails + easiest) / 2;
        (passes(middle) ? easiest : fails) = middle;
    }
    return (fails + easiest) / 2;
}

}  // namespace hitlab
