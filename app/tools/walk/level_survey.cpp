#include "app/tools/walk/level_survey.hpp"

#include <imgui.h>

#include "core/walk/ground.hpp"

namespace hitlab {
namespace {

constexpr const char* survey_job = "Walking the level";
/// With the default player, that is the nearest 27,000 square metres.
constexpr std::size_t max_tinted_places = 300'000;

Result<std::vector<LevelSurvey::Row>> rows_of(const CharacterController& controller, const World& surfaces,
                                              const Reach& reach, Progress& progress) {
    HITLAB_TRY(findings, check_level(controller, surfaces, reach, &progress));
    std::vector<LevelSurvey::Row> rows;
    for (LevelFinding& finding : findings) {
        const std::optional<Box> plug =
            finding.kind == FindingKind::crack ? plug_for(controller, finding) : std::nullopt;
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
    tints = false;
    checks_ = 0;
    answer_ = {};
}

const LevelSurvey::Answer& LevelSurvey::latest() const {
    static const Answer none;
    return answer_.latest() ? *answer_.latest() : none;
}

void LevelSurvey::keep_up_to_date(Context& context, const std::optional<Vec3>& start) {
    if (!start || !(tints || checks_ > 0)) return;
    const Question question{context.document.object_changes(), context.document.notes().walk.player, *start, checks_};
    // While a value is being dragged, each answer would be out of date before it came.
    answer_.ask(context.jobs, survey_job, question, !ImGui::IsAnyMouseDown(),
                [&] { return work_for(context, question); });
}

std::function<Result<LevelSurvey::Answer>(Progress&)> LevelSurvey::work_for(Context& context,
                                                                            const Question& question) {
    const CharacterController here(context.stage().colliders(), question.player);
    const auto start = here.drop_at(question.start, [&](ObjectId id) { return context.scene()[id].name; });
    if (!context.notices.succeeded(start)) return [](Progress& /*progress*/) { return Answer(); };
    return [question, start = *start, version = ++versions_, colliders = context.stage().colliders(),
            surfaces = context.stage().surfaces()](Progress& progress) -> Result<Answer> {
        const CharacterController controller(colliders, question.player);
        HITLAB_TRY(reach, Reach::from(controller, start, &progress));
        Answer answer{.version = version, .area = reach.area()};
        if (question.checks > 0) {
            HITLAB_TRY(rows, rows_of(controller, surfaces, reach, progress));
            answer.rows = std::move(rows);
        }
        Mesh sheet = walkable_overlay(controller, reach, max_tinted_places);
        if (!sheet.triangles.empty()) answer.overlay = make_render_mesh(std::move(sheet), "reach");
        return answer;
    };
}

}  // namespace hitlab
