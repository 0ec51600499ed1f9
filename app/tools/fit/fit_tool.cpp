#include "app/document/models.hpp"
#include "app/tools/fit/collider_picker.hpp"
#include "app/tools/fit/collider_view.hpp"
#include "app/tools/fit/compare_view.hpp"
#include "app/tools/fit/exchange.hpp"
#include "app/tools/fit/part_editor.hpp"
#include "app/tools/fit/report_view.hpp"
#include "app/tools/fit/review_page.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

class FitTool : public Tool {
public:
    FitTool(Models& models, Fitter& fitter, PartEditor& parts, std::function<void(Stage, std::string)> show)
        : models_(models), fitter_(fitter), parts_(parts), review_(std::move(show)) {}

    [[nodiscard]] const char* name() const override { return "Fit"; }
    [[nodiscard]] std::vector<std::vector<glm::vec2>> icon() const override {
        return {{{0, 0.45}, {0.55, 0.45}, {0.55, 1}, {0, 1}, {0, 0.45}},
                {{0.35, 0.45}, {0.35, 0.2}, {0.55, 0}, {0.8, 0}, {1, 0.2}, {1, 0.45}, {0.8, 0.65}, {0.55, 0.65}}};
    }
    [[nodiscard]] std::string hint(const Context& context) const override {
        const FitSubject subject = FitSubject::of(context.document);
        if (subject.id == no_object) return "Click the model to fit a collider to.";
        if (is_in_a_clip(context)) return "A character in a clip gets its colliders from the Hitboxes tool.";
        if (report_.is_dropping()) return report_.drop_verdict(context);
        if (const char* editing = parts_.hint(subject)) return editing;
        return subject.has_parts() ? "Click a part to resize, move or rotate it."
                                   : "Press Fit for a collider of a few simple parts, or add parts by hand.";
    }

    void reset(Context& context) override {
        report_ = {};
        compare_ = {};
        unit_is_right_ = false;
        fitter_.options.max_gap = fitter_.options.tolerance = 0;
        fitter_.leave_out.clear();
        fitter_.scope = FitScope::selection;
        ColliderChoice{}.apply_to(fitter_.options);
        if (const ReviewPage::Visit* visit = review_.visit(context)) {
            fitter_.options = visit->settings.options;
            fitter_.leave_out = visit->settings.leave_out;
            if (visit->is_fitted) fitter_.remember(visit->subject.collider, ColliderChoice::of(fitter_.options));
            if (!visit->check.empty()) report_.look_at(visit->check);
        }
    }

    void take_keys(Context& context) override {
        if (has_page(context)) return review_.take_keys(context);
        if (context.pressed({'\x1b'}) && report_.clear() && !parts_.is_adding())
            std::erase(context.keys, KeyPress{'\x1b'});
        if (can_edit(context)) parts_.take_keys(context, FitSubject::of(context.document));
    }

    bool input(Context& context) override {
        review_.update();
        parts_.hull_vertices = fitter_.options.hull_vertices;
        const bool taken = can_edit(context) && parts_.input(context, FitSubject::of(context.document));
        if (context.pointer.clicked && !taken && !report_.clear()) {
            if (const std::optional<Hit> hit = context.surface_under_pointer()) context.document.select({hit->object});
        }
        // Grade only after a fit has ended, so that the fit has all the cores.
        const FitSubject subject = FitSubject::of(context.document);
        if (!fitter_.is_fitting(subject.model) && !is_in_a_clip(context)) report_.update(context, subject, fitter_);
        return taken;
    }

    void panel(Context& context) override {
        if (review_.visit(context)) review_.visit_bar(context, fitter_);
        draw_collider_choice(context, fitter_);
        const FitSubject subject = FitSubject::of(context.document);
        if (subject.id == no_object) return scene_panel(context);
        if (is_in_a_clip(context)) return clip_panel(context);
        if (subject.model) fit_controls(context, subject);
        ImGui::BeginDisabled(!can_edit(context));
        parts_.panel(context, FitSubject::of(context.document));
        ImGui::EndDisabled();
        // The card comes late in the panel, so that no control for editing moves when it changes.
        if (subject.model) results(context, FitSubject::of(context.document));
    }

    void draw(Context& context, Sketch& sketch, PaintOptions& scene) override {
        FitSubject shown = FitSubject::of(context.document);
        if (shown.id == no_object || !context.stage().is_shown(shown.id) || is_in_a_clip(context)) return;
        if (can_edit(context)) parts_.draw(sketch, shown);
        report_.draw(sketch, shown);
        scene.grid &= !report_.is_dropping();
        const std::set<std::size_t> selected =
            can_edit(context) ? parts_.selected(shown.id, shown.collider) : std::set<std::size_t>();
        if (const ColliderPtr preview = fitter_.preview_of(shown.model)) shown.collider = preview;
        shown.to_world = report_.pose(context, shown);
        view_.draw(context, sketch, scene, shown, selected);
    }

    [[nodiscard]] bool edits_colliders() const override { return true; }
    [[nodiscard]] const char* report_title() const override { return compare_.has_started() ? "Comparison" : nullptr; }
    [[nodiscard]] bool has_long_report() const override { return true; }
    void report(Context& context) override { compare_.draw(context, FitSubject::of(context.document)); }

    bool open_folder(Context& context, const Path& folder, const ImportOptions& import) override {
        review_.open(context, folder, import);
        return true;
    }
    [[nodiscard]] bool has_page(const Context& context) const override { return review_.is_shown(context); }
    void page(Context& context, const Rect& area) override { review_.draw(context, area); }

private:
    [[nodiscard]] bool can_edit(const Context& context) const {
        const ObjectId active = context.document.active();
        return (active == no_object || context.stage().is_shown(active)) && !report_.is_dropping() &&
               !is_in_a_clip(context) && !fitter_.is_fitting(FitSubject::of(context.document).model);
    }

