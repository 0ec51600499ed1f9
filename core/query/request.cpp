#include "core/query/request.hpp"

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/base/random.hpp"
#include "core/base/timing.hpp"

namespace hitlab {
namespace {

void run_along(const World& world, const QueryRequest& request, const Ray& ray, std::vector<Hit>& hits,
               QueryStats* stats) {
    const auto keep = [&](const std::optional<Hit>& hit) {
        hits.clear();
        if (hit) hits.push_back(*hit);
    };
    switch (request.kind) {
        case QueryKind::first: return keep(sphere_cast(world, ray, request.radius, request.options, stats));
        case QueryKind::all: return sphere_cast_all(world, ray, request.radius, hits, request.options, stats);
        case QueryKind::any: return keep(any_hit(world, ray, request.radius, request.options, stats));
        case QueryKind::overlap:
            return overlap_sphere(world, {ray.origin, request.radius}, hits, request.options.layers, stats);
        case QueryKind::closest:
            return keep(closest_point(world, ray.origin, ray.max_distance, request.options.layers, stats));
    }
}

}  // namespace

void run_query(const World& world, const QueryRequest& request, std::vector<Hit>& hits, QueryStats* stats) {
    run_along(world, request, request.ray, hits, stats);
}

std::vector<RayHit> run_queries(const World& world, const QueryRequest& request, std::span<const Ray> rays) {
    const ProfileScope scope("Query batch");
    constexpr std::size_t block_size = 256;
    std::vector<std::vector<RayHit>> blocks((rays.size() + block_size - 1) / block_size);
    parallel_each(blocks.size(), [&](std::size_t block) {
        std::vector<Hit> hits;
        std::vector<RayHit> found;
        found.reserve(block_size);
        for (std::size_t i = block * block_size; i < std::min(rays.size(), (block + 1) * block_size); ++i) {
            run_along(world, request, rays[i], hits, nullptr);
            for (const Hit& hit : hits) found.push_back({i, hit});
        }
        blocks[block] = std::move(found);
    });
    std::size_t total = 0;
    for (const auto& block : blocks) total += block.size();
    std::vector<RayHit> all;
    all.reserve(total);
    for (const auto& block : blocks) all.insert(all.end(), block.begin(), block.end());
    return all;
}

TimedQuery time_query(const World& world, const QueryRequest& request) {
    const ProfileScope scope("Time a query");
    TimedQuery result{request};
    run_query(world, request, result.hits, &result.stats);
    result.seconds = best_seconds([&] { run_query(world, request, result.hits); }, 0.0005);
    return result;
}

double seconds_per_query(const World& world, const QueryRequest& request, std::span<const Ray> rays, double budget) {
    if (rays.empty()) return 0;
    std::vector<Hit> hits;
    const auto pass = [&] {
        for (const Ray& ray : rays) run_along(world, request, ray, hits, nullptr);
    };
    return best_seconds(pass, budget) / static_cast<double>(rays.size());
}

std::vector<Ray> rays_at(const Aabb& box, std::size_t count) {
    Random random(1);
    std::vector<Ray> rays(count);
    for (Ray& ray : rays) {
        ray.origin = box.center() + random.direction() * box.diagonal();
        ray.direction = normalize(random.in_box(box) - ray.origin);
    }
    return rays;
}

}  // namespace hitlab
