#include "app/tools/throw/landing_view.hpp"

#include "app/tools/throw/throw_panel.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

constexpr const char* landing_job = "Trying throws";

bool is_thrown(const Landing& landing, const ThrowSetup& current) {
    return landing.setup.from == current.from && landing.setup.direction == current.direction;
}

std::string manner_of(const Landing& landing, bool is_from_anywhere) {
    const Vec3 offset = landing.flight.end() - landing.setup.from;
    if (is_from_anywhere) return fmt::format("from {:.0f} m", length(offset));
    const auto bounces = std::ranges::count(landing.flight.contacts, Contact::Kind::bounce, &Contact::kind);
    const double pitch = glm::degrees(std::asin(std::clamp(landing.setup.direction.y, -1.0, 1.0)));
    return fmt::format("{:.0f}° {}, {}", std::abs(pitch), pitch < 0 ? "down" : "up", counted(bounces, "bounce"));
}

/// The colours of the throws that are offered. That of the current arc is not among them.
Color landing_color(std::size_t index) {
    return std::array{palette::good, rgb(0x4fd1cf), rgb(0x5aa9f5), rgb(0xb48df2), rgb(0xf08fd0)}[index % 5];
}

}  // namespace

std::string landing_verdict(const Landing& landing) {
    return landing.arrives() ? fmt::format("{:.0f}% end there", 100 * landing.share)
                             : "Misses by " + format_metres(landing.miss);
}

void LandingView::reset(Context& context) {
    floor_.reset(context);
    context.jobs.abandon(landing_job);
    *this = {};
}

void LandingView::keep_up_to_date(Context& context, const World& world, bool has_ground, const ThrowSetup& setup,
                                  const SpreadOptions& errors) {
    has_goal_ = setup.goal.has_value();
    if (has_goal_ && is_anywhere_) floor_.keep_up_to_date(context, std::nullopt);
    const PlayerFloorPtr floor = is_anywhere_ ? floor_.current() : nullptr;
    // What the search finds is no part of the question.
    ThrowSetup asked = setup;
    asked.direction = upward;
    if (is_anywhere_) asked.from = Vec3(0);
    std::optional<Question> question;
    if (has_goal_ && (floor || !is_anywhere_))
        question = {context.document.object_changes(), has_ground, asked, errors, floor};
    if (!question) so_far_ = {};
    answer_.ask(context.jobs, landing_job, question, !ImGui::IsAnyMouseDown(), [&] {
        so_far_ = {};
        return [world, asked, errors, floor, scene = context.scene(), so_far = so_far_](Progress& progress) -> Result<Answer> {
            const ObjectNames names = [&](ObjectId id) { return touched_name(scene, id); };
            const auto answer_of = [&](const ops::ThrowMap& map) {
                const auto color_of = [&](std::uint32_t spot) {
                    return map.shares[spot] > 0 ? ShareBands().color_of(map.shares[spot]) : Color(0);
                };
                return Answer{map.landings, floor ? floor->sheet.tinted(color_of) : nullptr};
            };
            const Result<ops::ThrowMap> map =
                floor ? ops::land_from_anywhere(world, floor->room, asked, errors, names, &progress,
                                                [&](const ops::ThrowMap& part) { so_far.set(answer_of(part)); })
                      : land_at(world, asked, errors, names, &progress).map([](const Landings& found) { return ops::ThrowMap{{}, found}; });
            if (!map) return Answer{.fault = "No throw: " + map.error().message};
            Answer answer = answer_of(*map);
            if (map->landings.found.empty()) answer.fault = describe_miss(map->landings, names);
            return answer;
        };
    });
}

std::shared_ptr<const LandingView::Answer> LandingView::shown() const {
    return !has_goal_ ? nullptr : answer_.current() ? answer_.current() : so_far_.get();
}

std::optional<ThrowSetup> LandingView::take_wanted() {
    if (!wanted_ || !has_goal_ || !answer_.current()) return std::nullopt;
    const std::size_t index = *wanted_;
    wanted_.reset();
    const Landings& landings = answer_.current()->landings;
    if (index < landings.found.size()) return landings.found[index].setup;
    return landings.nearest ? std::optional(landings.nearest->setup) : std::nullopt;
}

bool LandingView::panel(const Context& context, const ThrowSetup& current) {
    if (!has_goal_) return false;
    bool is_picked = false;
    if (is_a_level(context)) {
        ui::row_label("Throw from");
        is_picked = ui::choice(is_anywhere_, {{"Here", "Throw from the launcher."},
                                              {"Anywhere", "Throw from wherever the Walk tool's player can get to."}});
        if (is_picked) want_best();
    }
    if (is_anywhere_ && !floor_.doubt().empty()) ui::note(floor_.doubt(), palette::warning);
    const std::shared_ptr<const Answer> answer = shown();
    if (!answer) {
        if (!is_anywhere_ || floor_.doubt().empty()) ui::note("Trying throws…");
        return is_picked;
    }
    if (answer->tint) ShareBands().legend("The share of throws that end there:");
    for (std::size_t i = 0; i < answer->landings.found.size(); ++i) {
        const Landing& landing = answer->landings.found[i];
        ImGui::PushID(static_cast<int>(i));
        ui::swatch(is_thrown(landing, current) ? arc_color(0) : landing_color(i));
        if (ui::selectable(fmt::format("{}: {}", landing_verdict(landing), manner_of(landing, is_anywhere_)),
                           is_thrown(landing, current))) {
            wanted_ = i;
            is_picked = true;
        }
        ui::tooltip("The share of a player's throws, with the errors under Spread, that end there after their bounces.");
        ui::expose(fmt::format("landing {}", i + 1));
        ImGui::PopID();
    }
    if (!answer->fault.empty()) ui::note(answer->fault + ".", palette::warning);
    return is_picked;
}

void LandingView::draw(Sketch& sketch, const ThrowSetup& current, double ribbon_width) const {
    const std::shared_ptr<const Answer> answer = shown();
    if (!answer) return;
    draw_floor_tint(sketch, answer->tint, faded(white, 0.65));
    const ArcStyle thin{.ribbon = {.width = ribbon_width / 2}, .min_points = 5};
    for (std::size_t i = 0; i < answer->landings.found.size(); ++i) {
        const Landing& landing = answer->landings.found[i];
        if (is_thrown(landing, current)) {
            sketch.label(landing.flight.end(), landing_verdict(landing), palette::good);
            continue;
        }
        draw_ribbon(sketch, landing.flight, thin, landing_color(i));
        if (!is_anywhere_) continue;
        sketch.marker(landing.setup.from, landing_color(i), 9);
        sketch.label(landing.setup.from, fmt::format("{:.0f}%", 100 * landing.share), landing_color(i));
    }
    if (const std::optional<Landing>& nearest = answer->landings.nearest; nearest && is_thrown(*nearest, current))
        sketch.label(nearest->flight.end(), landing_verdict(*nearest), palette::warning);
}

}  // namespace hitlab
