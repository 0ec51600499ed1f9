// The top level of every query. Highway compiles this file once for each SIMD target and picks one at run time.

#include <algorithm>
#include <utility>

#include "core/query/query.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/query/kernels.cpp"
#include <hwy/foreach_target.h>
#include "core/query/world_cast-inl.hpp"
#include "core/bvh/broad_walk-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {
namespace {

struct StatsTally {
    QueryStats& stats;
    void node() const { ++stats.node_visits; }
    void shapes(std::size_t count) const { stats.shape_tests += count; }
};

template <class Run>
HWY_INLINE auto with_tally(QueryStats* stats, const Run& run) {
    if (stats) {
        const StatsTally tally{*stats};
        return run(tally);
    }
    const NoTally tally;
    return run(tally);
}

/// Calls `run` with the CastQuery for a ray, unless the ray is degenerate.
template <class Run>
HWY_INLINE void with_cast(const Ray& ray, double radius, const QueryOptions& options, bool stop_at_any,
                          QueryStats* stats, const Run& run) {
    const std::optional<Vec3> direction = unit_direction(ray, radius);
    if (!direction) return;
    with_tally(stats, [&]<class Tally>(Tally& tally) HWY_ATTR {
        if (radius > 0) return run(cast_query<true>(ray.origin, *direction, radius, options, stop_at_any, tally));
        return run(cast_query<false>(ray.origin, *direction, 0, options, stop_at_any, tally));
    });
}

HWY_INLINE Hit nearest_hit(const Vec3& point, const Best& best, ObjectId id) {
    const double distance = std::max(best.distance, 0.0);
    return {distance, point - best.normal * distance, best.normal, id, best.part, best.triangle};
}

/// Traversal finds hits nearly in order, so insertion sort is fastest. After too many moves, std::sort takes over.
void sort_hits(std::vector<Hit>& hits) {
    const auto before = [](const Hit& a, const Hit& b) {
        return a.distance < b.distance || (a.distance == b.distance && a.object < b.object);
    };
    std::size_t moves_left = 8 * hits.size();
    for (std::size_t i = 1; i < hits.size(); ++i) {
        for (std::size_t at = i; at > 0 && before(hits[at], hits[at - 1]); --at) {
            std::swap(hits[at], hits[at - 1]);
            if (--moves_left == 0) return std::sort(hits.begin(), hits.end(), before);
        }
    }
}

HWY_NOINLINE HITLAB_FLATTEN std::optional<Hit> cast_first_anywhere(const World& world, const Ray& ray, double radius,
                                                                   const QueryOptions& options, bool stop_at_any,
                                                                   QueryStats* stats) {
    std::optional<Hit> hit;
    with_cast(ray, radius, options, stop_at_any, stats, [&](const auto& query) HWY_ATTR {
        FirstHit first{{reach_of(ray, query.slack)}};
        const auto visit = [&](ObjectId id) HWY_ATTR {
            Best best{first.best.distance};
            const bool is_first = test_object(world, id, options.layers, query, best) && first.take(id, best);
            return is_first ? query.limit_after_hit(best) : first.best.distance;
        };
        if (is_lone(world)) {
            visit(0);
        } else if (world.size() > 0) {
            traverse_broad(world.bvh(), query.probe(world.bvh()), first.best.distance, query.tally, visit,
                           prefetch_in(world));
        }
        if (first.object != no_object) write_hit(hit.emplace(), query, first.best, first.object);
    });
    return hit;
}

/// The fast path for the usual ray of fitting, scoring and measuring, which starts near a single unrotated mesh. The
/// float tests use the ray as it is, and only a hit pays for the doubles. That saves a tenth on a small model.
HWY_NOINLINE HITLAB_FLATTEN std::optional<Hit> cast_at_lone_mesh(const World& world, const PlacedMesh& mesh,
                                                                 const Ray& ray, const QueryOptions& options,
                                                                 bool stop_at_any) {
    const Bvh& bvh = mesh.tree->bvh();
    const Vec3& position = mesh.space.position;
    const Vec3 margin(4 * double_error * max_component(absolute(position) + absolute(bvh.origin)));
    LineProbe line;
    if (!is_nearly_unit(ray.direction) || !(ray.max_distance > 0) ||
        !line.aim_from_near(bvh, ray.origin - position - bvh.origin, ray.direction, margin))
        return cast_first_anywhere(world, ray, 0, options, stop_at_any, nullptr);

    Vec3 direction;
    const auto exact_ray = [&]() HWY_ATTR {
        assign(direction, made_unit(ray.direction));
        return ExactRay{ray.origin, direction, slack_at(ray.origin, 0)};
    };
    const NoTally tally;
    TriangleHit hit(mesh, reach_of(ray, slack_at(ray.origin, 0)));
    if (!hit.search(line, exact_ray, options.backfaces ? Sides::both : Sides::front, stop_at_any, tally))
        return std::nullopt;
    return Hit{hit.distance(), ray.origin + direction * hit.distance(), hit.normal(direction), 0, 0, hit.triangle()};
}

std::optional<Hit> cast_first(const World& world, const Ray& ray, double radius, const QueryOptions& options,
                              bool stop_at_any, QueryStats* stats) {
    const PlacedMesh* mesh = is_lone(world) ? std::get_if<PlacedMesh>(&world.placed(0)) : nullptr;
    if (mesh && mesh->is_upright && radius == 0 && !stats && world.is_in(0, options.layers))
        return cast_at_lone_mesh(world, *mesh, ray, options, stop_at_any);
    return cast_first_anywhere(world, ray, radius, options, stop_at_any, stats);
}

/// It is a function of its own, since flattening does not reach into the lambdas of with_cast().
template <class Query>
HWY_NOINLINE HITLAB_FLATTEN void add_every_hit(const World& world, const Query query, double reach, LayerMask layers,
                                               std::vector<Hit>& hits) {
    double last = -1;
    bool is_sorted = true;
    traverse_all(world.bvh(), query.probe(world.bvh()), reach, query.tally, [&](ObjectId id) HITLAB_INLINED HWY_ATTR {
        Best best{reach};
        if (!test_object(world, id, layers, query, best)) return;
        write_hit(hits.emplace_back(), query, best, id);
        is_sorted &= std::exchange(last, best.distance) < best.distance;
    });
    if (!is_sorted) sort_hits(hits);
}

void cast_every(const World& world, const Ray& ray, double radius, const QueryOptions& options, std::vector<Hit>& hits,
                QueryStats* stats) {
    hits.clear();
    if (is_lone(world)) {
        if (const std::optional<Hit> hit = cast_first(world, ray, radius, options, false, stats)) hits.push_back(*hit);
        return;
    }
    with_cast(ray, radius, options, false, stats, [&](const auto& query) HWY_ATTR {
        add_every_hit(world, query, reach_of(ray, query.slack), options.layers, hits);
    });
}

std::optional<Hit> nearest_first(const World& world, const Sphere& ball, LayerMask layers, QueryStats* stats) {
    if (!is_finite(ball.center) || !(ball.radius >= 0)) return std::nullopt;
    return with_tally(stats, [&]<class Tally>(Tally& tally) HWY_ATTR {
        const NearestQuery<Tally> query{ball.center, tally};
        Best best{ball.radius};
        ObjectId found = no_object;
        traverse(world.bvh(), PointProbe(world.bvh(), ball.center, 1), ball.radius, tally, [&](ObjectId id) HWY_ATTR {
            if (test_object(world, id, layers, query, best)) found = id;
            return std::max(best.distance, 0.0);
        });
        return found == no_object ? std::nullopt : std::optional(nearest_hit(ball.center, best, found));
    });
}

void nearest_every(const World& world, const Sphere& ball, LayerMask layers, std::vector<Hit>& hits,
                   QueryStats* stats) {
    hits.clear();
    if (!is_finite(ball.center) || !(ball.radius >= 0)) return;
    with_tally(stats, [&]<class Tally>(Tally& tally) HWY_ATTR {
        const NearestQuery<Tally> query{ball.center, tally};
        traverse_all(world.bvh(), PointProbe(world.bvh(), ball.center, 1), ball.radius, tally,
                     [&](ObjectId id) HWY_ATTR {
                         Best best{ball.radius};
                         if (test_object(world, id, layers, query, best))
                             hits.push_back(nearest_hit(ball.center, best, id));
                     });
    });
    sort_hits(hits);
}

}  // namespace
}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hitlab {

HWY_EXPORT(cast_first);
HWY_EXPORT(cast_every);
HWY_EXPORT(nearest_first);
HWY_EXPORT(nearest_every);

std::optional<Hit> sphere_cast(const World& world, const Ray& ray, double radius, const QueryOptions& options,
                               QueryStats* stats) {
    return HWY_DYNAMIC_DISPATCH(cast_first)(world, ray, radius, options, false, stats);
}

std::optional<Hit> any_hit(const World& world, const Ray& ray, double radius, const QueryOptions& options,
                           QueryStats* stats) {
    return HWY_DYNAMIC_DISPATCH(cast_first)(world, ray, radius, options, true, stats);
}

void sphere_cast_all(const World& world, const Ray& ray, double radius, std::vector<Hit>& hits,
                     const QueryOptions& options, QueryStats* stats) {
    HWY_DYNAMIC_DISPATCH(cast_every)(world, ray, radius, options, hits, stats);
}

std::optional<Hit> closest_point(const World& world, const Vec3& point, double max_distance, LayerMask layers,
                                 QueryStats* stats) {
    return HWY_DYNAMIC_DISPATCH(nearest_first)(world, {point, max_distance}, layers, stats);
}

void overlap_sphere(const World& world, const Sphere& sphere, std::vector<Hit>& hits, LayerMask layers,
                    QueryStats* stats) {
    HWY_DYNAMIC_DISPATCH(nearest_every)(world, sphere, layers, hits, stats);
}

}  // namespace hitlab
#endif
