#include "app/tools/walk/findings_view.hpp"

#include <imgui.h>

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/ops/level/report.hpp"
#include "core/view/paint/findings.hpp"
#include "core/view/pick/chase.hpp"

namespace hitlab {
namespace {

constexpr const char* fix_job = "Trying fixes";
constexpr std::size_t max_marked = 500;
/// With more findings than this in the list, only the selected and the hovered one get a label.
constexpr std::size_t max_labelled = 8;

void edit_setup(Context& context, const char* label, const std::function<void(WalkSetup&)>& change) {
    SceneNotes notes = context.document.notes();
    change(notes.walk);
    context.document.edit(label, notes);
}

RenderMeshPtr edges_of(const ops::LevelFix& fix) {
    std::vector<Shape> shapes = fix.added;
    std::vector<Color> colors(shapes.size(), palette::good);
    shapes.insert(shapes.end(), fix.removed.begin(), fix.removed.end());
    colors.resize(shapes.size(), palette::hit);
    return make_wireframe(shapes, colors, "fix");
}

}  // namespace

/// The selection stays on the same fault when a new list comes.
void FindingsView::take(FindingsPtr findings, const PlayerCapsule& player) {
    const std::optional<IgnoredFinding> mark =
        active_ == no_finding ? std::nullopt : std::optional(IgnoredFinding{at(active_).kind, at(active_).point});
    findings_ = std::move(findings);
    active_ = hovered_ = no_finding;
    selected_.clear();
    arranged_for_.reset();
    for (std::size_t i = 0; mark && findings_ && i < findings_->size() && selected_.empty(); ++i) {
        if (at(i).lies_at(*mark, player)) selected_ = {active_ = i};
    }
}

void FindingsView::arrange(const Scene& scene) {
    groups_ = ops::listed(*findings_, scene, filter_);
    counts_ = ops::FindingCounts::of(*findings_, scene);
    is_ignored_.clear();
    for (const LevelFinding& finding : *findings_) is_ignored_.push_back(ops::is_ignored(finding, scene));
    rows_.clear();
    for (std::size_t group = 0; group < groups_.size(); ++group) {
        const bool has_heading = filter_.grouping != ops::FindingFilter::Grouping::none;
        if (has_heading) rows_.push_back({group});
        if (has_heading && folded_.contains(groups_[group].title)) continue;
        for (const std::size_t finding : groups_[group].findings) rows_.push_back({group, finding});
    }
}

void FindingsView::keep_up_to_date(Context& context, const LevelSurvey& survey) {
    const WalkSetup& setup = context.document.notes().walk;
    if (FindingsPtr findings = survey.findings(); findings != findings_) take(std::move(findings), setup.player);
    if (findings_ && arranged_for_ != std::tie(filter_, setup, folded_)) {
        arranged_for_ = {filter_, setup, folded_};
        arrange(context.scene());
    }
    const std::shared_ptr<const LevelCheck> check = survey.current();
    const bool wants_fix = check && active_ != no_finding && findings_.get() == &check->findings();
    fix_.ask(context.jobs, fix_job, wants_fix ? std::optional(std::pair(check, active_)) : std::nullopt, true, [&] {
        return [scene = context.scene(), check, index = active_](Progress& progress) -> Result<Fix> {
            Fix fix{ops::find_fix(scene, *check, check->findings()[index], &progress)};
            if (fix.change) fix.edges = edges_of(*fix.change);
            return fix;
        };
    });
}

void FindingsView::set_ignored(Context& context, std::span<const std::size_t> findings, bool is_ignored) const {
    edit_setup(context, is_ignored ? "Ignore findings" : "Stop ignoring findings", [&](WalkSetup& setup) {
        for (const std::size_t finding : findings) ops::set_ignored(setup, at(finding), is_ignored);
    });
}

void FindingsView::order_menu() {
    const auto items = [](auto& value, std::initializer_list<const char*> labels) {
        for (int index = 0; const char* label : labels) {
            if (ui::menu_item(label, nullptr, static_cast<int>(value) == index))
                value = static_cast<std::remove_reference_t<decltype(value)>>(index);
            ++index;
        }
    };
    items(filter_.order, {"Gravest first", "Largest first", "Nearest first", "By object's name"});
    ImGui::Separator();
    items(filter_.grouping, {"No groups", "Group by kind", "Group by object"});
}

void FindingsView::ignore_menu(Context& context) {
    const Scene& scene = context.scene();
    std::vector<std::size_t> shown;
    for (const ops::FindingGroup& group : groups_)
        shown.insert(shown.end(), group.findings.begin(), group.findings.end());
    if (ui::menu_item("The selected findings", nullptr, false, !selected_.empty()))
        set_ignored(context, std::vector(selected_.begin(), selected_.end()), true);
    if (ui::menu_item("All in the list", nullptr, false, !shown.empty())) set_ignored(context, shown, true);
    if (ui::menu_item("None in the list", nullptr, false, !shown.empty())) set_ignored(context, shown, false);
    ImGui::Separator();

    const std::vector<IgnoreRule> in_force = scene.notes.walk.rules;
    std::vector<IgnoreRule> rules = in_force;
    const auto offer = [&](const IgnoreRule& rule) {
        if (std::ranges::count(rules, rule) == 0) rules.push_back(rule);
    };
    offer({FindingKind::fall});
    if (active_ != no_finding && scene.contains(at(active_).objects[0])) {
        const Object& object = scene[at(active_).objects[0]];
        // Copies of a model differ in the number at the end of their names.
        const std::string stem = object.name.substr(0, object.name.find_last_not_of("0123456789._ ") + 1);
        offer({at(active_).kind});
        offer({at(active_).kind, stem.empty() ? object.name : stem + "*"});
        offer({at(active_).kind, "*", object.layer});
    }
    const IgnoreRule searched{std::nullopt, fmt::format("*{}*", trim(filter_.search))};
    const auto is_found = [&](std::size_t finding) { return ops::covers(searched, at(finding).objects[0], scene); };
    if (!trim(filter_.search).empty() && std::ranges::any_of(shown, is_found)) offer(searched);
    for (const IgnoreRule& rule : rules) {
        if (!ui::menu_item(ops::describe(rule, scene.notes), nullptr, std::ranges::count(in_force, rule) > 0)) continue;
        edit_setup(context, "Change the rules", [&](WalkSetup& setup) {
            if (std::erase(setup.rules, rule) == 0) setup.rules.push_back(rule);
        });
    }
}

void FindingsView::toolbar(Context& context, const LevelSurvey& survey) {
    const auto count_button = [](const std::string& label, std::string_view name, bool& is_shown) {
        if (ui::button(fmt::format("{}###{}", label, name).c_str(), "Show or hide these.",
                       is_shown ? ui::Emphasis::chosen : ui::Emphasis::plain))
            is_shown = !is_shown;
        ui::expose(fmt::format("show {}", name));
        ImGui::SameLine(0, ui::px(3));
    };
    for (std::size_t i = 0; i < severity_names.size(); ++i)
        count_button(counted(counts_.open[i], severity_names[i]), severity_names[i], filter_.severities[i]);
    count_button(with_commas(counts_.ignored) + " ignored", "ignored", filter_.shows_ignored);
    const auto menu = [](const char* label, std::string_view tip, const ui::Content& content) {
        ImGui::SameLine(0, ui::px(3));
        if (ui::button(label, tip)) ImGui::OpenPopup(label);
        if (!ImGui::BeginPopup(label)) return;
        if (ui::Theme::current().escape_pressed) ImGui::CloseCurrentPopup();
        content();
        ImGui::EndPopup();
    };
    ImGui::SetNextItemWidth(std::max(ImGui::GetContentRegionAvail().x - ui::px(200), ui::px(50)));
    ui::text_field("Search findings", filter_.search, "Search");
    menu("Sort…", "Sort or group the list.", [&] { order_menu(); });
    menu("Ignore…", "Mark many findings as intended, or all that a rule covers.", [&] { ignore_menu(context); });
    ImGui::SameLine(0, ui::px(3));
    if (ui::button("Report…", "Write one HTML page with a picture of each finding.",
                   ui::enabled_if(survey.current() != nullptr))) {
        const std::string name =
            context.document.path().empty() ? "the level" : path_text(context.document.path().filename());
        context.export_file("Save the report", "findings.html",
                            [name, scene = context.scene(), check = survey.current()] {
                                return ops::level_report(name, scene, *check);
                            });
    }
}

void FindingsView::select(std::size_t row) {
    const std::size_t finding = rows_[row].finding;
    const std::size_t anchor = std::ranges::find(rows_, active_, &Row::finding) - rows_.begin();
    if (ImGui::GetIO().KeyShift && active_ != no_finding && anchor < rows_.size()) {
        for (std::size_t i = std::min(anchor, row); i <= std::max(anchor, row); ++i) selected_.insert(rows_[i].finding);
        selected_.erase(no_finding);
    } else if (ImGui::GetIO().KeyCtrl) {
        if (selected_.erase(finding) == 0) selected_.insert(finding);
    } else {
        selected_ = {active_ = finding};
    }
}

void FindingsView::offer_fix(Context& context) {
    const std::shared_ptr<const Fix> fix = fix_.current();
    if (!fix || !fix->change) return ui::text(fix ? "No local fix" : "Trying fixes…", palette::muted);
    if (ui::button(fix->change->label.c_str(), fix->change->description, ui::Emphasis::plain,
                   ImGui::GetContentRegionAvail().x))
        context.document.edit(fix->change->label, fix->change->changes);
    ui::expose("fix");
}

void FindingsView::heading_row(Context& context, const ops::FindingGroup& group) {
    const bool is_folded = folded_.contains(group.title);
    if (ui::selectable(fmt::format("{} {} ({})", is_folded ? "+" : "–", group.title, group.findings.size()), false) &&
        folded_.erase(group.title) == 0)
        folded_.insert(group.title);
    ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg1, ImGui::GetColorU32(ImGuiCol_TableHeaderBg));
    ImGui::TableSetColumnIndex(3);
    bool are_ignored = std::ranges::all_of(group.findings, [&](std::size_t finding) { return is_ignored_[finding]; });
    if (ui::toggle("##ignore", are_ignored, "Mark the whole group as intended."))
        set_ignored(context, group.findings, are_ignored);
    ui::expose("ignore " + group.title);
}

