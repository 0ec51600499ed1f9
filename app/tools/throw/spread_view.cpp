#include "app/tools/throw/spread_view.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

constexpr const char* spread_job = "Throwing grenades";

}  // namespace

void SpreadView::clear(Context& context) {
    spread_ = {};
    context.jobs.abandon(spread_job);
}

void SpreadView::panel(Context& context, const World& world, const Arc& arc, const Aiming& aiming) {
    if (ui::button("Throw 1,000", "Mark where each throw ends, and count those that get through an opening.",
                   ui::Emphasis::plain, -1)) {
        goal_.center = aiming.opening() ? arc.flight.end() : aiming.target().value_or(arc.flight.end());
        context.jobs.start(spread_job,
                           [this, world, setup = arc.setup, options = options_,
                            opening = aiming.opening()](Progress& progress) -> Result<Jobs::Finish> {
                               HITLAB_TRY(thrown, throw_many(world, setup, options, opening, &progress));
                               return [this, thrown] { spread_ = thrown; };
                           });
    }
    if (!spread_.ends.empty()) describe();
    const SpreadOptions before = options_;
    ui::number("Aim error", options_.degrees, "°", {0, 45},
               "The standard deviation of the direction, on each of two axes.", 0.02);
    ui::number("Speed error", options_.speed_percent, "%", {0, 100}, "The standard deviation of the speed.", 0.05);
    if (options_ != before) clear(context);
    ui::number("Within", goal_.radius, "m", {0, 1e6},
               "The radius around the target. With no target, or when aiming through an opening, it is "
               "centred where a perfect throw ends.");
}

void SpreadView::describe() const {
    if (spread_.opening) {
        ui::figure("Get through",
                   fmt::format("{} of {}", with_commas(spread_.through()), with_commas(spread_.ends.size())),
                   "The throws that pass through the marked opening. Their end points are green.");
        ui::figure("Without touching", with_commas(spread_.untouched()),
                   "The throws that pass through without any contact.");
    }
    ui::figure("End within " + format_metres(goal_.radius),
               fmt::format("{:.1f}%", 100 * share_within(spread_.ends, goal_)));
}

void SpreadView::draw(Sketch& sketch, const Aiming& aiming) const {
    if (spread_.ends.empty()) return;
    for (std::size_t i = 0; i < spread_.ends.size(); ++i) {
        const Vec3& end = spread_.ends[i];
        const bool is_good =
            spread_.opening ? spread_.passages[i] != Passage::none : distance(end, goal_.center) <= goal_.radius;
        sketch.dot(end, {is_good ? palette::good : palette::hit, 3.5});
    }
    sketch.circle(goal_.center, {0, 1, 0}, goal_.radius, {palette::good, 1.5});
    if (!spread_.opening) return;
    if (!aiming.opening()) draw_opening(sketch, *spread_.opening, palette::accent);
    sketch.label(spread_.opening->center, fmt::format("{} get through", with_commas(spread_.through())), palette::good,
                 30);
}

}  // namespace hitlab
