#include "app/tools/walk/level_survey.hpp"

#include <imgui.h>

#include "core/ops/level/survey.hpp"
#include "core/view/paint/floor_tint.hpp"
#include "core/walk/overlay.hpp"

namespace hitlab {
namespace {

constexpr const char* survey_job = "Walking the level";
constexpr const char* tint_job = "Tinting the floor";
/// With the default player, that is the nearest 27,000 square metres.
constexpr std::size_t max_tinted_places = 300'000;

RenderMeshPtr sheet_of(Mesh mesh) {
    return mesh.triangles.empty() ? nullptr : make_render_mesh(std::move(mesh), "reach");
}

}  // namespace

bool LevelSurvey::is_running(const Context& context) {
    return context.jobs.find(survey_job) != nullptr;
}

void LevelSurvey::reset(Context& context) {
    context.jobs.abandon(survey_job);
    context.jobs.abandon(tint_job);
    *this = {};
}

std::string LevelSurvey::doubt() const {
    std::string text = answer_.latest() ? answer_.latest()->doubt : "";
    if (!text.empty()) text[0] = static_cast<char>(std::toupper(text[0]));
    return text;
}

FindingsPtr LevelSurvey::findings() const {
    if (checks_ == 0) return nullptr;
    if (FindingsPtr so_far = preview_.get(); so_far && !answer_.current()) return so_far;
    return latest() ? FindingsPtr(latest(), &latest()->findings()) : nullptr;
}

void LevelSurvey::keep_up_to_date(Context& context) {
    const WalkSetup& setup = context.document.notes().walk;
    if (!setup.start || !(tints || checks_ > 0)) return;
    const Question question{context.document.object_changes(), setup.player, *setup.start, setup.region, checks_};
    // While a value is being dragged, each answer would be out of date before it came.
    answer_.ask(context.jobs, survey_job, question, !ImGui::IsAnyMouseDown(),
                [&] { return work_for(context, question); });
    tints_.ask(context.jobs, tint_job, latest(), tints && latest(), [&] {
        return [check = latest()](Progress& /*progress*/) -> Result<Tints> {
            return Tints{
                sheet_of(reached_overlay(check->reach(), max_tinted_places)),
                sheet_of(unreached_overlay(check->surfaces(), check->player(), check->reach(), max_tinted_places))};
        };
    });
}

std::function<Result<LevelSurvey::Answer>(Progress&)> LevelSurvey::work_for(Context& context,
                                                                            const Question& question) {
    Question before = answer_.answered().value_or(Question());
    before.object_changes = question.object_changes;
    preview_ = {};
    // The check is of the whole level, whatever the view has isolated.
    World colliders = context.stage().is_isolating() ? collider_world(context.scene()) : context.stage().colliders();
    return [scene = context.scene(), colliders = std::move(colliders), preview = preview_,
            earlier = before == question ? answer_.latest() : nullptr](Progress& progress) -> Result<Answer> {
        const Result<ops::SurveyPlan> planned = ops::plan_survey(scene, colliders);
        // The findings go, and the panel says why until the cause is gone.
        if (!planned) return Answer{nullptr, planned.error().message};
        const ops::SurveyPlan& plan = *planned;
        if (earlier && earlier->check && earlier->check->reach().region().min == plan.region.min &&
            earlier->check->reach().region().max == plan.region.max) {
            HITLAB_TRY(check, earlier->check->after(ops::level_of(scene), &progress));
            const bool is_as_shut_in = check.reach().area() < 2 * earlier->check->reach().area();
            return Answer{std::make_shared<const LevelCheck>(std::move(check)), is_as_shut_in ? earlier->doubt : ""};
        }
        const auto show = [&](const std::vector<LevelFinding>& findings) { preview.set(findings); };
        HITLAB_TRY(check, LevelCheck::run(ops::level_of(scene), scene.notes.walk.player, plan.start, plan.region,
                                          &progress, show));
        const std::string doubt = plan.warning.value_or(ops::doubt_about_start(check).value_or(""));
        return Answer{std::make_shared<const LevelCheck>(std::move(check)), doubt};
    };
}

void LevelSurvey::draw(const Context& context, Sketch& sketch) const {
    if (const std::optional<std::array<Vec3, 2>>& corners = context.document.notes().walk.region) {
        const Aabb region = Aabb::of(*corners);
        const Box box{region.center(), region.size() / 2.0};
        for (int corner = 0; corner < 8; ++corner) {
            for (const int axis : {1, 2, 4}) {
                if (!(corner & axis))
                    sketch.line(box.corner(corner), box.corner(corner | axis), {palette::accent, 1.5});
            }
        }
    }
    if (!tints || !latest() || !tints_.latest()) return;
    draw_floor_tint(sketch, tints_.latest()->reached, faded(palette::accent, 0.4));
    draw_floor_tint(sketch, tints_.latest()->unreached, faded(palette::selection, 0.4));
}

}  // namespace hitlab
