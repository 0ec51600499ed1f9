#include "app/document/settings.hpp"
#include "app/tools/fit/collider_view.hpp"
#include "app/tools/fit/compare_view.hpp"
#include "app/tools/fit/exchange.hpp"
#include "app/tools/fit/part_editor.hpp"

namespace hitlab {
namespace {

constexpr const char* fitting_job = "Fitting";
/// The lower panel grows to this many points for the plot.
constexpr double plot_height = 290;

/// The latest collider of a running search, from its thread to the window's.
class Preview {
public:
    explicit Preview(ObjectId object) : object_(object) {}

    void set(std::vector<Shape> parts) {
        ColliderPtr collider = make_collider(std::move(parts));
        const std::scoped_lock lock(mutex_);
        collider_ = std::move(collider);
    }
    [[nodiscard]] ColliderPtr of(ObjectId object) const {
        const std::scoped_lock lock(mutex_);
        return object == object_ ? collider_ : nullptr;
    }

private:
    ObjectId object_;
    mutable std::mutex mutex_;
    ColliderPtr collider_;
};

class FitTool : public Tool {
public:
    explicit FitTool(Settings& settings) : settings_(settings) {}

    [[nodiscard]] const char* name() const override { return "Fit"; }
    [[nodiscard]] std::vector<std::vector<glm::vec2>> icon() const override {
        return {{{0, 0.45}, {0.55, 0.45}, {0.55, 1}, {0, 1}, {0, 0.45}},
                {{0.35, 0.45}, {0.35, 0.2}, {0.55, 0}, {0.8, 0}, {1, 0.2}, {1, 0.45}, {0.8, 0.65}, {0.55, 0.65}}};
    }
    [[nodiscard]] std::string hint(const Context& context) const override {
        if (!FitSubject::of(context.document).model) return "Click the model to fit a collider to.";
        return parts_.is_marking() ? "Drag over the model to mark a region."
                                   : "Click a part to move, turn or resize it (W, E, R). Shift-click selects more.";
    }

    void reset(Context& /*context*/) override {
        parts_ = {};
        preview_.reset();
        options_.tolerance = 0;
    }

    void take_keys(Context& context) override { parts_.take_keys(context, FitSubject::of(context.document)); }

    bool input(Context& context) override {
        if (!context.jobs.find(fitting_job)) preview_.reset();
        const bool taken = !preview_ && parts_.input(context, FitSubject::of(context.document));
        if (const std::optional<Hit> hit =
                context.pointer.clicked && !taken ? context.surface_under_pointer() : std::nullopt)
            context.document.select({hit->object});
        const FitSubject subject = FitSubject::of(context.document);
        const ColliderPtr previewed = preview_ ? preview_->of(subject.id) : nullptr;
        view_.update(context, subject, previewed ? previewed : subject.collider, options_.tolerance);
        return taken;
    }

    void panel(Context& context) override {
        const FitSubject subject = FitSubject::of(context.document);
        if (!subject.model) return ui::note("Click a model, or select one in the hierarchy, to fit a collider to it.");
        bool refit = edit_options(subject);
        refit |= ui::button("Fit##run", "Locked parts stay as they are.", ui::Emphasis::chosen, -1.0F / 3);
        ImGui::SameLine();
        if (ui::button("Compare", "Fit every kind at several sizes, and plot agreement against cost.",
                       ui::Emphasis::plain, -1.0F / 3)) {
            compare_.start(context, subject, options_.tolerance, [this] {
                wants_report = true;
                settings_.bottom_height = std::max(settings_.bottom_height, plot_height);
            });
        }
        ImGui::SameLine();
        exchange_.export_button(context, subject, -1.0F / 3);
        view_.panel(subject);
        if (ui::section("Goals")) edit_goal(subject);
        if (ui::section("By hand")) hand_panel(context, subject);
        if (refit) start(context, FitSubject::of(context.document), false);
    }

    [[nodiscard]] const char* report_title() const override { return "Comparison"; }
    void report(Context& context) override { compare_.draw(context, FitSubject::of(context.document)); }