void FindingsView::finding_row(Context& context, std::size_t row, PlayerDriver& driver) {
    const std::size_t index = rows_[row].finding;
    const LevelFinding& finding = at(index);
    const WalkSetup& setup = context.document.notes().walk;
    const std::string_view kind = finding_kind_names[static_cast<std::size_t>(finding.kind)];
    const auto view = [&] { return view_of(finding, setup.player, context.stage().surfaces(), context.camera()); };
    bool is_ignored = is_ignored_[index];
    ui::swatch(is_ignored ? palette::muted : color_of(finding.severity));
    if (ui::selectable(describe(finding), selected_.contains(index))) {
        select(row);
        if (active_ == index) driver.fly_to(context, view());
        if (active_ == index && context.scene().size() > 1) context.document.select({finding.objects[0]});
    }
    if (ImGui::IsItemHovered()) hovered_ = index;
    ui::tooltip(meaning_of(finding.kind));
    ui::expose(fmt::format("finding {}", kind));
    ui::cell(ops::object_names(finding, context.scene()), is_ignored ? palette::muted : palette::text);
    ImGui::TableNextColumn();
    if (active_ == index) {
        if (ui::button("Watch", "Watch the player go there from the start, and show the fault."))
            driver.play(context, finding.witness, view());
        ImGui::SameLine(0, ui::px(4));
        offer_fix(context);
    }
    ImGui::TableNextColumn();
    if (ops::is_ruled_out(finding, context.scene())) return ui::text("by rule", palette::muted);
    if (ui::toggle("##ignore", is_ignored,
                   "Mark the finding as intended. The scene saves this, and --fail-on skips it."))
        set_ignored(context,
                    selected_.contains(index) ? std::vector(selected_.begin(), selected_.end()) : std::vector{index},
                    is_ignored);
    ui::expose(fmt::format("ignore {}", kind));
}

