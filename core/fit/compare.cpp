#include "core/fit/compare.hpp"

#include <numeric>

#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/fit/search/compound.hpp"
#include "core/query/request.hpp"

namespace hitlab {
namespace {

std::vector<FitOptions> comparison_plan(double tolerance) {
    using enum ColliderKind;
    std::vector<FitOptions> plan;
    for (const ColliderKind kind : {sphere, capsule, box, hull, mesh})
        plan.push_back({.kind = kind, .tolerance = tolerance});
    for (const int triangles : {100, 500, 2000})
        plan.push_back({.kind = simplified, .triangles = triangles, .tolerance = tolerance});
    // These efforts give each fit three rounds of the search.
    for (const int parts : {4, 8, 16, 32}) {
        for (const ColliderKind kind : {primitives, boxes, capsules, spheres, hulls})
            plan.push_back(
                {.kind = kind, .parts = parts, .tolerance = tolerance, .effort = kind == hulls ? 0.25 : 0.16});
    }
    return plan;
}

/// Times a candidate once more, and keeps the minimum of each time.
void time_again(Candidate& candidate, std::span<const Ray> rays, double size) {
    const World world(candidate.fit.collider);
    candidate.ray_seconds = std::min(candidate.ray_seconds, seconds_per_query(world, {}, rays, 0));
    candidate.sweep_seconds =
        std::min(candidate.sweep_seconds, seconds_per_query(world, {.radius = 0.01 * size}, rays, 0));
}

bool has_inside(const Candidate& candidate) {
    return is_solid(candidate.fit.collider->parts()[0]);
}

}  // namespace

void recommend(Comparison& comparison, std::string_view engine) {
    assert(!comparison.candidates.empty());
    const std::vector<Candidate>& all = comparison.candidates;
    double best_solid = 0;
    for (const Candidate& each : all)
        best_solid = std::max(best_solid, has_inside(each) ? each.fit.score.agreement : 0);
    const double wanted = std::min(0.9, best_solid - 0.01);
    const auto chosen = std::ranges::min_element(all, {}, [&](const Candidate& each) {
        return has_inside(each) && each.fit.score.agreement >= wanted ? each.ray_seconds : infinity;
    });
    comparison.recommended = chosen - all.begin();
    comparison.advice =
        fmt::format("Use {}{}: at {:.1f}% agreement and {} a ray, it is the cheapest solid collider that {}.",
                    chosen->fit.collider->parts().size() == 1 && !is_searched(chosen->fit.kind) ? "a " : "",
                    chosen->label(), 100 * chosen->fit.score.agreement, format_seconds(chosen->ray_seconds),
                    wanted == 0.9 ? "reaches 90%" : "comes near the best");
    const auto mesh = std::ranges::find(all, ColliderKind::mesh, [](const Candidate& each) { return each.fit.kind; });
    if (mesh != all.end() && mesh->ray_seconds < 1.2 * chosen->ray_seconds && chosen->fit.score.agreement < 0.995) {
        comparison.advice +=
            fmt::format(" If it never moves, the mesh is exact at {}.", format_seconds(mesh->ray_seconds));
    }
    comparison.advice += fmt::format(" Times are from {} on this machine; yours will differ.", engine);
}

std::string Candidate::label() const {
    const std::vector<Part>& parts = fit.collider->parts();
    if (const Mesh* mesh = as_mesh(parts[0]))
        return fmt::format("{}, {}", name_of(fit.kind), counted(mesh->triangles.size(), "triangle"));
    if (!is_searched(fit.kind)) return std::string(name_of(fit.kind));
    return fmt::format("{} {}", parts.size(), parts.size() == 1 ? type_name(parts[0]) : name_of(fit.kind));
}

std::vector<std::size_t> Comparison::best_trade_offs(double Candidate::*cost) const {
    std::vector<std::size_t> order(candidates.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return candidates[i].*cost; });
    std::vector<std::size_t> front;
    for (const std::size_t i : order) {
        if (front.empty() || candidates[i].fit.score.agreement > candidates[front.back()].fit.score.agreement)
            front.push_back(i);
    }
    return front;
}

Result<Comparison> compare(const ColliderPtr& model, double tolerance, Progress* progress,
                           const std::function<void(const Comparison&)>& show) {
    Comparison comparison;
    const std::vector<FitOptions> plan = comparison_plan(tolerance);
    // These lines give a standard error of 0.002.
    const Scorer scorer(model, {tolerance, 40'000});
    const std::vector<Ray> rays = rays_at(model->bounds(), 4000);
    search::FitCache cache{plan.back().parts};
    for (std::size_t i = 0; i < plan.size(); ++i) {
        if (!keep_going(progress, static_cast<double>(i) / static_cast<double>(plan.size())) && i > 0) break;
        const Stopwatch clock;
        HITLAB_TRY(parts, search::fit_on(cache, model, plan[i]));
        Candidate candidate{{plan[i].kind, make_collider(std::move(parts))}, infinity, infinity};
        // Skip duplicates: a simple model gets the same parts from several limits.
        const auto repeats = [&](const Candidate& other) {
            return other.fit.kind == candidate.fit.kind && other.label() == candidate.label();
        };
        if (std::ranges::any_of(comparison.candidates, repeats)) continue;
        candidate.fit.score = scorer.score(candidate.fit.collider);
        candidate.fit.seconds = clock.seconds();
        time_again(candidate, rays, model->bounds().diagonal());
        comparison.candidates.push_back(candidate);
        if (show) show(comparison);
    }

    // Interleave the timings, so that a load spike does not affect one candidate alone.
    for (int round = 0; round < 2; ++round) {
        for (Candidate& candidate : comparison.candidates) time_again(candidate, rays, model->bounds().diagonal());
    }
    recommend(comparison, "hitlab's engine");
    return comparison;
}

}  // namespace hitlab
