#include "app/document/models.hpp"
#include "app/tools/fit/collider_view.hpp"
#include "app/tools/fit/exchange.hpp"
#include "app/tools/fit/part_editor.hpp"
#include "app/tools/hitboxes/ragdoll_view.hpp"
#include "app/tools/hitboxes/views.hpp"
#include "app/ui/widgets.hpp"
#include "core/fit/fit.hpp"
#include "core/fit/hitboxes/anatomy.hpp"
#include "core/ops/hitboxes.hpp"
#include "core/view/pick/explain.hpp"

namespace hitlab {
namespace {

class HitboxesTool : public Tool {
public:
    HitboxesTool(Animator& animator, RagdollPlayer& ragdoll, Models& models, PartEditor& parts)
        : animator_(animator), models_(models), parts_(parts), ragdoll_(animator, ragdoll) {}

    [[nodiscard]] const char* name() const override { return "Hitboxes"; }
    [[nodiscard]] std::vector<std::vector<glm::vec2>> icon() const override {
        const auto box = [](float left, float top, float right, float bottom) {
            return std::vector<glm::vec2>{{left, top}, {right, top}, {right, bottom}, {left, bottom}, {left, top}};
        };
        return {box(0.34F, 0, 0.66F, 0.3F),
                box(0.25F, 0.45F, 0.75F, 1),
                {{0.02, 0.45}, {0.02, 0.9}},
                {{0.98, 0.45}, {0.98, 0.9}}};
    }
    [[nodiscard]] std::string hint(const Context& context) const override {
        const FitSubject subject = character(context);
        if (!subject.model) return "Open an animated glTF or FBX to give it hitboxes.";
        if (ragdoll_.takes_clicks(subject)) return "Click a hitbox to shoot it. Esc stands the character up.";
        if (const char* editing = parts_.hint(subject)) return editing;
        return subject.has_parts() ? "Click a hitbox to resize, move or rotate it, in any pose."
                                   : "Press Fit to give it hitboxes that follow its bones.";
    }
    [[nodiscard]] bool applies(const Context& context) const override {
        const ObjectId id = animator_.lead();
        const Rig* rig = context.scene().contains(id) ? rig_of(context.scene()[id]) : nullptr;
        return rig && !rig->bones().empty();
    }

    void reset(Context& /*context*/) override {
        scorer_ = {};
        crowd_ = {};
        physique_ = {};
        ragdoll_.reset();
        has_scores_ = false;
    }

    void take_keys(Context& context) override {
        ragdoll_.take_keys(context, character(context));
        parts_.take_keys(context, character(context));
    }

    void catch_up(Context& context) override { keep_scored(context); }

    bool input(Context& context) override {
        if (ragdoll_.takes_clicks(character(context))) {
            parts_.deselect();
            keep_scored(context);
            ragdoll_.input(context, character(context));
            return is_dragging_ = false;
        }
        const bool was_held = is_dragging_;
        is_dragging_ = parts_.input(context, character(context));
        // Pause the clip, so that the dragged part does not move under the mouse.
        if (is_dragging_ && !was_held) animator_.set_playing(false);
        if (context.pointer.clicked && !is_dragging_) {
            if (const std::optional<Hit> hit = context.surface_under_pointer()) context.document.select({hit->object});
        }
        keep_scored(context);
        return is_dragging_;
    }

    void panel(Context& context) override {
        const FitSubject subject = character(context);
        if (!subject.model) return empty_panel(context);
        follow(context, subject);
        fit_controls(context, subject);
        ImGui::BeginDisabled(ragdoll_.takes_clicks(subject));
        parts_.panel(context, character(context));
        ImGui::EndDisabled();
        results(context);
        follow(context, character(context));
        ragdoll_.panel(context, character(context));
        physique_.panel(context.document, subject.id);
        crowd_.panel(context, animator_, character(context), physique_.physique());
    }

    void draw(Context& context, Sketch& sketch, PaintOptions& scene) override {
        const FitSubject subject = character(context);
        if (!subject.model) return;
        follow(context, subject);
        parts_.draw(sketch, subject);
        scene.skipped = subject.id;
        physique_.draw(context, sketch, subject);
        if (context.viewpoint.tint == Viewpoint::Tint::gaps)
            scene.counted_surface = physique_.surface(subject.pose.value_or(ClipTime{}));
        if (subject != drawn_) posed_ = subject.posed_collider();
        drawn_ = subject;
        FitSubject posed = subject;
        posed.collider = posed_;
        view_.draw_parts(context, sketch, posed, parts_.selected(subject.id, subject.collider));
        ragdoll_.draw(context, sketch, subject);
        if (subject.has_parts() && context.pointer.over && !context.pointer.down)
            name_part_under_pointer(context, sketch, subject);
    }

