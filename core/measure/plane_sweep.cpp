#include "core/measure/plane_sweep.hpp"

namespace hitlab {

Result<PlaneSweep> plane_sweep(const Surface& surface, const Vec3& from, const Vec3& to, const SweepOptions& options) {
    if (options.samples < 3 || options.samples > 2000)
        return fail("a sweep needs from 3 to 2,000 samples, and has {}", options.samples);
    if (!(options.degrees >= 0.1 && options.degrees <= 360))
        return fail("a sweep's step must be from 0.1 to 360 degrees, and is {}", options.degrees);
    if (from == to) return PlaneSweep{{{Vec3(0), {from, to}, 0}}};

    const Vec3 chord = normalize(to - from);
    // The first direction is the one nearest to straight up, or along X for a vertical chord.
    const Vec3 side = normalize(cross(chord, std::abs(chord.y) > 0.999999 ? Vec3(1, 0, 0) : Vec3(0, 1, 0)));
    const bool sees_spares =
        surface.is_spare(surface.snap(from).triangle) || surface.is_spare(surface.snap(to).triangle);
    PlaneSweep sweep;
    for (int step = 0; step * options.degrees < 360; ++step) {
        const double angle = glm::radians(step * options.degrees);
        PlaneSweep::Attempt attempt{cross(side, chord) * std::cos(angle) + side * std::sin(angle), {from}};
        for (int i = 1; i + 1 < options.samples && !attempt.points.empty(); ++i) {
            const Vec3 outside =
                mix(from, to, i / (options.samples - 1.0)) + attempt.direction * (1.01 * surface.size());
            const std::optional<Hit> hit = surface.cast({outside, -attempt.direction}, sees_spares);
            hit ? attempt.points.push_back(hit->point) : attempt.points.clear();
        }
        if (!attempt.points.empty()) {
            attempt.points.push_back(to);
            attempt.length = path_length(attempt.points);
        }
        if (step > 0 && attempt.length < sweep.shortest().length) sweep.best = step;
        sweep.attempts.push_back(std::move(attempt));
    }
    if (sweep.shortest().points.empty())
        return fail("No path over the surface: in every direction of the sweep, a ray misses it");
    return sweep;
}

}  // namespace hitlab
