#include "app/tools/cast/method_comparison.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/query/brute_force.hpp"
#include "core/scene/figure.hpp"
#include "core/view/draw/asset_meshes.hpp"
#include "render/renderer.hpp"

namespace hitlab {
namespace {

constexpr std::array<ui::Choice, 5> method_buttons{{
    {"Exact", "Queries on the colliders, through their BVHs."},
    {"Formula", "Needs no colliders: an object at P is hit when |AB × AP| / |AB| is under a threshold."},
    {"Screen", "Needs no colliders: projects each object, and tests the cursor against its convex outline."},
    {"Brute", "Brute force: every collider and every triangle, with no BVH."},
    {"Depth", "Needs no colliders: renders the depth under the cursor, and reads it back."},
}};

constexpr Color false_hit_color = palette::warning, miss_color = rgb(0x7fe0ff);

/// Tints objects, and labels the first few.
void mark_objects(const Stage& stage, Sketch& sketch, std::span<const ObjectId> ids, Color color, const char* label) {
    for (std::size_t i = 0; i < std::min<std::size_t>(ids.size(), 2000); ++i) {
        const Stage::Placement& placed = stage.placements()[ids[i]];
        if (!placed.model) continue;
        if (label && i < 12)
            sketch.label(placed.bounds.center, fmt::format("{}: {}", stage.scene()[ids[i]].name, label), color);
        sketch.dot(placed.bounds.center, {color, 6, Occlusion::on_top});
        // Skip an object that surrounds the camera, such as the ground: its tint would hide all others.
        if (sketch.view().depth(placed.bounds.center) < placed.bounds.radius) continue;
        const double pixel = sketch.view().point_size_at(placed.bounds.center) / (2 * placed.bounds.radius);
        const Figure* figure = stage.figure(ids[i]);
        sketch.list().add({.name = "Marked objects",
                           .queue = queue::transparent - 10,
                           .state = DrawState::blended(Shader::shell),
                           .mesh = detail_levels(placed).mesh(detail_levels(placed).level_for(pixel))},
                          stage.world_transform(ids[i]), faded(color, 0.45),
                          figure ? figure->skin : std::span<const Affine>());
    }
}

}  // namespace

const char* MethodComparison::name() const {
    return method_buttons[static_cast<std::size_t>(method)].label;
}

const char* MethodComparison::hint() const {
    return method == Method::formula ? "Left click: the formula. Right click: RaycastAll. Orbit to see the tube."
                                     : "Click to compare this method with the exact query.";
}

bool MethodComparison::choose_method() {
    // The exact method has no button in this row. Pressing the selected button again returns to it.
    const int chosen = static_cast<int>(method) - 1;
    const std::optional<int> pressed = ui::choices(std::span(method_buttons).subspan(1), chosen);
    if (!pressed) return false;
    method = *pressed == chosen ? Method::exact : static_cast<Method>(*pressed + 1);
    clear();
    return true;
}

void MethodComparison::edit_settings(Context& context) {
    if (method != Method::formula) return;
    bool changed = ui::number("Threshold", threshold_, "m", {0, limits::coordinate},
                              "The radius of the tube in which an object's position must lie.");
    ui::row_label("Form");
    changed |= ui::choice(form_, {{"Plain", "Test the infinite line, which also hits what is behind the shooter."},
                                  {"Clamped", "Test only the segment from A to B."}});
    if (changed && latest_) run(context, *latest_);
}

void MethodComparison::fire(Context& context, const Vec2& pixel, const TimedQuery& exact) {
    run(context, latest_.emplace(Outcome{context.view, pixel, exact}));
}

void MethodComparison::repeat(Context& context, const TimedQuery& exact) {
    if (!latest_) return;
    latest_->exact = exact;
    run(context, *latest_);
}

void MethodComparison::run(Context& context, Outcome& outcome) const {
    assert(method != Method::exact);
    const Stage& stage = context.stage();
    const QueryRequest& request = outcome.exact.request;
    const LayerMask layers = request.options.layers;
    const Ray ray{request.ray.origin, normalize(request.ray.direction), request.ray.max_distance};
    std::vector<ObjectId>& hits = outcome.hits;
    const auto time = [&](const std::function<void()>& work) {
        const Stopwatch clock;
        work();
        outcome.seconds = clock.seconds();
        if (outcome.seconds < 0.05) outcome.seconds = best_seconds(work, 0.002);
        std::erase(hits, no_object);
    };
    if (method == Method::formula) {
        const FormulaPicker picker(stage, layers);
        time([&] { picker.pick(ray, threshold_, form_, hits); });
    } else if (method == Method::screen) {
        const ScreenPicker picker(stage, layers);
        time([&] { hits = {picker.pick(outcome.view, outcome.pixel)}; });
        outcome.outline = hits.empty() ? std::vector<Vec2>() : picker.outline(outcome.view, hits[0]);
    } else if (method == Method::depth) {
        time([&] {
            hits = {object_at_depth(
                stage, ray, context.renderer.pick_depth(depth_pick_frame(stage, outcome.view, ray, layers)), layers)};
        });
    } else {
        time([&] { hit_by_brute_force(stage.colliders(), ray, request.options, hits); });
    }
    std::vector<ObjectId> exact;
    for (const Hit& hit : outcome.exact.hits) exact.push_back(hit.object);
    outcome.disagreement = Disagreement::between(hits, exact);
}

TimedQuery MethodComparison::result_as_query(const Stage& stage) const {
    if (!latest_) return {};
    TimedQuery result = latest_->exact;
    result.seconds = latest_->seconds;
    std::erase_if(result.hits,
                  [&](const Hit& hit) { return std::ranges::binary_search(latest_->disagreement.misses, hit.object); });
    const Ray& ray = result.request.ray;
    for (const ObjectId id : latest_->disagreement.false_hits) {
        const Vec3 position = stage.world_transform(id).offset;
        result.hits.push_back(
            {dot(position - ray.origin, normalize(ray.direction)), position, -normalize(ray.direction), id});
    }
    std::ranges::stable_sort(result.hits, {}, &Hit::distance);
    return result;
}

void MethodComparison::describe(const Context& context) const {
    if (!latest_) return;
    const auto line = [](std::size_t hits, double seconds) {
        return fmt::format("{} in {}", counted(hits, "hit"), format_seconds(seconds));
    };
    const auto& [false_hits, misses] = latest_->disagreement;
    ui::heading(false_hits.empty() && misses.empty() ? "It agrees with the exact query"
                                                     : "It disagrees with the exact query");
    ui::figure(name(), line(latest_->hits.size(), latest_->seconds));
    ui::figure(reference() == QueryKind::all ? "RaycastAll" : "Raycast",
               line(latest_->exact.hits.size(), latest_->exact.seconds));
    const auto list = [&](const char* title, const std::vector<ObjectId>& ids, Color color) {
        if (ids.empty()) return;
        std::vector<std::string> names;
        for (std::size_t i = 0; i < std::min<std::size_t>(ids.size(), 4); ++i)
            names.push_back(context.scene()[ids[i]].name);
        ui::note(fmt::format("{}: {}{}", title, join(names, ", "),
                             ids.size() > 4 ? fmt::format(" and {} more", with_commas(ids.size() - 4)) : ""),
                 color);
    };
    list("False hits", false_hits, false_hit_color);
    list("Missed", misses, miss_color);
}

void MethodComparison::draw_tube(Sketch& sketch, const Ray& ray) const {
    const double behind = form_ == FormulaForm::plain ? ray.max_distance : 0;
    const Pen pen{faded(palette::accent, 0.7), 1.2};
    const Mat3 basis = basis_around(ray.direction) * threshold_;
    for (int i = 0; i < 8; ++i) {
        const Vec3 side = basis[0] * std::cos(i * pi / 4) + basis[1] * std::sin(i * pi / 4);
        sketch.line(ray.at(-behind) + side, ray.at(ray.max_distance) + side, pen);
    }
    for (int i = behind > 0 ? -12 : 0; i <= 12; ++i)
        sketch.circle(ray.at(ray.max_distance * i / 12), ray.direction, threshold_, pen);
    sketch.line(ray.at(-behind), ray.at(ray.max_distance), {palette::hit, 2});
    if (form_ == FormulaForm::plain || length(sketch.view().to_eye(ray.origin)) < threshold_) return;
    for (const Vec3& end : {ray.origin, ray.at(ray.max_distance)})
        sketch.circle(end, normalize(sketch.view().to_eye(end)), threshold_, pen);
}

void MethodComparison::draw(const Context& context, Sketch& sketch) const {
    if (!latest_) return;
    const Ray& ray = latest_->exact.request.ray;
    const auto& [false_hits, misses] = latest_->disagreement;
    if (method == Method::formula) draw_tube(sketch, {ray.origin, normalize(ray.direction), ray.max_distance});
    if (method != Method::formula)
        sketch.line(ray.origin, ray.origin + normalize(ray.direction) * ray.max_distance, {palette::hit, 2});
    if (sketch.view() == latest_->view) {
        const std::vector<Vec2>& outline = latest_->outline;
        for (std::size_t i = 0; i < outline.size(); ++i)
            sketch.screen().line(outline[i], outline[(i + 1) % outline.size()],
                                 static_cast<float>(2 * sketch.view().scale()), palette::accent);
        sketch.cross_mark(ray.origin + normalize(ray.direction) * sketch.view().camera().focus_distance(), palette::hit,
                          11);
    }
    mark_objects(context.stage(), sketch, Disagreement::between(latest_->hits, false_hits).false_hits, palette::good,
                 nullptr);
    mark_objects(context.stage(), sketch, false_hits, false_hit_color, "false hit");
    mark_objects(context.stage(), sketch, misses, miss_color, "missed");
}

}  // namespace hitlab