    [[nodiscard]] bool edits_colliders() const override { return true; }
    [[nodiscard]] const char* report_title() const override { return has_scores_ ? "Scores" : nullptr; }

    void report(Context& context) override {
        const FitSubject subject = character(context);
        if (!subject.has_parts()) return;
        const ClipTime now = animator_.at();
        ImGui::BeginChild("table", {std::min(ui::px(330), 0.5F * ImGui::GetContentRegionAvail().x), 0});
        if (const Result<HitboxScore>* overall = scorer_.overall(); overall && *overall)
            show_frame(context, score_table(**overall, *subject.model->rig(), now.clip));
        ImGui::EndChild();
        ImGui::SameLine();
        ImGui::BeginChild("chart", {0, 0}, false, ImGuiWindowFlags_NoScrollbar);
        const std::vector<FrameScore>* frames = scorer_.along_clip();
        if (now.clip < 0) ui::note("Choose a clip for a chart along it.");
        if (frames && !frames->empty()) {
            if (const std::optional<ClipTime> scrubbed = clip_chart(*frames, now)) animator_.go_to(*scrubbed);
        }
        ImGui::EndChild();
    }

private:
    /// Returns the character whose clip the timeline shows, if it has bones.
    [[nodiscard]] FitSubject character(const Context& context) const {
        const ObjectId id = animator_.lead();
        const Rig* rig = id != no_object && context.stage().is_shown(id) ? rig_of(context.scene()[id]) : nullptr;
        return rig && !rig->bones().empty() ? FitSubject::in_pose(context.document, id) : FitSubject{};
    }

    void follow(const Context& context, const FitSubject& subject) {
        physique_.follow(context.scene()[subject.id]);
        ragdoll_.follow(subject, physique_.physique());
    }

    [[nodiscard]] bool is_humanoid() const {
        return physique_.physique() && physique_.physique()->anatomy().is_humanoid;
    }

    void keep_scored(Context& context) {
        const FitSubject subject = character(context);
        if (subject.model) follow(context, subject);
        has_scores_ = subject.has_parts();
        // Scoring all clips takes too long to follow a drag, so the pose in view is scored while a part is selected.
        const bool scores_pose = !parts_.selected(subject.id, subject.collider).empty() && !animator_.is_playing();
        scorer_.update(context.jobs, {physique_.physique(), has_scores_ ? subject.collider : nullptr},
                       animator_.at().clip, scores_pose ? subject.pose : std::nullopt, ImGui::IsAnyMouseDown());
    }

    /// Goes to a frame, shows its gaps, and centres the view on the posed character.
    void show_frame(const Context& context, const std::optional<ClipTime>& frame) {
        if (!frame || !physique_.physique()) return;
        animator_.go_to(*frame);
        context.viewpoint.tint = Viewpoint::Tint::gaps;
        context.viewpoint.frame(
            physique_.physique()->surface(*frame)->bounds().transformed(character(context).to_world));
    }

    void empty_panel(const Context& context) {
        ui::note(
            "Hitboxes go onto the bones of an animated glTF or FBX, and no model here has any. Open one, or try "
            "Hitboxes in the Samples menu.");
        const ObjectId active = context.document.active();
        const ObjectId root =
            active == no_object || !context.scene()[active].node ? no_object : root_above(context.scene(), active);
        if (root == no_object) return;
        ui::note("A file that is split into its nodes has no skeleton.");
        if (ui::button("Join it into one model", "Edits of its nodes are dropped.", ui::Emphasis::plain, -1))
            models_.join(root);
    }

    void shape_toggles() {
        constexpr std::array<std::pair<ShapeType, const char*>, 3> kinds{
            {{ShapeType::capsule, "Capsules"}, {ShapeType::box, "Boxes"}, {ShapeType::sphere, "Spheres"}}};
        for (const auto& [type, label] : kinds) {
            if (type != kinds[0].first) ImGui::SameLine(0, ui::px(12));
            bool is_allowed = std::ranges::count(options_.shapes, type) > 0;
            if (!ui::toggle(label, is_allowed)) continue;
            if (is_allowed) options_.shapes.push_back(type);
            if (!is_allowed && options_.shapes.size() > 1) std::erase(options_.shapes, type);
        }
    }