    void draw(Context& context, Sketch& sketch, PaintOptions& scene) override {
        const FitSubject subject = FitSubject::of(context.document);
        view_.draw(sketch, scene, subject, preview_ ? std::set<std::size_t>() : parts_.selected());
        if (subject.model && !preview_) parts_.draw(context, sketch, subject);
        if (parts_.is_marking()) scene.skipped = no_object;
    }

private:
    /// True if any changed.
    bool edit_options(const FitSubject& subject) {
        int kind = static_cast<int>(options_.kind) - static_cast<int>(ColliderKind::primitives);
        bool changed = ui::choice(kind,
                                  {{"Primitives", "Boxes, capsules and spheres, mixed: cheap in every engine."},
                                   {"Boxes##fit"},
                                   {"Capsules##fit"},
                                   {"Spheres##fit"},
                                   {"Hulls##fit", "Convex hulls: the closest solid fit."},
                                   {"Simplified", "One mesh with fewer triangles."}},
                                  3);
        options_.kind = static_cast<ColliderKind>(kind + static_cast<int>(ColliderKind::primitives));
        if (options_.kind == ColliderKind::simplified)
            return ui::slider("Triangles", options_.triangles, 4, 20'000, "The most that it may have.", true) ||
                   changed;

        changed |= ui::slider("Parts", options_.parts, 1, FitOptions::most_parts,
                              "The most that it may use. A part that does not help is dropped.", true);
        constexpr std::array presets{3, 90, FitOptions::most_parts};
        auto preset = static_cast<int>(std::ranges::find(presets, options_.parts) - presets.begin());
        ui::row_label("");
        if (ui::choice(preset,
                       {{"Low", "Up to 3 parts."}, {"Medium", "Up to 90 parts."}, {"High", "Up to 999 parts."}})) {
            options_.parts = presets[preset];
            changed = true;
        }
        changed |= ui::toggle("Enclose", options_.enclose,
                              "Leave no point of the model outside, so that no shot passes through.");
        // Finding out takes a moment on a large model, so there it is left to the fit.
        if (std::exchange(mirror_known_for_, subject.model) != subject.model)
            is_symmetric_ =
                subject.model->model().mesh.triangles.size() > 150'000 || has_mirror_symmetry(subject.model->surface());
        options_.symmetric &= is_symmetric_;
        ImGui::SameLine(0, ui::px(18));
        ImGui::BeginDisabled(!is_symmetric_);
        changed |=
            ui::toggle("Mirror", options_.symmetric,
                       is_symmetric_ ? "Make the parts mirror images of each other." : "This model is not symmetric.");
        ImGui::EndDisabled();
        return changed;
    }

    void edit_goal(const FitSubject& subject) {
        const auto share = [](const char* title, const char* label, std::optional<double>& value, double usual,
                              std::string_view tip) {
            bool wanted = value.has_value();
            if (ui::toggle(title, wanted, tip)) value = wanted ? std::optional(usual) : std::nullopt;
            if (double percent = 100 * value.value_or(0); value && ui::number(label, percent, "%", {0, 100}, {}, 0.05))
                value = percent / 100;
        };
        share("Use the fewest parts", "To reach", goal_.agreement, 0.9, "That reach an agreement.");
        share("Bound the leak", "To at most", goal_.max_leak, 0.01, "The share of shots that pass through the model.");
        ui::toggle("Choose the cheapest kind", goal_.any_kind, "That meets these goals.");
        double tolerance =
            options_.tolerance > 0 ? options_.tolerance : usual_tolerance * subject.model->bounds().diagonal();
        if (ui::number("Tolerance", tolerance, "m", {0, 1e9},
                       "How far apart two hits may be and still agree. 0 restores 2% of the model's diagonal."))
            options_.tolerance = tolerance;
        ui::integer("Hull vertices", options_.hull_vertices, 4, 255, "The most that a hull may have.");
    }

    void hand_panel(Context& context, const FitSubject& subject) {
        ImGui::BeginDisabled(preview_ != nullptr);
        parts_.panel(context, subject, options_.hull_vertices);
        ImGui::EndDisabled();
        if (ui::button("Refine", "Polish the parts that are not locked, keeping their number and types.",
                       ui::enabled_if(subject.collider != nullptr), -0.5F))
            start(context, subject, true);
        ImGui::SameLine();
        if (ui::button("Import…", "A collider file, an OBJ of convex groups, or a model with UCX_ meshes.",
                       ui::Emphasis::plain, -0.5F))
            ColliderExchange::ask_to_import(context, subject);
    }

    void start(Context& context, const FitSubject& subject, bool only_refine) {
        FitOptions options = options_;
        std::vector<Shape> free;
        std::tie(options.locked, free) = parts_.locked_and_free(subject);
        options.enclose &= options.kind != ColliderKind::simplified;
        const ColliderPtr shown = preview_ ? preview_->of(subject.id) : nullptr;
        preview_ = std::make_shared<Preview>(subject.id);
        if (shown) preview_->set(shown->parts());
        context.jobs.start(
            fitting_job,
            [=, this, &context, goal = goal_, preview = preview_](Progress& progress) -> Result<Jobs::Finish> {
                const FitWatcher watcher{&progress, [&](std::vector<Shape> parts) { preview->set(std::move(parts)); }};
                const auto polished = [&](const std::vector<Shape>& parts) {
                    return FitResult{.collider = make_collider(parts)};
                };
                HITLAB_TRY(result, only_refine ? refine(subject.model->surface(), free, options, watcher).map(polished)
                                               : fit_to_goal(subject.model->surface(), options, goal, watcher));
                return [=, this, &context] {
                    subject.set_parts(context, only_refine ? "Refine collider" : "Fit collider",
                                      result.collider->parts());
                    parts_.adopt(FitSubject::of(context.document).collider,
                                 context.document.active() == subject.id ? options.locked.size() : 0);
                    if (!result.meets_goal)
                        context.notices.tell(
                            Notice::Level::warning,
                            "The goal is out of reach within these limits. This is the best that was found.");
                };
            });
    }

    FitOptions options_;
    FitGoal goal_;
    AssetPtr mirror_known_for_;
    bool is_symmetric_ = false;
    std::shared_ptr<Preview> preview_;
    ColliderView view_;
    PartEditor parts_;
    CompareView compare_;
    ColliderExchange exchange_;
    Settings& settings_;
};

}  // namespace

ToolPtr fit_tool(Settings& settings) {
    return std::make_unique<FitTool>(settings);
}

}  // namespace hitlab
