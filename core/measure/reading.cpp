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

}  // namespace hitlab
