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

/// If the camera sees little of the floor, looks down on it, and cuts away what is above the player's head.
void bring_into_view(Context& context, const PlayerFloor& floor) {
    constexpr std::size_t samples = 400;
    const std::vector<StandingRoom::Spot>& spots = floor.room.spots();
    const double height = floor.room.player().height;
    Viewpoint& viewpoint = context.viewpoint;
    std::vector<Vec3> points;
    for (std::size_t i = 0; i < samples; ++i)
        points.push_back(spots[i * spots.size() / samples].feet + upward * (height / 8));
    const auto is_mostly_hidden = [&] {
        const auto is_hidden = [&](const Vec3& point) {
            return any_hit(floor.surfaces, Ray::between(point, viewpoint.camera.position), 0, {all_layers, true})
                .has_value();
        };
        return 2 * std::ranges::count_if(points, is_hidden) > std::ssize(points);
    };
    if (viewpoint.section || !is_mostly_hidden()) return;
    const Vec3 back = normalize_or(horizontal_part(viewpoint.camera.axes()[2]), {0, 0, 1});
    viewpoint.camera.position = viewpoint.camera.target + back + upward * 2.0;
    viewpoint.frame(Aabb::of(points));
    if (!is_mostly_hidden()) return;
    std::ranges::sort(points, {}, [](const Vec3& point) { return point.y; });
    viewpoint.cut_roof(context.stage());
    viewpoint.section = Plane{upward, points[samples * 19 / 20].y + height};
}

}  // namespace

void FloorSurvey::reset(Context& context) {
    context.jobs.abandon(label_);
    answer_ = {};
    has_been_shown_ = false;
}

void FloorSurvey::keep_up_to_date(Context& context, const std::optional<Vec3>& start) {
    const WalkSetup& stored = context.document.notes().walk;
    const WalkSetup setup{.player = stored.player, .start = start, .region = stored.region};
    // While a value is being dragged, each answer would be out of date before it came.
    answer_.ask(
        context.jobs, label_, std::pair(context.document.object_changes(), setup), !ImGui::IsAnyMouseDown(), [&] {
            Scene scene = context.scene();
            scene.notes.walk = setup;
            return [scene = std::move(scene), near = context.camera().target](Progress& progress) -> Result<Answer> {
                const Level level = ops::level_of(scene);
                World colliders(level.colliders);
                const Result<ops::SurveyPlan> plan = ops::plan_survey(scene, colliders, near);
                if (!plan) return Answer{nullptr, as_sentence(plan.error().message)};
                HITLAB_TRY(room, StandingRoom::from({colliders, scene.notes.walk.player}, plan->start, plan->region,
                                                    &progress));
                FloorSheet sheet(room);
                return Answer{std::make_shared<const PlayerFloor>(PlayerFloor{
                                  std::move(colliders), World(level.surfaces), std::move(room), std::move(sheet)}),
                              as_sentence(plan->warning.value_or(""))};
            };
        });
    if (current() && !std::exchange(has_been_shown_, true)) bring_into_view(context, *current());
}

bool is_a_level(const Context& context) {
    const WalkSetup& walk = context.document.notes().walk;
    const Vec3 size = context.stage().bounds().size();
    return walk.start || std::min(size.x, size.z) > 1.5 * walk.player.height;
}

Color ShareBands::color_of(double share) const {
    return band_colors[static_cast<std::size_t>(std::min(share / top, 0.99) * band_colors.size())];
}

void ShareBands::legend() const {
    for (std::size_t i = 0; i < band_colors.size(); ++i) {
        if (i > 0) ImGui::SameLine(0, ui::px(6));
        ui::swatch(band_colors[i]);
        ui::text(fmt::format("{:.2g}{}", 100 * top * static_cast<double>(i) / band_colors.size(),
                             i + 1 == band_colors.size() ? "%+" : ""));
    }
}

}  // namespace hitlab
