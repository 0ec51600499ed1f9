#include "app/tools/fit/compare_view.hpp"

#include "app/ui/charts.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

Color color_of(ColliderKind kind) {
    return is_searched(kind)
               ? palette::series(static_cast<std::size_t>(kind) - static_cast<std::size_t>(ColliderKind::primitives))
               : rgb(0xc5cad6);
}

std::optional<std::size_t> draw_shots_plot(const Comparison& comparison, bool by_sweeps, const ColliderPtr& current) {
    const auto cost = by_sweeps ? &Candidate::sweep_seconds : &Candidate::ray_seconds;
    ui::ScatterPlot plot{{}, comparison.best_trade_offs(cost), format_seconds};
    for (std::size_t i = 0; i < comparison.candidates.size(); ++i) {
        const Candidate& each = comparison.candidates[i];
        const bool is_named =
            i == comparison.recommended || !is_searched(each.fit.kind) || std::ranges::count(plot.line, i) > 0;
        plot.points.push_back(
            {{each.*cost, each.fit.score.agreement},
             color_of(each.fit.kind),
             fmt::format("{}: {:.1f}%, {}", each.label(), 100 * each.fit.score.agreement, format_seconds(each.*cost)),
             is_named ? each.label().substr(0, each.label().find(',')) : "",
             each.fit.collider == current});
    }
    return plot.draw(ImGui::GetContentRegionAvail());
}

std::optional<std::size_t> draw_shots_table(const Comparison& comparison, bool by_sweeps, const ColliderPtr& current) {
    std::optional<std::size_t> clicked;
    if (!ui::begin_table("candidates",
                         {{"Collider", 0}, {" Agrees", 42}, {" Cost", 46}, {" Memory", 52}, {" Fit", 44}}))
        return clicked;
    ui::visible_rows(comparison.candidates.size(), [&](std::size_t i) {
        const Candidate& each = comparison.candidates[i];
        ImGui::TableNextColumn();
        ui::swatch(color_of(each.fit.kind));
        if (ui::selectable(replace_all(each.label(), " triangles", ""), each.fit.collider == current,
                           ImGuiSelectableFlags_SpanAllColumns))
            clicked = i;
        ui::cell_right(fmt::format("{:.1f}%", 100 * each.fit.score.agreement));
        ui::cell_right(format_seconds(by_sweeps ? each.sweep_seconds : each.ray_seconds));
        ui::cell_right(format_bytes(each.fit.collider->bytes()));
        ui::cell_right(fmt::format("{:.2f} s", each.fit.seconds));
    });
    ImGui::EndTable();
    return clicked;
}

/// Draws a bar across the fraction `share` of a table's next cell.
void draw_cost_bar(double share, Color color) {
    ImGui::TableNextColumn();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float height = ImGui::GetTextLineHeight();
    const float width = std::max(ui::px(2), static_cast<float>(share) * ImGui::GetContentRegionAvail().x);
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + 0.25F * height},
                                              {corner.x + width, corner.y + 0.8F * height}, ui::packed(color),
                                              ui::px(2));
}

std::optional<std::size_t> draw_contact_table(const ContactComparison& comparison, const ColliderPtr& current) {
    std::optional<std::size_t> clicked;
    if (!ui::begin_table("contact",
                         {{"Collider", 190}, {"Checks", 160}, {" Gap", 58}, {" Shots", 48}, {" A step", 58}, {"", 0}}))
        return clicked;
    const double max_step_seconds =
        std::ranges::max_element(comparison.candidates, {}, &ContactCandidate::step_seconds)->step_seconds;
    ui::visible_rows(comparison.candidates.size(), [&](std::size_t i) {
        const ContactCandidate& each = comparison.candidates[i];
        const bool passes = each.checks.passes();
        ImGui::TableNextColumn();
        if (ui::selectable(each.label(), each.fit.collider == current, ImGuiSelectableFlags_SpanAllColumns))
            clicked = i;
        if (passes) {
            ui::cell(i == comparison.recommended ? "Passes, recommended" : "Passes", palette::good);
        } else {
            ui::tooltip(each.checks.faults());
            ui::cell("Fails: " + each.failures(), palette::warning);
        }
        ui::cell_right(format_metres(each.checks.gap));
        ui::cell_right(fmt::format("{:.1f}%", 100 * each.fit.score.agreement));
        ui::cell_right(format_seconds(each.step_seconds));
        draw_cost_bar(each.step_seconds / max_step_seconds, passes ? palette::good : faded(palette::muted, 0.5));
    });
    ImGui::EndTable();
    return clicked;
}

