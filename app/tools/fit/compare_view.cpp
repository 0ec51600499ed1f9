#include "app/tools/fit/compare_view.hpp"

#include "app/ui/scatter_plot.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

Color color_of(ColliderKind kind) {
    return is_searched(kind)
               ? palette::series(static_cast<std::size_t>(kind) - static_cast<std::size_t>(ColliderKind::primitives))
               : rgb(0xc5cad6);
}

}  // namespace

void CompareView::start(Context& context, const FitSubject& subject, double tolerance,
                        const std::function<void()>& when_done) {
    context.jobs.start("Comparing",
                       [this, model = subject.model, tolerance, when_done](Progress& progress) -> Result<Jobs::Finish> {
                           HITLAB_TRY(comparison, compare(model->surface(), tolerance, &progress));
                           return [=, this] {
                               model_ = model;
                               comparison_ = comparison;
                               when_done();
                           };
                       });
}

std::optional<std::size_t> CompareView::draw_plot(const ColliderPtr& current) const {
    const auto cost = by_sweeps_ ? &Candidate::sweep_seconds : &Candidate::ray_seconds;
    ui::ScatterPlot plot{{}, comparison_.best_trade_offs(cost), format_seconds};
    for (std::size_t i = 0; i < comparison_.candidates.size(); ++i) {
        const Candidate& each = comparison_.candidates[i];
        const bool is_named =
            i == comparison_.recommended || !is_searched(each.fit.kind) || std::ranges::count(plot.line, i) > 0;
        plot.points.push_back(
            {{each.*cost, each.fit.score.agreement},
             color_of(each.fit.kind),
             fmt::format("{}: {:.1f}%, {}", each.label(), 100 * each.fit.score.agreement, format_seconds(each.*cost)),
             is_named ? each.label().substr(0, each.label().find(',')) : "",
             each.fit.collider == current});
    }
    return plot.draw(ImGui::GetContentRegionAvail());
}

std::optional<std::size_t> CompareView::draw_table(const ColliderPtr& current) const {
    std::optional<std::size_t> clicked;
    if (!ui::begin_table("candidates",
                         {{"Collider", 0}, {" Agrees", 42}, {" Cost", 46}, {" Memory", 52}, {" Fit", 44}}))
        return clicked;
    ui::visible_rows(comparison_.candidates.size(), [&](std::size_t i) {
        const Candidate& each = comparison_.candidates[i];
        ImGui::TableNextColumn();
        ui::swatch(color_of(each.fit.kind));
        if (ui::selectable(replace_all(each.label(), " triangles", ""), each.fit.collider == current,
                           ImGuiSelectableFlags_SpanAllColumns))
            clicked = i;
        ui::cell_right(fmt::format("{:.1f}%", 100 * each.fit.score.agreement));
        ui::cell_right(format_seconds(by_sweeps_ ? each.sweep_seconds : each.ray_seconds));
        ui::cell_right(format_bytes(each.fit.collider->bytes()));
        ui::cell_right(fmt::format("{:.2f} s", each.fit.seconds));
    });
    ImGui::EndTable();
    return clicked;
}

void CompareView::draw(Context& context, const FitSubject& subject) {
    if (!model_ || model_ != subject.model)
        return ui::note(
            "Press Compare to fit every kind of collider, and plot how well each agrees against what it costs.");
    ui::note(comparison_.advice, palette::text);
    ImGui::BeginChild("plot", {ImGui::GetContentRegionAvail().x * 0.5F, 0});
    ui::choice(by_sweeps_, {{"Agreement by ray cost"}, {"By sphere cast cost"}});
    std::optional<std::size_t> clicked = draw_plot(subject.collider);
    ImGui::EndChild();
    ImGui::SameLine();
    if (const std::optional<std::size_t> row = draw_table(subject.collider)) clicked = row;
    if (!clicked) return;
    const FitResult& fit = comparison_.candidates[*clicked].fit;
    Object object = context.scene()[subject.id];
    object.collider = {is_searched(fit.kind) ? std::nullopt : std::optional(fit.kind),
                       fit.kind == ColliderKind::mesh ? subject.model->surface() : fit.collider};
    context.edits.swap_colliders("Apply collider", {{subject.id, object}});
}

}  // namespace hitlab