    void fit_controls(Context& context, const FitSubject& subject) {
        ui::slider("Max parts", options_.parts, 1, HitboxOptions::max_parts, "Ctrl-click to type a number.", true);
        shape_toggles();
        ui::toggle("The same left and right", options_.mirrors,
                   "Where the rig and its skin are the same on both sides.");
        if (is_humanoid()) {
            ui::row_label("Head margin",
                          "The next fit makes the head this much larger on every side, so that headshots are easier.");
            ui::length_field("Head margin", options_.head_margin, "None");
        }
        if (ui::button(parts_by_lock(subject.collider, true).empty() ? "Fit##hitboxes" : "Fit the rest",
                       "Fit hitboxes to all ticked clips at once. Locked ones stay. Copies that share its collider get "
                       "them too.",
                       physique_.physique() ? ui::Emphasis::chosen : ui::Emphasis::disabled, -1.0F / 3))
            fit(context, subject);
        ImGui::SameLine();
        if (ui::button("Import…", "Hitboxes from a collider file.", ui::Emphasis::plain, -1.0F / 3))
            ColliderExchange::ask_to_import(context, subject);
        ImGui::SameLine();
        FitSubject exported = subject;
        if (!subject.has_parts()) exported.collider = nullptr;
        exchange_.select_skin(physique_.selection());
        exchange_.export_button(context, exported, -1.0F / 3);
    }

    void fit(Context& context, const FitSubject& subject) {
        std::vector<ObjectId> copies = context.scene().all();
        std::erase_if(copies, [&](ObjectId id) {
            return context.scene()[id].model != subject.model || context.scene()[id].collider.shape != subject.collider;
        });
        HitboxOptions options = options_;
        if (!is_humanoid()) options.head_margin = 0;
        const ops::HitboxRequest request{.model = {.asset = subject.model},
                                         .options = options,
                                         .selection = physique_.selection(),
                                         .locked = parts_by_lock(subject.collider, true),
                                         .scores = false};
        const auto work = [this, request](ObjectChanges& changes, Progress& progress) -> Result<Jobs::Finish> {
            HITLAB_TRY(report, ops::run(request, &progress));
            for (auto& [id, object] : changes) object.value().collider = {std::nullopt, report.collider};
            return [this] { wants_report = has_scores_ = true; };
        };
        context.edits.make_colliders("Fit hitboxes", copies, work);
    }

    void results(const Context& context) {
        const FitSubject subject = character(context);
        if (!physique_.physique()) return ui::note("Nothing to fit to: " + physique_.fault(), palette::warning);
        if (!subject.has_parts()) return;
        if (parts_.selected(subject.id, subject.collider).empty())
            return show_frame(context, score_figures(scorer_, *subject.model->rig(), has_zones(*subject.collider)));
        const Result<HitboxScore>* overall = scorer_.overall();
        const auto percent = [](const Score* score) {
            return score ? fmt::format("{:.1f}%", 100 * score->agreement) : "…";
        };
        ui::heading("Shots that agree");
        ui::figure("In this pose", percent(animator_.is_playing() ? nullptr : scorer_.frame()));
        ui::figure("Over all clips", percent(overall && *overall ? &(*overall)->score : nullptr));
    }

    static void name_part_under_pointer(const Context& context, Sketch& sketch, const FitSubject& subject) {
        const std::vector<Hit> hits = parts_along(subject, context.pointer.ray);
        if (hits.empty()) return;
        const Part& part = subject.collider->parts()[hits[0].object];
        if (!part.name.empty()) sketch.label(subject.to_world(hits[0].point), name_with_zone(part), palette::text, 18);
    }

    Animator& animator_;
    Models& models_;
    PartEditor& parts_;
    HitboxOptions options_;
    bool has_scores_ = false, is_dragging_ = false;
    PhysiqueView physique_;
    HitboxScorer scorer_;
    ColliderView view_;
    /// The last drawn subject and its posed collider. A new collider in each frame would rebuild the render meshes.
    FitSubject drawn_;
    ColliderPtr posed_;
    ColliderExchange exchange_;
    CrowdView crowd_;
    RagdollView ragdoll_;
};

}  // namespace

ToolPtr hitboxes_tool(Animator& animator, RagdollPlayer& ragdoll, Models& models, PartEditor& parts) {
    return std::make_unique<HitboxesTool>(animator, ragdoll, models, parts);
}

}  // namespace hitlab
