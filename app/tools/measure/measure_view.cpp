#include "app/tools/measure/measure_view.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

using Kind = Measurement::Kind;

constexpr Color path_color = rgb(0x22d3ee);
constexpr Color sweep_color = rgb(0xff6ad5);

const Reading* reading_of(const Readings::Entry& entry) {
    return entry.reading && *entry.reading ? &**entry.reading : nullptr;
}

void draw_plane(Sketch& sketch, const Reading& reading, const Vec3& normal) {
    const Aabb box = Aabb::of(reading.line);
    const Mat3 axes = basis_around(normal) * (0.55 * box.diagonal());
    const Vec3 center = box.center() + normal * dot(reading.line[0] - box.center(), normal);
    const std::array corners{center - axes[0] - axes[1], center + axes[0] - axes[1], center + axes[0] + axes[1],
                             center - axes[0] + axes[1]};
    sketch.polygon(corners, faded(path_color, 0.12), Occlusion::hidden);
}

void draw_angle_arc(Sketch& sketch, const Reading& reading) {
    assert(reading.line.size() >= 3);
    const Vec3& corner = reading.line[1];
    const Vec3 u = normalize(reading.line[0] - corner);
    const Vec3 v = normalize_or(cross(cross(u, reading.line[2] - corner), u), basis_around(u)[0]);
    std::vector<Vec3> arc;
    for (int i = 0; i <= 16; ++i)
        arc.push_back(corner + (u * std::cos(glm::radians(reading.value) * i / 16) +
                                v * std::sin(glm::radians(reading.value) * i / 16)) *
                                   (26 * sketch.view().point_size_at(corner)));
    sketch.path(arc, {white, 1.5, Occlusion::on_top});
}

}  // namespace

void draw_measurement(Sketch& sketch, const Readings::Entry& entry, const LengthUnit& unit, bool is_current) {
    const Measurement& measurement = entry.measurement;
    const Color color = is_current ? path_color : rgb(0x7fb4ff);
    for (const Vec3& point : measurement.points) sketch.dot(point, {color, 7});
    const Reading* reading = reading_of(entry);
    if (!reading) {
        if (!entry.reading) return;
        const std::optional<double> straight = shortcut_of(entry);
        for (std::size_t i = 1; straight && i < measurement.points.size(); ++i)
            sketch.dashes(measurement.points[i - 1], measurement.points[i], {white, 1.5});
        const std::string answer = straight ? "no path, " + format_length(*straight, unit) + " straight" : "no answer";
        return sketch.label(measurement.points.back(), measurement.name + ": " + answer, palette::warning);
    }
    const bool is_on_surface = measurement.kind == Kind::path || measurement.kind == Kind::girth;
    const Occlusion occlusion = is_on_surface ? Occlusion::dimmed : Occlusion::on_top;
    sketch.path(reading->line,
                {faded(palette::ink, 0.7), is_current ? 5.5 : 4, is_on_surface ? Occlusion::hidden : occlusion});
    sketch.path(reading->line, {color, is_current ? 3.0 : 2, occlusion});
    for (const auto& [from, to] : reading->gaps) sketch.line(from, to, {palette::warning, 4});
    if (is_current && measurement.kind == Kind::girth) {
        draw_plane(sketch, *reading, measurement.normal);
        sketch.path(reading->shortcut_line, {white, 1});
    }
    for (std::size_t i = 1; is_current && measurement.kind == Kind::path && i < reading->shortcut_line.size(); ++i)
        sketch.dashes(reading->shortcut_line[i - 1], reading->shortcut_line[i], {white, 1.5});
    if (measurement.kind == Kind::angle) draw_angle_arc(sketch, *reading);
    Vec3 anchor = reading->line[reading->line.size() / 2];
    if (measurement.kind == Kind::girth) anchor = measurement.points[0];
    if (measurement.kind == Kind::ruler) anchor = (reading->line.front() + reading->line.back()) / 2.0;
    sketch.label(anchor, fmt::format("{}  {}", measurement.name, format_reading(measurement, *reading, unit)),
                 is_current ? white : palette::muted);
}

