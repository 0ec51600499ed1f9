#include "app/document/models.hpp"
#include "app/document/settings.hpp"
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

/// The lower panel grows to this many points for the plot.
constexpr double plot_height = 290;

class FitTool : public Tool {
public:
    FitTool(Settings& settings, Models& models, Fitter& fitter, std::function<void(Stage, std::string)> show)
        : settings_(settings), models_(models), fitter_(fitter), review_(std::move(show)) {}

    [[nodiscard]] const char* name() const override { return "Fit"; }
    [[nodiscard]] std::vector<std::vector<glm::vec2>> icon() const override {
        return {{{0, 0.45}, {0.55, 0.45}, {0.55, 1}, {0, 1}, {0, 0.45}},
                {{0.35, 0.45}, {0.35, 0.2}, {0.55, 0}, {0.8, 0}, {1, 0.2}, {1, 0.45}, {0.8, 0.65}, {0.55, 0.65}}};
    }
    [[nodiscard]] std::string hint(const Context& context) const override {
        const FitSubject subject = FitSubject::of(context.document);
        if (!subject.model) return "Click the model to fit a collider to.";
        if (is_in_a_clip(context)) return "A character in a clip gets its colliders from the Hitboxes tool.";
        if (report_.is_dropping()) return report_.drop_verdict(context);
        if (parts_.is_marking()) return "Drag over the model to mark a region.";
        if (!subject.collider || subject.has_own_mesh())
            return "Press Fit to give it a collider of a few simple parts.";
        return "Click a part to move, rotate or resize it (W, E, R). Shift-click selects more.";
    }

    void reset(Context& context) override {
        parts_ = {};
        report_ = {};
        is_by_hand_ = unit_is_right_ = false;
        fitter_.options.max_gap = fitter_.options.tolerance = 0;
        fitter_.leave_out.clear();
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
        if (context.pressed({'\x1b'}) && report_.clear()) std::erase(context.keys, KeyPress{'\x1b'});
        parts_.take_keys(context, FitSubject::of(context.document));
    }

    bool input(Context& context) override {
        review_.update();
        const bool taken = can_edit(context) && parts_.input(context, FitSubject::of(context.document));
        if (taken && !parts_.selected().empty()) is_by_hand_ = true;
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
        const FitSubject subject = FitSubject::of(context.document);
        if (!subject.model) return scene_panel(context);
        if (is_in_a_clip(context)) return clip_panel(context);
        const bool was_by_hand = is_by_hand_;
        ui::segments(is_by_hand_, "Automatic", "By hand");
        if (was_by_hand && !is_by_hand_) parts_.deselect();
        if (!was_by_hand && is_by_hand_ && report_.is_dropping()) report_.clear();
        if (is_by_hand_) {
            hand_panel(context, subject);
        } else {
            automatic_panel(context, subject);
        }
    }

    void draw(Context& context, Sketch& sketch, PaintOptions& scene) override {
        FitSubject shown = FitSubject::of(context.document);
        if (!shown.model || !context.scene().is_shown(shown.id) || is_in_a_clip(context)) return;
        if (can_edit(context)) parts_.draw(context, sketch, shown);
        report_.draw(sketch, shown);
        scene.grid &= !report_.is_dropping();
        if (const ColliderPtr preview = fitter_.preview_of(shown.model)) shown.collider = preview;
        shown.to_world = report_.pose(context, shown);
        if (parts_.is_marking()) shown.collider = nullptr;
        const ops::ScoreReport* grades = report_.grades(shown);
        view_.draw(sketch, scene, shown, can_edit(context) ? parts_.selected() : std::set<std::size_t>(),
                   grades ? grades->flaws : std::span<const Flaw>());
    }

    [[nodiscard]] bool picks_colliders() const override { return true; }
    [[nodiscard]] const char* report_title() const override { return "Comparison"; }
    void report(Context& context) override { compare_.draw(context, FitSubject::of(context.document)); }