/// Compares at the model's world scale, so that gaps are true lengths. The colliders are returned in model space.
Result<ContactComparison> compare_at_scale(const ColliderPtr& model, double scale,
                                           const ContactComparisonOptions& options, Progress& progress) {
    if (scale == 1) return compare_for_contact(model, options, &progress);
    HITLAB_TRY(comparison, compare_for_contact(transformed(*model, {Mat3(scale)}), options, &progress));
    for (ContactCandidate& each : comparison.candidates)
        each.fit.collider = transformed(*each.fit.collider, {Mat3(1 / scale)});
    return std::move(comparison);
}

void apply_candidate(const Context& context, const FitSubject& subject, const ObjectCollider& collider) {
    Object object = context.scene()[subject.id];
    object.collider = collider;
    context.edits.swap_colliders("Apply collider", {{subject.id, object}});
}

}  // namespace

void CompareView::start(Context& context, const FitSubject& subject, const FitOptions& options,
                        const std::function<void()>& reveal) {
    contact_options_.fit = options;
    partial_.reset();
    if (options.purpose == FitPurpose::contact) return start_for_contact(context, subject, reveal);
    const auto partial = std::make_shared<PartialComparison>(subject.model);
    partial_ = partial;
    context.jobs.start("Comparing", [this, partial, options](Progress& progress) -> Result<Jobs::Finish> {
        const auto show = [&](const Comparison& so_far) {
            const std::scoped_lock lock(partial->mutex);
            partial->comparison = so_far;
        };
        HITLAB_TRY(comparison, compare(partial->model->surface(), options.tolerance, &progress, show));
        return [=, this] {
            partial_.reset();
            model_ = partial->model;
            result_ = comparison;
        };
    });
    reveal();
}

void CompareView::start_for_contact(Context& context, const FitSubject& subject, const std::function<void()>& reveal) {
    const double scale = max_component(subject.scale());
    context.jobs.start("Comparing",
                       [this, model = subject.model, scale, options = contact_options_,
                        reveal](Progress& progress) -> Result<Jobs::Finish> {
                           HITLAB_TRY(comparison, compare_at_scale(model->solid_surface(), scale, options, progress));
                           return [=, this] {
                               model_ = model;
                               result_ = comparison;
                               reveal();
                           };
                       });
}

void CompareView::draw(Context& context, const FitSubject& subject) {
    if (const std::shared_ptr<PartialComparison> partial = partial_.lock();
        partial && partial->model == subject.model) {
        std::unique_lock lock(partial->mutex);
        Comparison so_far = partial->comparison;
        lock.unlock();
        so_far.recommended = so_far.candidates.size();
        so_far.advice =
            fmt::format("{} so far. The advice comes with the last.", counted(so_far.candidates.size(), "collider"));
        return so_far.candidates.empty() ? ui::note(so_far.advice) : draw_for_shots(context, subject, so_far);
    }
    if (!model_ || model_ != subject.model)
        return ui::note(
            "Press Compare to fit several colliders, and see how well each does its job and what it costs.");
    std::visit(Overloaded{[&](const Comparison& shots) { draw_for_shots(context, subject, shots); },
                          [&](const ContactComparison& contact) { draw_for_contact(context, subject, contact); }},
               result_);
}

void CompareView::draw_for_contact(Context& context, const FitSubject& subject, const ContactComparison& comparison) {
    ui::note(comparison.advice, palette::text);
    for (const PhysicsEngine& engine : physics_engines()) {
        if (&engine == comparison.engine) continue;
        if (!ui::button(fmt::format("Time them in {}", engine.title).c_str(), "The order can differ between engines."))
            continue;
        contact_options_.engine = &engine;
        start_for_contact(context, subject, [] {});
    }
    if (const std::optional<std::size_t> clicked = draw_contact_table(comparison, subject.collider))
        apply_candidate(context, subject, {std::nullopt, comparison.candidates[*clicked].fit.collider});
}

void CompareView::draw_for_shots(Context& context, const FitSubject& subject, const Comparison& comparison) {
    ui::note(comparison.advice, palette::text);
    ImGui::BeginChild("plot", {ImGui::GetContentRegionAvail().x * 0.5F, 0});
    ui::choice(by_sweeps_, {{"Agreement by ray cost"}, {"By sphere cast cost"}});
    std::optional<std::size_t> clicked = draw_shots_plot(comparison, by_sweeps_, subject.collider);
    ImGui::EndChild();
    ImGui::SameLine();
    if (const std::optional<std::size_t> row = draw_shots_table(comparison, by_sweeps_, subject.collider))
        clicked = row;
    if (!clicked) return;
    const FitResult& fit = comparison.candidates[*clicked].fit;
    apply_candidate(context, subject,
                    {is_searched(fit.kind) ? std::nullopt : std::optional(fit.kind),
                     fit.kind == ColliderKind::mesh ? subject.model->surface() : fit.collider});
}

}  // namespace hitlab
