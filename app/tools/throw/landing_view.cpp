#include "app/tools/throw/landing_view.hpp"

#include "app/tools/throw/throw_panel.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

constexpr const char* landing_job = "Trying throws";

}  // namespace

Color offer_color(std::size_t index) {
    return std::array{palette::good, rgb(0x4fd1cf), rgb(0xe6e9ef), rgb(0xb48df2), rgb(0xf08fd0)}[index % 5];
}

bool is_thrown(const Landing& landing, const ThrowSetup& current) {
    return landing.setup.from == current.from && landing.setup.direction == current.direction;
}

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
    if (has_goal_ && is_anywhere_) floor_.keep_up_to_date(context, context.document.notes().walk.start);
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
        return [world, asked, errors, floor, scene = context.scene(),
                so_far = so_far_](Progress& progress) -> Result<Answer> {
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
                      : land_at(world, asked, errors, names, &progress).map([](const Landings& found) {
                            return ops::ThrowMap{{}, found};
                        });
            if (!map) return Answer{.fault = "No throw: " + map.error().message + "."};
            Answer answer = answer_of(*map);
            if (map->landings.found.empty()) answer.fault = describe_miss(map->landings, names) + ".";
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

std::vector<Landing> LandingView::offers() const {
    const std::shared_ptr<const Answer> answer = shown();
    return answer ? answer->landings.found : std::vector<Landing>();
}

bool LandingView::summary(const ThrowSetup& current, bool is_chosen) {
    if (!has_goal_) return false;
    const std::shared_ptr<const Answer> answer = answer_.current();
    const std::string fault = is_anywhere_ && !floor_.doubt().empty() ? floor_.doubt() : answer ? answer->fault : "";
    std::string verdict = !answer && fault.empty() ? "Trying throws…" : "No throw ends there";
    const std::span<const Landing> found = answer ? std::span(answer->landings.found) : std::span<const Landing>();
    const auto thrown = std::ranges::find_if(found, [&](const Landing& each) { return is_thrown(each, current); });
    if (!found.empty()) verdict = landing_verdict(thrown == found.end() ? found[0] : *thrown);
    ui::swatch(!found.empty() ? palette::good : fault.empty() ? palette::muted : palette::hit);
    const bool is_picked = ui::selectable(verdict, is_chosen && (found.empty() || thrown != found.end()));
    ui::tooltip("The share of a player's throws, with the errors under Spread, that end there after their bounces.");
    if (is_picked) want_best();
    if (!fault.empty()) ui::note(fault, palette::warning);
    return is_picked;
}

void LandingView::toolbar(const Context& context) {
    for (const bool is_anywhere : {false, true}) {
        if (is_anywhere && !is_a_level(context)) continue;
        if (ui::button(is_anywhere ? "From anywhere" : "From here",
                       is_anywhere
                           ? "Tint the floor that the Walk tool's player reaches by the share of throws that end there."
                           : "Throw from the launcher.",
                       is_anywhere == is_anywhere_ ? ui::Emphasis::chosen : ui::Emphasis::plain)) {
            is_anywhere_ = is_anywhere;
            want_best();
        }
        ImGui::SameLine(0, ui::px(is_anywhere ? 12 : 3));
    }
    if (is_anywhere_) {
        ShareBands().legend();
        ImGui::SameLine(0, ui::px(12));
    }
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
        draw_ribbon(sketch, landing.flight, thin, offer_color(i));
        if (!is_anywhere_) continue;
        sketch.marker(landing.setup.from, offer_color(i), 9);
        sketch.label(landing.setup.from, fmt::format("{:.0f}%", 100 * landing.share), offer_color(i));
    }
    if (const std::optional<Landing>& nearest = answer->landings.nearest; nearest && is_thrown(*nearest, current))
        sketch.label(nearest->flight.end(), landing_verdict(*nearest), palette::warning);
}

}  // namespace hitlab
