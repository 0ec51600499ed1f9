#include "app/tools/fit/collider_view.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

constexpr const char* scoring_job = "Scoring";
/// For phantoms and for leaks.
constexpr std::array flaw_colors{rgb(0x2f8dff), rgb(0xff3b3b)};
constexpr std::array flaw_names{"Hits air", "Passes through"};
constexpr std::size_t most_flaw_dots = 9000;

}  // namespace

void ColliderView::update(Context& context, const FitSubject& subject, const ColliderPtr& collider, double tolerance) {
    shown_ = collider;
    const Scored wanted{subject.model, collider, tolerance};
    if (!subject.model || wanted == scored_ || context.jobs.find(scoring_job)) return;
    context.jobs.start(scoring_job, [this, wanted](Progress& /*progress*/) -> Result<Jobs::Finish> {
        std::vector<Flaw> flaws;
        const Score score =
            Scorer(std::get<0>(wanted)->surface(), {std::get<2>(wanted), 50'000}).score(std::get<1>(wanted), &flaws);
        return [this, wanted, score, flaws] {
            scored_ = wanted;
            score_ = score;
            flaws_ = flaws;
            worst_ = {};
            for (const Flaw& flaw : flaws_)
                worst_[flaw.is_leak] = std::ranges::max(worst_[flaw.is_leak], flaw, {}, &Flaw::gap);
        };
    });
}

void ColliderView::panel(const FitSubject& subject) {
    if (std::get<0>(scored_) != subject.model) return ui::heading("Scoring…");
    ui::heading(fmt::format("{:.1f}% of shots agree, with {}", 100 * score_.agreement,
                            counted(shown_ ? shown_->parts().size() : 0, "part")));
    ui::tooltip(
        "Of random lines that hit the model or the collider, the share that hit both at nearly the same place.");
    for (const bool is_leak : {false, true}) {
        ui::swatch(flaw_colors[is_leak]);
        ui::figure(flaw_names[is_leak],
                   fmt::format("{:.1f}%, worst {}", 100 * (is_leak ? score_.leak : score_.phantom),
                               format_metres(worst_[is_leak].gap)),
                   is_leak ? "Leaks: the model is hit first, or alone. The worst gap is in the model's own size, "
                             "without the object's scale."
                           : "Phantoms: the collider is hit first, or alone. The worst gap is in the model's own size, "
                             "without the object's scale.");
    }
    ui::choice(mode_, {{"On the model"},
                       {"Parts alone"},
                       {"Heat map", "Where shots go wrong. The stronger the dot, the wider the gap."}});
}

void ColliderView::draw_heat(Sketch& sketch, const FitSubject& subject) const {
    if (std::get<0>(scored_) != subject.model) return;
    const double widest = std::max(worst_[0].gap, worst_[1].gap);
    for (const Flaw& flaw : std::span(flaws_).first(std::min(flaws_.size(), most_flaw_dots))) {
        const double heat = std::sqrt(flaw.gap / std::max(widest, 1e-300));
        sketch.dot(subject.to_world(flaw.point),
                   {faded(flaw_colors[flaw.is_leak], 0.15 + 0.85 * heat), 2.5 + 4.5 * heat, Occlusion::hidden});
    }
    for (const Flaw& flaw : worst_) {
        if (flaw.gap == 0) continue;
        sketch.marker(subject.to_world(flaw.point), flaw_colors[flaw.is_leak], 8);
        sketch.label(subject.to_world(flaw.point),
                     fmt::format("{} by {}", flaw_names[flaw.is_leak], format_metres(flaw.gap)));
    }
}

void ColliderView::draw(Sketch& sketch, PaintOptions& scene, const FitSubject& subject,
                        const std::set<std::size_t>& selected) {
    if (!subject.model) return;
    scene.colliders = ColliderStyle::off;
    if (mode_ == Mode::heat) {
        // In grey, since the model's own colours could be taken for the map's.
        scene.skipped = subject.id;
        sketch.list().add(
            {.name = subject.model->name(), .state = {Shader::clay}, .mesh = subject.model->looks().mesh(0)},
            subject.to_world, rgb(0xb4b8c0));
        draw_heat(sketch, subject);
    }
    if (!shown_ || shown_ == subject.model->surface()) return;
    scene.selection = {};
    if (mode_ == Mode::parts) scene.skipped = subject.id;

    // Scaled first, since round parts do not stretch with their object.
    if (const auto source = std::tuple(shown_, subject.to_world.linear, selected); source != meshed_) {
        meshed_ = source;
        std::vector<Shape> parts, chosen;
        std::vector<Color> colors;
        for (const Shape& part : shown_->parts()) {
            colors.push_back(palette::series(parts.size()));
            parts.push_back(transformed(part, Affine{subject.to_world.linear}));
            if (selected.contains(parts.size() - 1)) chosen.push_back(parts.back());
        }
        solid_ = make_shells(parts, colors, "parts");
        edges_ = make_wireframe(parts, colors, "parts");
        selected_ = chosen.empty() ? nullptr : make_shells(chosen, colors, "selected parts");
    }
    const Affine place{Mat3(1), subject.to_world.offset};
    const auto add = [&](const char* name, const RenderMeshPtr& mesh, int in_queue, const DrawState& state,
                         Color color) {
        sketch.list().add({.name = name, .queue = in_queue, .state = state, .mesh = mesh}, place, color);
    };
    if (mode_ == Mode::parts) add("Parts", solid_, queue::geometry, {}, white);
    if (mode_ == Mode::both)
        add("Parts", solid_, queue::transparent - 2, DrawState::blended(Shader::shell), faded(white, 0.3));
    add("Edges of the parts", edges_, queue::transparent - 1, DrawState::blended(Shader::wire),
        mode_ == Mode::parts ? rgb(0x404040, 110) : faded(white, mode_ == Mode::heat ? 0.3 : 1));
    if (selected_)
        add("Outline of the selected parts", selected_, queue::overlay - 1,
            DrawState::blended(Shader::outline, DepthTest::always), palette::selection);
}

}  // namespace hitlab
