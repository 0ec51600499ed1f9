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
    const double side = std::copysign(opening.depth / 2, dot(sketch.view().to_eye(opening.center), opening.normal));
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
    // A room without a roof is no hoop.
    if (hovered_ && std::abs(hovered_->normal.y) > 0.7 && hovered_->width > context.document.notes().walk.player.height)
        hovered_.reset();
}

bool Aiming::click(const Context& context, const World& world, const ThrowOptions& options) {
    std::optional<Hit> hit = context.surface_under_pointer();
    if (!hit) hit = raycast(world, context.pointer.ray, {all_layers, true});
    if (!hit && !hovered_) return false;
    opening_ = hovered_;
    // On a surface, the target is the centre of a grenade that touches the clicked point.
    target_ = opening_ ? opening_->center : hit->point + hit->normal * options.radius;
    // A grenade can come to rest on a slope of up to about 30 degrees.
    is_on_floor_ = !opening_ && dot(hit->normal, normalize_or(-options.gravity, Vec3(0))) > 0.85;
    chosen_ = is_on_floor_ ? ArcKind::landing : chosen_ == ArcKind::landing ? ArcKind::low : chosen_;
    return true;
}

void Aiming::move_to(const Vec3& point) {
    is_on_floor_ = is_on_floor_ && target_ && target_->y == point.y;
    target_ = point;
    if (opening_ &&
        (!opening_->surrounds(point) || std::abs(dot(point - opening_->center, opening_->normal)) > opening_->width))
        opening_.reset();
}

void Aiming::clear() {
    target_.reset();
    opening_.reset();
    aim_ = {};
    landings_.want_none();
}

void Aiming::reset(Context& context) {
    clear();
    hovered_.reset();
    chosen_ = ArcKind::low;
    landings_.reset(context);
}

std::optional<Sphere> Aiming::goal(const ThrowSetup& setup) const {
    if (!target_ || !is_on_floor_ || setup.options.bounces == 0) return std::nullopt;
    return Sphere{*target_, within};
}

std::optional<ThrowSetup> Aiming::found(Context& context, const World& world, bool has_ground, ThrowSetup setup) {
    setup.goal = goal(setup);
    landings_.keep_up_to_date(context, world, has_ground, setup, errors);
    return landings_.take_wanted();
}

Aim Aiming::arcs_to_target(const World& world, const ThrowSetup& setup) const {
    if (!target_) return {};
    return aim(world, setup.from, *target_, setup.speed, setup.options, setup.carried).value_or(Aim{});
}

ThrowSetup Aiming::aimed(const World& world, ThrowSetup setup) {
    if (!target_) return setup;
    setup.goal = chosen_ == ArcKind::landing ? goal(setup) : std::nullopt;
    setup.goal ? landings_.want_best() : landings_.want_none();
    // Until the search is done, the throw points at the target.
    const std::vector<AimSolution> solutions = arcs_to_target(world, setup).solutions;
    if (solutions.empty()) return setup;
    const AimSolution& chosen = chosen_ == ArcKind::high ? solutions.back() : solutions.front();
    setup.direction = normalize_or(chosen.velocity - setup.carried, setup.direction);
    return setup;
}

void Aiming::solve(const World& world, const ThrowSetup& setup) {
    aim_ = arcs_to_target(world, setup);
    if (!goal(setup) && chosen_ == ArcKind::landing) chosen_ = ArcKind::low;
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
    if (landings_.summary(setup, is_by_end())) chosen_ = ArcKind::landing;
    const auto offer = [&](ArcKind kind, const std::string& verdict, bool is_good, std::string_view tip) {
        ui::swatch(is_good ? palette::good : palette::hit);
        const bool pressed = ui::selectable(verdict, chosen_ == kind);
        ui::tooltip(tip);
        if (pressed) chosen_ = kind;
        changed |= pressed;
    };
    for (std::size_t i = 0; i < aim_.solutions.size(); ++i)
        offer(static_cast<ArcKind>(i), verdict(context.scene(), i), aim_.solutions[i].clear(),
              "A throw that reaches the target before it bounces.");
    if (aim_.solutions.empty() && chosen_ != ArcKind::landing)
        ui::note(fmt::format("Out of range at {:.3g} m/s.", setup.speed), palette::warning);
    if (aim_.min_speed == infinity) return changed;
    ui::figure("Min speed", fmt::format("{:.3f} m/s", aim_.min_speed),
               "The slowest throw that reaches the target, if nothing is in the way.");
    if (aim_.solutions.empty() && landings_.offers().empty() &&
        ui::button("Throw hard enough", "5% above the minimum speed.", ui::Emphasis::plain, -1))
        setup.speed = 1.05 * aim_.min_speed;
    return changed;
}

void Aiming::draw(const Scene& scene, Sketch& sketch, const ThrowSetup& current, double ribbon_width) const {
    const bool hovers_target = hovered_ && opening_ && distance(hovered_->center, opening_->center) < opening_->width;
    if (hovered_ && !hovers_target) {
        draw_opening(sketch, *hovered_, white);
        sketch.label(hovered_->center, "Click to aim through");
    }
    if (!target_) return;
    if (opening_) draw_opening(sketch, *opening_, palette::accent);
    if (is_by_end()) {
        landings_.draw(sketch, current, ribbon_width);
        sketch.circle(*target_, upward, within, {white, 2});
    }
    for (std::size_t i = 0; i < aim_.solutions.size() && !is_by_end(); ++i) {
        const Flight& flight = aim_.solutions[i].flight;
        const Color color = aim_.solutions[i].clear() ? palette::good : rgb(0xff7b7d);
        if (chosen_ != static_cast<ArcKind>(i)) sketch.path(flight.points, {color, 1.5});
        sketch.label_path(flight.points, verdict(scene, i), color);
    }
    const bool is_out_of_range = aim_.solutions.empty() && !is_by_end();
    if (is_out_of_range) sketch.label(*target_, "Out of range", palette::warning);
    sketch.cross_mark(*target_, is_out_of_range ? palette::warning : white, 11);
}

}  // namespace hitlab
