#include "app/tools/throw/aiming.hpp"

#include "app/tools/throw/throw_panel.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// An opening that fills more than about half the view is being looked through, not aimed at.
constexpr double widest_hovered_slope = 0.5;

}  // namespace

void draw_opening(Sketch& sketch, const Opening& opening, Color color) {
    // The rim is drawn on the wall's near face, so that the wall does not hide it.
    const double side = std::copysign(opening.depth / 2, dot(sketch.view().eye() - opening.center, opening.normal));
    const Vec3 shift = opening.normal * side;
    for (std::size_t i = 0; i < opening.rim.size(); ++i) {
        const Vec3 a = opening.rim[i] + shift;
        const Vec3 b = opening.rim[(i + 1) % opening.rim.size()] + shift;
        sketch.polygon(std::array{opening.center + shift, a, b}, faded(color, 0.18), Occlusion::dimmed);
        sketch.line(a, b, {color, 2.5});
    }
}

void Aiming::hover(const Context& context, const ThrowOptions& options, bool is_free) {
    const Pointer& pointer = context.pointer;
    if (!is_free || !pointer.over || pointer.shift) {
        hovered_.reset();
        hovered_for_.reset();
        return;
    }
    const std::pair subject(pointer.ray, context.document.revision());
    if (std::exchange(hovered_for_, subject) == subject) return;
    // The search uses the visible meshes, so that a collider that closes the opening is reported as blocking it.
    hovered_ =
        opening_along(context.stage().surfaces(), pointer.ray, {all_layers, 2 * options.radius, widest_hovered_slope});
}

bool Aiming::click(const Context& context, const World& world, double radius) {
    std::optional<Hit> hit = context.surface_under_pointer();
    if (!hit) hit = raycast(world, context.pointer.ray, {all_layers, true});
    if (!hit && !hovered_) return false;
    opening_ = hovered_;
    // On a surface, the target is the centre of a grenade that touches the clicked point.
    target_ = opening_ ? opening_->center : hit->point + hit->normal * radius;
    return true;
}

void Aiming::move_to(const Vec3& point) {
    target_ = point;
    if (opening_ &&
        (!opening_->surrounds(point) || std::abs(dot(point - opening_->center, opening_->normal)) > opening_->width))
        opening_.reset();
}

void Aiming::clear() {
    target_.reset();
    opening_.reset();
    aim_ = {};
}

Aim Aiming::arcs_to_target(const World& world, const ThrowSetup& setup) const {
    if (!target_) return {};
    return aim(world, setup.from, *target_, setup.speed, setup.options, setup.carried).value_or(Aim{});
}

ThrowSetup Aiming::aimed(const World& world, ThrowSetup setup) const {
    const std::vector<AimSolution> solutions = arcs_to_target(world, setup).solutions;
    if (solutions.empty()) return setup;
    const AimSolution& chosen = high_arc_ ? solutions.back() : solutions.front();
    setup.direction = normalize_or(chosen.velocity - setup.carried, setup.direction);
    return setup;
}

void Aiming::solve(const World& world, const ThrowSetup& setup) {
    aim_ = arcs_to_target(world, setup);
}

std::string Aiming::verdict(const Scene& scene, std::size_t index) const {
    assert(index < aim_.solutions.size());
    const AimSolution& solution = aim_.solutions[index];
    return fmt::format("{}: {}", index == 0 ? "Low arc" : "High arc",
                       solution.clear() ? "clear" : "blocked by " + touched_name(scene, solution.blocked_by));
}

bool Aiming::panel(const Context& context, ThrowSetup& setup) {
    if (!target_) return false;
    ui::heading(opening_ ? fmt::format("Aim through an opening {} wide", format_metres(opening_->width)) : "Aim");
    Vec3 point = *target_;
    bool changed = ui::vector("Target, m", point, 0.02,
                              "The grenade's centre passes through this point, which may be in the air.");
    if (changed) move_to(point);
    for (std::size_t i = 0; i < aim_.solutions.size(); ++i) {
        ui::swatch(aim_.solutions[i].clear() ? palette::good : palette::hit);
        if (!ui::selectable(verdict(context.scene(), i), high_arc_ == (i == 1))) continue;
        high_arc_ = i == 1;
        changed = true;
    }
    if (aim_.solutions.empty()) ui::note(fmt::format("Out of range at {:.3g} m/s.", setup.speed), palette::warning);
    if (aim_.min_speed == infinity) return changed;
    ui::figure("Min speed", fmt::format("{:.3f} m/s", aim_.min_speed),
               "The slowest throw that reaches the target, if nothing is in the way.");
    if (aim_.solutions.empty() &&
        ui::button("Throw hard enough", "5% above the minimum speed.", ui::Emphasis::plain, -1))
        setup.speed = 1.05 * aim_.min_speed;
    return changed;
}

void Aiming::draw(const Scene& scene, Sketch& sketch) const {
    const bool hovers_target = hovered_ && opening_ && distance(hovered_->center, opening_->center) < opening_->width;
    if (hovered_ && !hovers_target) {
        draw_opening(sketch, *hovered_, white);
        sketch.label(hovered_->center, "Click to aim through");
    }
    if (!target_) return;
    if (opening_) draw_opening(sketch, *opening_, palette::accent);
    for (std::size_t i = 0; i < aim_.solutions.size(); ++i) {
        const Flight& flight = aim_.solutions[i].flight;
        const Color color = aim_.solutions[i].clear() ? palette::good : rgb(0xff7b7d);
        if (high_arc_ != (i == 1)) sketch.path(flight.points, {color, 1.5});
        sketch.label(flight.at(flight.duration() * (i == 0 ? 0.6 : 0.08)), verdict(scene, i), color);
    }
    if (aim_.solutions.empty()) sketch.label(*target_, "Out of range", palette::warning);
    sketch.cross_mark(*target_, aim_.solutions.empty() ? palette::warning : white, 11);
}

}  // namespace hitlab