    bool open_folder(Context& context, const Path& folder, const ImportOptions& import) override {
        review_.open(context, folder, import);
        return true;
    }
    [[nodiscard]] bool has_page(const Context& context) const override { return review_.is_shown(context); }
    void page(Context& context, const Rect& area) override { review_.draw(context, area); }

private:
    [[nodiscard]] bool can_edit(const Context& context) const {
        return !report_.is_dropping() && !is_in_a_clip(context) &&
               !fitter_.is_fitting(FitSubject::of(context.document).model);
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
            std::optional<ColliderChoice> picked = pick_collider(ColliderChoice::of(fitter_.options));
            if (ui::button(group == no_object ? "Fit everything" : "Fit all that is in it",
                           "Objects that share a model are fitted once.", ui::Emphasis::chosen, -1))
                picked = ColliderChoice::of(fitter_.options);
            if (picked) {
                picked->apply_to(fitter_.options);
                fitter_.fit(group == no_object ? FitScope::everything : FitScope::subtree);
            }
            ui::note("Click a model to fit it alone, and to see its report card.");
        }
        const FileNodePtr node = group == no_object ? nullptr : context.scene()[group].node;
        if (node && node->is_root() && !node->is_gone &&
            ui::button("Join it into one model", "To give the whole file one collider. Edits of its nodes are dropped.",
                       ui::Emphasis::plain, -1))
            models_.join(group);
        if (context.scene().size() > 0) ImGui::Separator();
        review_.entry_button(context);
    }

    void automatic_panel(Context& context, const FitSubject& subject) {
        confirm_unit(subject);
        const bool refits = choose_fit(context, subject);
        action_buttons(context, subject, refits);

        ImGui::BeginDisabled(fitter_.is_fitting(subject.model));
        report_.panel(context, subject, false);
        ImGui::EndDisabled();
        view_buttons(context, subject);
        if (!ui::section("More")) return;
        advanced_options_.draw(fitter_, subject.model);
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

    /// Draws the fit's controls, and returns whether a change requires a new fit.
    bool choose_fit(const Context& context, const FitSubject& subject) {
        FitOptions& options = fitter_.options;
        const ObjectCollider& collider = context.scene()[subject.id].collider;
        const std::optional<ColliderChoice> made_by = fitter_.choice_of(collider);
        const double default_gap = default_max_gap(subject.scaled_bounds());
        // The report card also checks against the gap, so changing it does not refit a collider that was made another
        // way.
        const bool is_ours = (made_by && made_by->is_for_contact) || subject.has_own_mesh();
        bool refits = edit_gap(options.max_gap, default_gap) && is_ours && ColliderChoice::of(options).is_for_contact;
        if (const std::optional<ColliderChoice> picked = pick_collider(ColliderChoice::of(options))) {
            picked->apply_to(options);
            refits = true;
        }
        if (ColliderChoice::of(options).is_for_shots()) refits |= edit_size_limit(options);
        if (context.scene().size() > 1) pick_scope(fitter_.scope);
        return refits;
    }

    void action_buttons(Context& context, const FitSubject& subject, bool refits) {
        refits |= ui::button("Fit##run", "Locked parts stay as they are.", ui::Emphasis::chosen, -1.0F / 3);
        if (refits) {
            const std::vector<Part> locked = parts_.locked_and_free(subject).first;
            report_.clear();
            fitter_.fit(fitter_.scope, locked, keeping_locks(context, subject, locked.size()));
        }
        ImGui::SameLine();
        if (ui::button("Compare", "Fit every kind at several sizes, and see what each costs.", ui::Emphasis::plain,
                       -1.0F / 3)) {
            compare_.start(context, subject, fitter_.options, [this] {
                wants_report = true;
                settings_.bottom_height = std::max(settings_.bottom_height, plot_height);
            });
        }
        ImGui::SameLine();
        exchange_.export_button(context, subject, -1.0F / 3);
    }

    void view_buttons(Context& context, const FitSubject& subject) {
        report_.drop_button(context, subject, ui::px(74));
        ImGui::SameLine();
        view_.mode_buttons();
    }

    void hand_panel(Context& context, const FitSubject& subject) {
        ImGui::BeginDisabled(!can_edit(context));
        parts_.panel(context, subject, fitter_.options.hull_vertices);
        const FitSubject edited = FitSubject::of(context.document);
        if (parts_.selected().empty()) {
            const bool has_parts = edited.collider && !edited.has_own_mesh();
            if (ui::button("Refine for shots",
                           "Optimise the parts that are not locked, keeping their number and types.",
                           ui::enabled_if(has_parts), -0.5F)) {
                const auto [locked, free] = parts_.locked_and_free(edited);
                fitter_.refine(locked, free, keeping_locks(context, edited, locked.size()));
            }
            ImGui::SameLine();
            if (ui::button("Import…", "A collider file, an OBJ of convex groups, or a model with UCX_ meshes.",
                           ui::Emphasis::plain, -0.5F))
                ColliderExchange::ask_to_import(context, edited);
        }
        ImGui::EndDisabled();
        report_.panel(context, edited, !parts_.selected().empty());
        view_buttons(context, edited);
    }

    /// Returns a callback that locks the first `count` parts again after a fit.
    std::function<void()> keeping_locks(const Context& context, const FitSubject& subject, std::size_t count) {
        return [this, &context, id = subject.id, count] {
            if (context.document.active() == id) parts_.adopt(FitSubject::of(context.document), count);
        };
    }

    Settings& settings_;
    Models& models_;
    Fitter& fitter_;
    bool is_by_hand_ = false;
    /// Whether the user has confirmed that this scene really is so large.
    bool unit_is_right_ = false;
    AdvancedFitOptions advanced_options_;
    ColliderView view_;
    ReportView report_;
    PartEditor parts_;
    CompareView compare_;
    ColliderExchange exchange_;
    ReviewPage review_;
};

}  // namespace

ToolPtr fit_tool(Settings& settings, Models& models, Fitter& fitter, std::function<void(Stage, std::string)> show) {
    return std::make_unique<FitTool>(settings, models, fitter, std::move(show));
}

}  // namespace hitlab