void FindingsView::list(Context& context, const LevelSurvey& survey, PlayerDriver& driver) {
    hovered_ = no_finding;
    if (!findings_ || findings_->empty())
        return ui::note(LevelSurvey::is_running(context) ? "Checking…"
                        : findings_                      ? "Nothing is wrong within the player's reach."
                                                         : "There is no result. Check the level again.");
    toolbar(context, survey);
    if (!ui::begin_table("findings", {{"Finding", 232}, {"Objects", 0}, {"", 150}, {"Ignore", 46}})) return;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {ui::px(6), 0});
    ui::visible_rows(rows_.size(), [&](std::size_t row) {
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        if (rows_[row].finding == no_finding) return heading_row(context, groups_[rows_[row].group]);
        finding_row(context, row, driver);
    });
    ImGui::PopStyleVar();
    ImGui::EndTable();
}

void FindingsView::draw(const Context& context, Sketch& sketch) const {
    if (!findings_) return;
    const PlayerCapsule& player = context.document.notes().walk.player;
    const auto color_at = [&](std::size_t finding) {
        return is_ignored_[finding] ? palette::muted : color_of(at(finding).severity);
    };
    // These come first, since labels move aside for earlier ones.
    for (const std::size_t finding : std::set{active_, hovered_}) {
        if (finding != no_finding) sketch.label(at(finding).point, describe(at(finding)), color_at(finding), 14);
    }
    if (active_ != no_finding) draw_finding(sketch, at(active_), player, color_at(active_), true);
    if (const std::shared_ptr<const Fix> fix = fix_.current(); fix && fix->change) {
        sketch.list().add({.name = "Fix",
                           .queue = queue::overlay - 1,
                           .state = DrawState::blended(Shader::wire, DepthTest::always),
                           .mesh = fix->edges},
                          Affine{}, white);
        sketch.label(at(active_).point, fix->change->description, palette::good, 14);
    }
    for (const Row& row : std::span(rows_).first(std::min(rows_.size(), max_marked))) {
        if (row.finding == no_finding || row.finding == active_ || is_ignored_[row.finding]) continue;
        const LevelFinding& finding = at(row.finding);
        draw_finding(sketch, finding, player, color_at(row.finding), false);
        if (rows_.size() <= max_labelled && active_ == no_finding && row.finding != hovered_)
            sketch.label(finding.point, title_of(finding.kind), color_at(row.finding), 14);
    }
}

}  // namespace hitlab
