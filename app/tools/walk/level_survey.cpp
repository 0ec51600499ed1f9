#include "app/tools/walk/level_survey.hpp"

#include <imgui.h>

#include "app/document/fitter.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/walk/reach.hpp"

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

struct FindingStyle {
    Color color;
    const char* meaning;
};

/// The styles are in the order of FindingKind.
constexpr std::array<FindingStyle, 6> finding_styles{{
    {palette::hit, "A slit between colliders, narrower than the player's radius, that shots and light pass through."},
    {palette::warning, "An opening that looks passable, but is too narrow for the player."},
    {rgb(0xff8a3d), "An edge that the player can walk off, with nothing below."},
    {rgb(0xc08cff), "A visible surface that the player walks through, with no collider nearby."},
    {rgb(0x3fd9f0), "A collider that stops the player where nothing can be seen."},
    {rgb(0xff8ac8), "A collider's lip, higher than the step, where the visible floor has none."},
}};

const FindingStyle& style_of(const LevelFinding& finding) {
    return finding_styles[static_cast<std::size_t>(finding.kind)];
}

std::string object_names(const Scene& scene, const LevelFinding& finding) {
    std::vector<std::string> names;
    for (const ObjectId id : finding.objects) {
        if (scene.contains(id) && names.size() < 3) names.push_back(scene[id].name);
    }
    const std::size_t more = finding.objects.size() - std::min<std::size_t>(finding.objects.size(), 3);
    return join(names, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

void set_ignored(Document& document, const LevelFinding& finding, bool is_ignored) {
    SceneNotes notes = document.notes();
    std::erase_if(notes.walk.ignored,
                  [&](const IgnoredFinding& ignored) { return finding.is_ignored_by(ignored, notes.walk.player); });
    if (is_ignored) notes.walk.ignored.push_back({finding.kind, finding.point});
    document.edit(is_ignored ? "Ignore finding" : "Stop ignoring finding", notes);
}

void add_plug(Document& document, const Box& plug, int layer) {
    Object object{.name = "Plug", .transform = {plug.center, plug.rotation()}, .layer = layer};
    object.collider = {std::nullopt, make_collider({Box{Vec3(0), plug.half}})};
    document.edit("Plug crack", {{document.scene().next_id(), std::move(object)}});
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
            surfaces =
                without_triggers(context.stage().surfaces(), context.scene())](Progress& progress) -> Result<Answer> {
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

std::string FindingsView::summary(const std::vector<LevelSurvey::Row>& rows, const WalkSetup& setup) {
    const auto ignored = static_cast<std::size_t>(
        std::ranges::count_if(rows, [&](const LevelSurvey::Row& row) { return row.finding.is_ignored(setup); }));
    const std::string open = rows.size() == ignored ? "Nothing is wrong" : counted(rows.size() - ignored, "finding");
    return ignored > 0 ? fmt::format("{}, and {} ignored", open, ignored) : open;
}

void FindingsView::fit_for_player(Context& context, ObjectId id) {
    context.document.select({id});
    const FitOptions before = fitter_.options;
    fitter_.options = {};
    ColliderChoice().apply_to(fitter_.options);
    // For a large object, the default gap would be noticeable to this player.
    const double radius = context.document.notes().walk.player.radius;
    if (context.stage().bounds(std::array{id}).diagonal() > 8 * radius) fitter_.options.max_gap = radius / 2;
    fitter_.fit(FitScope::selection);
    fitter_.options = before;
}

void FindingsView::offer_fix(Context& context, const LevelSurvey::Row& row) {
    const LevelFinding& finding = row.finding;
    const Scene& scene = context.scene();
    if (!std::ranges::all_of(finding.objects, [&](ObjectId id) { return scene.contains(id); })) return;
    const ObjectId first = finding.objects[0];
    const auto offer = [&](const char* label, std::string_view tip) {
        const bool pressed =
            ui::button(label, tip, ui::enabled_if(!context.jobs.is_computing()), ImGui::GetContentRegionAvail().x);
        ui::expose(fmt::format("fix {}", finding_kind_names[static_cast<std::size_t>(finding.kind)]));
        return pressed;
    };
    switch (finding.kind) {
        case FindingKind::crack:
            if (row.plug && offer("Plug it", "Close the crack with a thin, invisible box collider."))
                add_plug(context.document, *row.plug, scene[first].layer);
            break;
        case FindingKind::narrow:
            if (finding.looks_passable &&
                offer("Use mesh", "The visible models leave enough room, so give them mesh colliders."))
                context.edits.set_colliders(finding.objects, ColliderKind::mesh);
            break;
        case FindingKind::fall: break;
        case FindingKind::ghost:
        case FindingKind::invisible:
        case FindingKind::snag:
            if (scene[first].model &&
                offer("Fit collider", fmt::format("Fit a contact collider to {}.", scene[first].name)))
                fit_for_player(context, first);
            break;
    }
}

const LevelFinding* FindingsView::list(Context& context, const LevelSurvey& survey) {
    if (!survey.rows() || survey.rows()->empty()) {
        ui::note(LevelSurvey::is_running(context) ? "Checking…"
                 : survey.rows()                  ? "Nothing is wrong within the player's reach."
                                 : "Check the level, to list its cracks, narrow openings, falls, ghosts, invisible "
                                   "walls and snags here.");
        return nullptr;
    }
    if (!ui::begin_table("findings", {{"Finding", 232}, {"Objects", 0}, {"Fix", 88}, {"Ignore", 46}})) return nullptr;
    const LevelFinding* clicked = nullptr;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {ui::px(6), 0});
    ui::visible_rows(survey.rows()->size(), [&](std::size_t index) {
        const LevelSurvey::Row& row = (*survey.rows())[index];
        bool is_ignored = row.finding.is_ignored(context.document.notes().walk);
        const std::string_view kind = finding_kind_names[static_cast<std::size_t>(row.finding.kind)];
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        ui::swatch(is_ignored ? palette::muted : style_of(row.finding).color);
        if (ui::selectable(describe(row.finding), is_selected(survey, index))) {
            selected_ = {survey.version(), index};
            clicked = &row.finding;
        }
        ui::tooltip(style_of(row.finding).meaning);
        ui::expose(fmt::format("finding {}", kind));
        ui::cell(object_names(context.scene(), row.finding), is_ignored ? palette::muted : palette::text);
        ImGui::TableNextColumn();
        if (!is_ignored) offer_fix(context, row);
        ImGui::TableNextColumn();
        if (ui::toggle("##ignore", is_ignored,
                       "Mark the finding as intentional. The scene saves this, and --fail-on skips it."))
            set_ignored(context.document, row.finding, is_ignored);
        ui::expose(fmt::format("ignore {}", kind));
    });
    ImGui::PopStyleVar();
    ImGui::EndTable();
    return clicked;
}

void FindingsView::draw(const Context& context, const LevelSurvey& survey, Sketch& sketch) const {
    constexpr std::size_t max_marked = 500, max_spots = 2000;
    if (!survey.rows()) return;
    const auto mark = [&](const LevelFinding& finding, bool is_highlighted) {
        const bool is_ignored = finding.is_ignored(context.document.notes().walk);
        if (is_ignored && !is_highlighted) return;
        const Color color = is_ignored ? palette::muted : style_of(finding).color;
        const std::size_t stride = 1 + finding.spots.size() / (is_highlighted ? max_spots : max_spots / 10);
        for (std::size_t i = 0; i < finding.spots.size(); i += stride)
            sketch.dot(finding.spots[i],
                       {color, is_highlighted ? 8.0 : 5.0, is_highlighted ? Occlusion::on_top : Occlusion::dimmed});
        if (is_highlighted) sketch.marker(finding.point, color, 14);
        if (!is_highlighted) sketch.dot(finding.point, {color, 11});
        const std::string text = describe(finding);
        sketch.label(finding.point, is_highlighted ? text : text.substr(0, text.find(',')), color, 14);
    };
    // The selected finding is drawn first, since labels move aside for earlier ones.
    const std::vector<LevelSurvey::Row>& rows = *survey.rows();
    if (selected_ && is_selected(survey, selected_->second)) mark(rows[selected_->second].finding, true);
    for (std::size_t i = 0; i < std::min(rows.size(), max_marked); ++i) {
        if (!is_selected(survey, i)) mark(rows[i].finding, false);
    }
}

}  // namespace hitlab
