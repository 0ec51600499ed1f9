#include "core/experiment/engine_costs.hpp"

#include <tuple>

#include "core/experiment/contest.hpp"
#include "core/query/request.hpp"

namespace hitlab {

Result<> retime_in(Comparison& comparison, const PhysicsEngine& engine, const Aabb& bounds, Progress* progress) {
    constexpr int ray_count = 1000, rounds = 3;
    // An engine's rays must be finite. These end as far beyond the model as they start before it.
    std::vector<Ray> rays = rays_at(bounds, ray_count);
    for (Ray& ray : rays) ray = {ray.origin, normalize(ray.direction), 2 * distance(ray.origin, bounds.center())};

    Contest contest;
    for (const Candidate& candidate : comparison.candidates) {
        const std::shared_ptr<const EngineQueries> world =
            engine.make_queries(std::array{Instance{candidate.fit.collider}});
        for (const double radius : {0.0, 0.01 * bounds.diagonal()}) {
            const auto pass = [world, radius, &rays] {
                for (const Ray& ray : rays) std::ignore = world->sphere_cast(ray, radius);
            };
            contest.add({.pass = pass, .items = rays.size(), .runs_once = true});
        }
    }
    HITLAB_TRY(timings, contest.run(rounds, progress));
    for (std::size_t i = 0; i < comparison.candidates.size(); ++i) {
        comparison.candidates[i].ray_seconds = std::ranges::min(timings[2 * i].seconds);
        comparison.candidates[i].sweep_seconds = std::ranges::min(timings[2 * i + 1].seconds);
    }
    recommend(comparison, engine.title);
    return {};
}

}  // namespace hitlab
