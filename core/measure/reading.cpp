#include "core/measure/reading.hpp"

#include "core/base/timing.hpp"
#include "core/measure/girth.hpp"

namespace hitlab {
namespace {

Result<Reading> read_path(const Surface& surface, std::span<const SurfacePoint> stops, Progress* progress) {
    Reading reading{.line = {stops[0].position}, .shortcut_line = {stops[0].position}};
    for (std::size_t i = 1; i < stops.size(); ++i) {
        HITLAB_TRY(leg, shortest_path(surface, stops[i - 1], stops[i], progress));
        reading.value += leg.length;
        reading.follows_border |= leg.follows_border;
        reading.line.insert(reading.line.end(), leg.points.begin() + 1, leg.points.end());
        reading.shortcut_line.push_back(stops[i].position);
    }
    reading.shortcut = path_length(reading.shortcut_line);
    return reading;
}

Result<Reading> read_kind(const Surface& surface, const Measurement& measurement, Progress* progress) {
    if (measurement.kind == Measurement::Kind::ruler) return straight_reading(measurement.points);
    std::vector<SurfacePoint> stops;
    for (const Vec3& point : measurement.points) stops.push_back(surface.snap(point));
    if (measurement.kind == Measurement::Kind::path) return read_path(surface, stops, progress);
    if (measurement.kind == Measurement::Kind::girth) {
        HITLAB_TRY(loop, girth(surface, measurement.points[0], measurement.normal));
        return Reading{loop.length, loop.tape, loop.path, loop.tape_path, loop.gaps};
    }
    if (measurement.kind == Measurement::Kind::thickness) {
        HITLAB_TRY(segment, thickness(surface, stops[0], measurement.normal));
        return Reading{distance(segment.first, segment.second), {}, {segment.first, segment.second}};
    }
    const Vec3 u = stops[0].position - stops[1].position;
    const Vec3 v = stops[2].position - stops[1].position;
    if (u == Vec3(0) || v == Vec3(0)) return fail("an angle needs three different points");
    return Reading{glm::degrees(std::atan2(length(cross(u, v)), dot(u, v))),
                   {},
                   {stops[0].position, stops[1].position, stops[2].position}};
}

}  // namespace

Reading straight_reading(std::span<const Vec3> points) {
    return {path_length(points), {}, {points.begin(), points.end()}};
}

Result<Reading> take_reading(const Surface& surface, const Measurement& measurement, Progress* progress) {
    if (measurement.points.size() < measurement.points_needed())
        return fail("it needs {} points", measurement.points_needed());
    if (!std::ranges::all_of(measurement.points, is_finite)) return fail("a point is not a finite number");
    const Stopwatch clock;
    Result<Reading> reading = read_kind(surface, measurement, progress);
    if (reading) reading->seconds = clock.seconds();
    return reading;
}

Result<std::vector<PlaneSweep>> sweep_legs(const Surface& surface, const Measurement& path,
                                           const SweepOptions& options) {
    std::vector<PlaneSweep> legs;
    for (std::size_t i = 1; i < path.points.size(); ++i) {
        HITLAB_TRY(leg, plane_sweep(surface, surface.snap(path.points[i - 1]).position,
                                    surface.snap(path.points[i]).position, options));
        legs.push_back(std::move(leg));
    }
    return legs;
}

std::string format_length(double metres, const LengthUnit& unit) {
    return fmt::format("{:.{}f} {}", metres / unit.metres, unit.decimals, unit.name);
}

std::string format_reading(const Measurement& measurement, const Reading& reading, const LengthUnit& unit) {
    return measurement.kind == Measurement::Kind::angle ? fmt::format("{:.1f}°", reading.value)
                                                        : format_length(reading.value, unit);
}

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