    static bool is_in_a_clip(const Context& context) {
        return context.stage().figure(context.document.active()) != nullptr;
    }

    static void clip_panel(const Context& context) {
        ui::note(
            "This tool fits colliders that stay as they are, to a model at rest. For parts that follow the bones, "
            "use the Hitboxes tool.");
        if (ui::button("Put it at rest", {}, ui::Emphasis::plain, -1))
            context.document.edit_each("Choose a clip", std::array{context.document.active()},
                                       [](Object& object) { object.animation = {}; });
    }

    /// Draws the panel for a selected group, or for an empty selection.
    void scene_panel(Context& context) {
        const ObjectId group = context.document.active();
        if (context.scene().size() > 0) {
            edit_gap(fitter_.options.max_gap, 0);
            if (ui::button(group == no_object ? "Fit everything" : "Fit all that is in it",
                           "Objects that share a model are fitted once.", ui::Emphasis::chosen, -1))
                fitter_.fit(group == no_object ? FitScope::everything : FitScope::subtree);
            ui::note("Click a model to fit it alone, and to see its report card.");
        }
        const FileNodePtr node = group == no_object ? nullptr : context.scene()[group].node;
        if (node && node->is_root() && !node->is_gone &&
            ui::button("Join it into one model", "To give the whole file one collider. Edits of its nodes are dropped.",
                       ui::Emphasis::plain, -1))
            models_.join(group);
        if (review_.visit(context)) return;
        ImGui::Separator();
        review_.entry_button(context);
    }

    void results(Context& context, const FitSubject& subject) {
        ImGui::BeginDisabled(fitter_.is_fitting(subject.model));
        report_.panel(context, subject, !parts_.selected(subject.id, subject.collider).empty());
        ImGui::EndDisabled();
        report_.drop_button(context, subject, -0.5F);
        ImGui::SameLine();
        if (ui::button("Import…", "A collider file, an OBJ of convex groups, or a model with UCX_ meshes.",
                       ui::Emphasis::plain, -0.5F))
            ColliderExchange::ask_to_import(context, subject);
        if (!ui::section("More")) return;
        advanced_options_.draw(fitter_, subject.model);
        if (ui::button("Refine for shots", "Optimise the parts that are not locked, keeping their number and types.",
                       ui::enabled_if(subject.has_parts() && can_edit(context)), -1))
            fitter_.refine();
        if (!review_.visit(context)) review_.entry_button(context);
    }

    void confirm_unit(const FitSubject& subject) {
        const std::vector<ops::Doubt> doubts = ops::doubts_about(*subject.model);
        const auto doubt = std::ranges::find(doubts, ops::Doubt::Kind::unit, &ops::Doubt::kind);
        // An object that is scaled down in the scene has the size that its user wants.
        if (unit_is_right_ || doubt == doubts.end() || max_component(subject.scale()) < 0.5) return;
        ui::note(fmt::format("{}: {}.", subject.model->name(), doubt->message), palette::warning);
        for (const ops::Doubt::Fix& fix : doubt->fixes) {
            if (!ui::button(fix.label.c_str(), {}, ui::Emphasis::plain, -1)) continue;
            fitter_.options.max_gap = 0;
            models_.reimport(subject.model, fix.import);
        }
        unit_is_right_ = ui::button("It is that large", {}, ui::Emphasis::plain, -1);
        ImGui::Separator();
    }

    void fit_controls(Context& context, const FitSubject& subject) {
        confirm_unit(subject);
        FitOptions& options = fitter_.options;
        const ColliderChoice choice = ColliderChoice::of(options);
        const std::optional<ColliderChoice> made_by = fitter_.choice_of(context.scene()[subject.id].collider);
        // The report card also checks against the gap, so changing it does not refit a collider that was made another
        // way.
        const bool is_ours = (made_by && made_by->is_for_contact) || subject.has_own_mesh();
        bool refits =
            edit_gap(options.max_gap, default_max_gap(subject.scaled_bounds())) && is_ours && choice.is_for_contact;
        if (choice.is_for_shots()) refits |= edit_size_limit(options);

        const std::string tip = fmt::format("Fit a collider for {}. Locked parts stay as they are.",
                                            choice.is_for_contact ? "contact" : "shots");
        refits |= ui::button(parts_by_lock(subject.collider, true).empty() ? "Fit##run" : "Fit the rest", tip,
                             ui::Emphasis::chosen, -1.0F / 3);
        if (refits) {
            report_.clear();
            fitter_.fit(fitter_.scope);
        }
        ImGui::SameLine();
        if (ui::button("Compare", "Fit every kind at several sizes, and see what each costs.", ui::Emphasis::plain,
                       -1.0F / 3))
            compare_.start(context, subject, options, [this] { wants_report = true; });
        ImGui::SameLine();
        exchange_.export_button(context, subject, -1.0F / 3);
    }

    Models& models_;
    Fitter& fitter_;
    PartEditor& parts_;
    /// Whether the user has confirmed that this scene really is so large.
    bool unit_is_right_ = false;
    AdvancedFitOptions advanced_options_;
    ColliderView view_;
    ReportView report_;
    CompareView compare_;
    ColliderExchange exchange_;
    ReviewPage review_;
};

}  // namespace

ToolPtr fit_tool(Models& models, Fitter& fitter, PartEditor& parts, std::function<void(Stage, std::string)> show) {
    return std::make_unique<FitTool>(models, fitter, parts, std::move(show));
}

}  // namespace hitlab
