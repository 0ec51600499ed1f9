#include "app/tools/walk/findings_view.hpp"

#include "app/document/fitter.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

struct FindingLooks {
    Color color;
    const char* meaning;
};

/// In the order of FindingKind.
constexpr std::array<FindingLooks, 6> finding_looks{{
    {palette::hit, "A slit between colliders, narrower than the player's radius, that shots and light pass through."},
    {palette::warning, "An opening that looks like a way, but that the player does not fit through."},
    {rgb(0xff8a3d), "An edge that the player can walk off, with nothing below."},
    {rgb(0xc08cff), "Something visible that the player walks into, with no collider near."},
    {rgb(0x3fd9f0), "A collider that stops the player where nothing can be seen."},
    {rgb(0xff8ac8), "A collider's lip, higher than the step, where the visible floor has none."},
}};

const FindingLooks& looks_of(const LevelFinding& finding) {
    return finding_looks[static_cast<std::size_t>(finding.kind)];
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
                  [&](const IgnoredFinding& meant) { return finding.is_ignored_by(meant, notes.walk.player); });
    if (is_ignored) notes.walk.ignored.push_back({finding.kind, finding.point});
    document.edit(is_ignored ? "Mark as meant" : "Unmark as meant", notes);
}

void add_plug(Document& document, const Box& plug, int layer) {
    Object object{.name = "Plug", .transform = {plug.center, plug.rotation()}, .layer = layer};
    object.collider = {std::nullopt, make_collider({Box{Vec3(0), plug.half}})};
    document.edit("Plug crack", {{document.scene().next_id(), std::move(object)}});
}

}  // namespace

std::string FindingsView::summary(const std::vector<LevelSurvey::Row>& rows, const WalkSetup& setup) {
    const auto meant = static_cast<std::size_t>(
        std::ranges::count_if(rows, [&](const LevelSurvey::Row& row) { return row.finding.is_ignored(setup); }));
    const std::string open = rows.size() == meant ? "Nothing is wrong" : counted(rows.size() - meant, "finding");
    return meant > 0 ? fmt::format("{}, and {} meant", open, meant) : open;
}

void FindingsView::fit_for_player(Context& context, ObjectId id) {
    context.document.select({id});
    const FitOptions before = fitter_.options;
    fitter_.options = {};
    ColliderChoice().apply_to(fitter_.options);
    // The usual gap of a large object is more than this player would overlook.
    const double radius = context.document.notes().walk.player.radius;
    if (context.stage().bounds(std::array{id}).diagonal() > 8 * radius) fitter_.options.max_gap = radius / 2;
    fitter_.fit(FitScope::selection);
    fitter_.options = before;
}

void FindingsView::offer_mend(Context& context, const LevelSurvey::Row& row) {
    const LevelFinding& finding = row.finding;
    const Scene& scene = context.scene();
    if (!std::ranges::all_of(finding.objects, [&](ObjectId id) { return scene.contains(id); })) return;
    const ObjectId first = finding.objects[0];
    const auto offer = [&](const char* label, std::string_view tip) {
        const bool pressed =
            ui::button(label, tip, ui::enabled_if(!context.jobs.is_computing()), ImGui::GetContentRegionAvail().x);
        ui::expose(fmt::format("mend {}", finding_kind_names[static_cast<std::size_t>(finding.kind)]));
        return pressed;
    };
    switch (finding.kind) {
        case FindingKind::crack:
            if (row.plug && offer("Plug it", "Add a thin box, which is not drawn, that closes it."))
                add_plug(context.document, *row.plug, scene[first].layer);
            break;
        case FindingKind::narrow:
            if (finding.looks_passable && offer("Use mesh", "The models leave room, so give them mesh colliders."))
                context.edits.set_colliders(finding.objects, ColliderKind::mesh);
            break;
        case FindingKind::fall: break;
        case FindingKind::ghost:
        case FindingKind::invisible:
        case FindingKind::snag:
            if (scene[first].model &&
                offer("Fit collider", fmt::format("Fit one for contact to {}.", scene[first].name)))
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
    if (!ui::begin_table("findings", {{"Finding", 232}, {"Objects", 0}, {"Mend", 88}, {"Meant", 42}})) return nullptr;
    const LevelFinding* clicked = nullptr;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {ui::px(6), 0});
    ui::visible_rows(survey.rows()->size(), [&](std::size_t index) {
        const LevelSurvey::Row& row = (*survey.rows())[index];
        bool is_ignored = row.finding.is_ignored(context.document.notes().walk);
        const std::string_view kind = finding_kind_names[static_cast<std::size_t>(row.finding.kind)];
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        ui::swatch(is_ignored ? palette::muted : looks_of(row.finding).color);
        if (ui::selectable(describe(row.finding), is_chosen(survey, index))) {
            chosen_ = {survey.version(), index};
            clicked = &row.finding;
        }
        ui::tooltip(looks_of(row.finding).meaning);
        ui::expose(fmt::format("finding {}", kind));
        ui::cell(object_names(context.scene(), row.finding), is_ignored ? palette::muted : palette::text);
        ImGui::TableNextColumn();
        if (!is_ignored) offer_mend(context, row);
        ImGui::TableNextColumn();
        if (ui::toggle("##meant", is_ignored, "It is as it should be. The scene keeps this, and --fail-on passes it."))
            set_ignored(context.document, row.finding, is_ignored);
        ui::expose(fmt::format("meant {}", kind));
    });
    ImGui::PopStyleVar();
    ImGui::EndTable();
    return clicked;
}

void FindingsView::draw(const Context& context, const LevelSurvey& survey, Sketch& sketch) const {
    constexpr std::size_t max_marked = 500, max_spots = 2000;
    if (!survey.rows()) return;
    const auto mark = [&](const LevelFinding& finding, bool is_strong) {
        const bool is_ignored = finding.is_ignored(context.document.notes().walk);
        if (is_ignored && !is_strong) return;
        const Color color = is_ignored ? palette::muted : looks_of(finding).color;
        const std::size_t stride = 1 + finding.spots.size() / (is_strong ? max_spots : max_spots / 10);
        for (std::size_t i = 0; i < finding.spots.size(); i += stride)
            sketch.dot(finding.spots[i],
                       {color, is_strong ? 8.0 : 5.0, is_strong ? Occlusion::on_top : Occlusion::dimmed});
        if (is_strong) sketch.marker(finding.point, color, 14);
        if (!is_strong) sketch.dot(finding.point, {color, 11});
        const std::string text = describe(finding);
        sketch.label(finding.point, is_strong ? text : text.substr(0, text.find(',')), color, 14);
    };
    // The chosen one first, since labels step aside for earlier ones.
    const std::vector<LevelSurvey::Row>& rows = *survey.rows();
    if (chosen_ && is_chosen(survey, chosen_->second)) mark(rows[chosen_->second].finding, true);
    for (std::size_t i = 0; i < std::min(rows.size(), max_marked); ++i) {
        if (!is_chosen(survey, i)) mark(rows[i].finding, false);
    }
}

}  // namespace hitlab
