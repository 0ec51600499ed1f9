#include "core/query/request.hpp"

#include <atomic>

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
    const std::optional<QueryShape>& shape = request.shape;
    const QueryOptions& options = request.options;
    switch (request.kind) {
        case QueryKind::first:
            if (shape) return keep(shape_cast(world, ray, *shape, options, stats));
            return keep(sphere_cast(world, ray, request.radius, options, stats));
        case QueryKind::all:
            if (shape) return shape_cast_all(world, ray, *shape, hits, options, stats);
            return sphere_cast_all(world, ray, request.radius, hits, options, stats);
        case QueryKind::any:
            if (shape) return keep(shape_cast_any(world, ray, *shape, options, stats));
            return keep(any_hit(world, ray, request.radius, options, stats));
        case QueryKind::penetration:
            return penetration(world, ray.origin, request.swept(), hits, options.layers, stats);
        case QueryKind::overlap:
            if (shape) return overlap_shape(world, ray.origin, *shape, hits, options.layers, stats);
            return overlap_sphere(world, {ray.origin, request.radius}, hits, request.options.layers, stats);
        case QueryKind::closest:
            return keep(closest_point(world, ray.origin, ray.max_distance, request.options.layers, stats));
    }
}

/// One thread's share of a batch.
struct RayBlock {
    static constexpr std::size_t max_rays = 256;

    std::size_t next, end;  ///< The rays that are left.
    std::vector<RayHit> found;

    /// Replaces `found` with the hits of the next rays, until there are `enough` or no ray is left.
    void advance(const World& world, const QueryRequest& request, std::span<const Ray> rays, std::size_t enough) {
        std::vector<Hit> hits;
        found.clear();
        found.reserve(max_rays);
        for (; next < end && found.size() < enough; ++next) {
            run_along(world, request, rays[next], hits, nullptr);
            for (const Hit& hit : hits) found.push_back({next, hit});
        }
    }
};

std::vector<RayBlock> ray_blocks(std::size_t begin, std::size_t end) {
    std::vector<RayBlock> blocks;
    for (; begin < end; begin += RayBlock::max_rays)
        blocks.push_back({begin, std::min(end, begin + RayBlock::max_rays)});
    return blocks;
}

}  // namespace

void run_query(const World& world, const QueryRequest& request, std::vector<Hit>& hits, QueryStats* stats) {
    run_along(world, request, request.ray, hits, stats);
}

// The blocks of a round run ahead on all cores, each until it holds its quota of hits. A block's remaining rays run
// when its turn comes: with that many hits to a ray, the visitor costs more than the queries.
void for_each_hit(const World& world, const QueryRequest& request, std::span<const Ray> rays,
                  const std::function<void(const RayHit&)>& visit) {
    constexpr std::size_t rays_a_round = 64 * RayBlock::max_rays;
    constexpr std::size_t hits_a_block = 8 * RayBlock::max_rays;
    for (std::size_t first = 0; first < rays.size(); first += rays_a_round) {
        std::vector<RayBlock> blocks = ray_blocks(first, std::min(rays.size(), first + rays_a_round));
        parallel_each(blocks.size(), [&](std::size_t i) { blocks[i].advance(world, request, rays, hits_a_block); });
        for (RayBlock& block : blocks) {
            for (; !block.found.empty(); block.advance(world, request, rays, hits_a_block)) {
                for (const RayHit& hit : block.found) visit(hit);
            }
        }
    }
}

std::size_t count_hits(const World& world, const QueryRequest& request, std::span<const Ray> rays) {
    std::atomic<std::size_t> total = 0;
    parallel_for(rays.size(), RayBlock::max_rays, [&](std::size_t begin, std::size_t end) {
        std::vector<Hit> hits;
        std::size_t count = 0;
        for (std::size_t i = begin; i < end; ++i) {
            run_along(world, request, rays[i], hits, nullptr);
            count += hits.size();
        }
        total += count;
    });
    return total;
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