void draw_open_ruler(Sketch& sketch, const Vec3& from, const Vec3& to, const LengthUnit& unit) {
    sketch.dashes(from, to, {white, 2, Occlusion::on_top});
    sketch.label(to, format_length(distance(from, to), unit), white, 18);
}

void draw_sweeps(Sketch& sketch, std::span<const PlaneSweep> sweeps, double progress) {
    for (const PlaneSweep& sweep : sweeps) {
        const auto& shown =
            progress < 1
                ? sweep.attempts[static_cast<std::size_t>(progress * static_cast<double>(sweep.attempts.size()))]
                : sweep.shortest();
        sketch.path(shown.points, {sweep_color, 2});
        for (const Vec3& point : shown.points) sketch.dot(point, {sweep_color, 4});
        const Vec3& from = sweep.shortest().points.front();
        const Vec3& to = sweep.shortest().points.back();
        if (progress >= 1) {
            sketch.label(shown.points[shown.points.size() / 4], "Sweep", sweep_color);
            continue;
        }
        const Vec3 out = shown.direction * (0.7 * distance(from, to));
        sketch.polygon(std::array{from, to, to + out, from + out},
                       faded(shown.points.empty() ? palette::hit : sweep_color, 0.25), Occlusion::dimmed);
    }
}

std::optional<double> shortcut_of(const Readings::Entry& entry) {
    if (const Reading* reading = reading_of(entry)) return reading->shortcut;
    if (!entry.reading || entry.measurement.kind != Kind::path) return std::nullopt;
    return path_length(entry.measurement.points);
}

void describe_reading(const Readings::Entry& entry, const LengthUnit& unit) {
    if (entry.reading && !*entry.reading) {
        if (const std::optional<double> straight = shortcut_of(entry))
            ui::figure("Straight", format_length(*straight, unit));
        return ui::note(entry.reading->error().message, palette::warning);
    }
    const Reading* reading = reading_of(entry);
    if (!reading) return ui::note(entry.is_current ? "Click the next point." : "Measuring…");
    const Kind kind = entry.measurement.kind;
    ui::figure(std::array{"Over the surface", "Round the surface", "Angle", "Thickness",
                          "Distance"}[static_cast<std::size_t>(kind)],
               format_reading(entry.measurement, *reading, unit));
    if (kind == Kind::ruler) {
        const Vec3 span = absolute(reading->line.back() - reading->line.front());
        for (int axis = 0; axis < 3; ++axis)
            ui::figure(fmt::format("Along {}", "XYZ"[axis]), format_length(span[axis], unit));
        return;
    }
    if (reading->shortcut)
        ui::figure(kind == Kind::path ? "Straight" : "Taut tape", format_length(*reading->shortcut, unit));
    ui::figure("Found in", format_seconds(reading->seconds));
    if (reading->follows_border)
        ui::note("The path runs along a border. If that is a hole in the scan, the real distance is shorter.",
                 palette::warning);
    double bridged = 0;
    for (const auto& [from, to] : reading->gaps) bridged += distance(from, to);
    if (bridged > 0)
        ui::note(fmt::format("The measurement bridges {}, {} in total.", counted(reading->gaps.size(), "gap"),
                             format_length(bridged, unit)),
                 palette::warning);
}

void describe_sweeps(const Readings::Entry& entry, const LengthUnit& unit) {
    if (entry.sweeps.empty())
        return ui::note(entry.is_current && entry.reading ? "The sweep finds no curve: a ray misses in every direction."
                                                          : "");
    double total = 0;
    for (const PlaneSweep& sweep : entry.sweeps) total += sweep.shortest().length;
    ui::figure("Sweep", format_length(total, unit));
    const Reading* exact = reading_of(entry);
    if (exact && exact->value > 0)
        ui::figure("Sweep error", fmt::format("{:+.2f}%", 100 * (total / exact->value - 1)),
                   "Relative to the exact path. It is negative where the samples cut corners.");
}

}  // namespace hitlab
