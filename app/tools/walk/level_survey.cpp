#include "app/tools/walk/level_survey.hpp"

#include <imgui.h>

#include "core/walk/ground.hpp"

namespace hitlab {
namespace {

constexpr const char* survey_job = "Walking the level";
/// With the usual player, the nearest 27,000 square metres.
constexpr std::size_t max_tinted_places = 300'000;

Result<std::vector<LevelSurvey::Row>> rows_of(const CharacterController& walker, const World& surfaces,
                                              const Reach& reach, Progress& progress) {
    HITLAB_TRY(findings, check_level(walker, surfaces, reach, &progress));
    std::vector<LevelSurvey::Row> rows;
    for (LevelFinding& finding : findings) {
        const std::optional<Box> plug = finding.kind == FindingKind::crack ? plug_for(walker, finding) : std::nullopt;
        rows.push_back({std::move(finding), plug});
    }
    return rows;
}

}  // namespace

bool LevelSurvey::is_running(const Context& context) {
    return context.jobs.find(survey_job) != nullptr;
}

void LevelSurvey::reset(Context& context) {
    context.jobs.abandon(survey_job);
    const std::uint64_t version = version_;
    *this = {};
    version_ = version + 1;
}

void LevelSurvey::keep_up_to_date(Context& context, const std::optional<Vec3>& start) {
    if (!start || !(tints || checks_)) return;
    const Question question{context.document.object_changes(), context.document.notes().walk.player, *start, checks_};
    // While a value is being dragged, each answer would be out of date before it came.
    if (question == asked_ || ImGui::IsAnyMouseDown()) return;
    asked_ = question;

    const CharacterController here(context.stage().colliders(), question.player);
    const Result<Stance> stance = here.drop_at(*start, [&](ObjectId id) { return context.scene()[id].name; });
    if (!context.notices.succeeded(stance)) {
        context.jobs.abandon(survey_job);
        carpet_ = nullptr;
        area_.reset();
        rows_.reset();
        return;
    }
    context.jobs.start(survey_job,
                       [this, question, stance = *stance, colliders = context.stage().colliders(),
                        surfaces = context.stage().surfaces()](Progress& progress) -> Result<Jobs::Finish> {
                           const CharacterController walker(colliders, question.player);
                           HITLAB_TRY(reach, Reach::from(walker, stance, &progress));
                           std::optional<std::vector<Row>> rows;
                           if (question.checks) {
                               HITLAB_TRY(found, rows_of(walker, surfaces, reach, progress));
                               rows = std::move(found);
                           }
                           Mesh sheet = walkable_overlay(walker, reach, max_tinted_places);
                           const RenderMeshPtr carpet =
                               sheet.triangles.empty() ? nullptr : make_render_mesh(std::move(sheet), "reach");
                           return [this, carpet, area = reach.area(), rows = std::move(rows)] {
                               carpet_ = carpet;
                               area_ = area;
                               rows_ = rows;
                               ++version_;
                           };
                       });
}

}  // namespace hitlab
