#include "app/tools/player_floor.hpp"

#include "app/ui/widgets.hpp"
#include "core/ops/level/survey.hpp"

namespace hitlab {
namespace {

constexpr std::array band_colors{rgb(0x3b3fa8), rgb(0x8a3bb0), rgb(0xdd4f7c), rgb(0xfa9040), rgb(0xffe45c)};

std::string as_sentence(std::string text) {
    if (text.empty()) return text;
    text[0] = static_cast<char>(std::toupper(text[0]));
    return text + ".";
}

}  // namespace

void FloorSurvey::reset(Context& context) {
    context.jobs.abandon(label_);
    answer_ = {};
}

void FloorSurvey::keep_up_to_date(Context& context, const std::optional<Vec3>& start) {
    const WalkSetup& stored = context.document.notes().walk;
    const WalkSetup setup{.player = stored.player, .start = start ? start : stored.start, .region = stored.region};
    // While a value is being dragged, each answer would be out of date before it came.
    answer_.ask(context.jobs, label_, std::pair(context.document.object_changes(), setup), !ImGui::IsAnyMouseDown(), [&] {
        Scene scene = context.scene();
        scene.notes.walk = setup;
        return [scene = std::move(scene), near = context.camera().target](Progress& progress) -> Result<Answer> {
            const Level level = ops::level_of(scene);
            World colliders(level.colliders);
            const Result<ops::SurveyPlan> plan = ops::plan_survey(scene, colliders, near);
            if (!plan) return Answer{nullptr, as_sentence(plan.error().message)};
            HITLAB_TRY(room, StandingRoom::from({colliders, scene.notes.walk.player}, plan->start, plan->region, &progress));
            FloorSheet sheet(room);
            return Answer{std::make_shared<const PlayerFloor>(PlayerFloor{std::move(colliders), World(level.surfaces), std::move(room), std::move(sheet)}),
                          as_sentence(plan->warning.value_or(""))};
        };
    });
}

bool is_a_level(const Context& context) {
    const WalkSetup& walk = context.document.notes().walk;
    const Vec3 size = context.stage().bounds().size();
    return walk.start || std::min(size.x, size.z) > 1.5 * walk.player.height;
}

Color ShareBands::color_of(double share) const {
    return band_colors[static_cast<std::size_t>(std::min(share / top, 0.99) * band_colors.size())];
}

void ShareBands::legend(std::string_view title) const {
    ui::note(title);
    for (std::size_t i = 0; i < band_colors.size(); ++i) {
        if (i > 0) ImGui::SameLine(0, ui::px(6));
        ui::swatch(band_colors[i]);
        ui::text(fmt::format("{:.2g}{}", 100 * top * static_cast<double>(i) / band_colors.size(),
                             i + 1 == band_colors.size() ? "%+" : ""));
    }
}

}  // namespace hitlab
