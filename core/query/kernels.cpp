// The top level of every query. Highway compiles this file once for each SIMD target and picks one at run time.

#include <algorithm>
#include <cassert>

#include "core/base/parallel.hpp"
#include "core/query/query.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/query/kernels.cpp"
#include <hwy/foreach_target.h>
#include "core/query/cast-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {
namespace {

struct NoTally {
    void node() const {}
    void shapes(std::size_t /*count*/) const {}
};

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

/// Calls `run` with the CastQuery for a ray, unless the ray goes nowhere.
template <class Run>
HWY_INLINE void with_cast(const Ray& ray, double radius, const QueryOptions& options, bool stop_at_any,
                          QueryStats* stats, const Run& run) {
    Vec3 direction = ray.direction;
    double size = length_squared(direction);
    if (const double excess = size - 1; std::abs(excess) < 4e-6) {
        // Nearly every direction is unit length but for rounding. For those, a series is as exact as a root, and
        // faster.
        direction *= 1 - excess * (0.5 - 0.375 * excess);
    } else {
        if (!(size > 1e-200 && size < 1e200)) {
            direction /= max_magnitude(direction);
            size = length_squared(direction);
        }
        direction /= std::sqrt(size);
    }
    if (!is_finite(ray.origin + direction + radius) || !(ray.max_distance > 0)) return;
    const double slack = double_error * max_magnitude(ray.origin);
    const Sides sides = options.backfaces ? Sides::both : Sides::front;
    with_tally(stats, [&]<class Tally>(Tally& tally) HWY_ATTR {
        if (radius > 0)
            return run(CastQuery<true, Tally>{ray.origin, direction, radius, slack + double_error * radius, sides,
                                              options.inside, stop_at_any, tally});
        return run(CastQuery<false, Tally>{ray.origin, direction, 0, slack, sides, options.inside, stop_at_any, tally});
    });
}

template <class Query>
HWY_INLINE bool test_object(const World& world, ObjectId id, LayerMask layers, const Query& query, Best& best) {
    if (!world.is_in(id, layers)) return false;
    return visit_shape(world.placed(id), [&]<class Placed>(const Placed& shape) HWY_ATTR {
        if constexpr (std::is_same_v<Placed, Sphere> || std::is_same_v<Placed, Capsule> || std::is_same_v<Placed, Box>)
            return query.test(shape, best);
        // These tests are not inlined. They get a copy, so that `best` itself can stay in registers.
        Best copy{best.distance};
        if (!query.test(shape, copy)) return false;
        best = {copy.distance, {copy.normal.x, copy.normal.y, copy.normal.z}, copy.part, copy.triangle};
        return true;
    });
}

template <class Query>
HWY_INLINE void write_hit(Hit& hit, const Query& query, const Best& best, ObjectId id) {
    const bool started_inside =
        query.inside == StartInside::report && best.distance == 0 && best.normal == -query.direction;
    // Field by field: copying a whole Hit that was only just written stalls the processor.
    hit.distance = best.distance;
    hit.point = query.origin + query.direction * best.distance - best.normal * (started_inside ? 0 : query.radius);
    hit.normal = best.normal;
    hit.object = id;
    hit.part = best.part;
    hit.triangle = best.triangle;
}

HWY_INLINE Hit nearest_hit(const Vec3& point, const Best& best, ObjectId id) {
    const double distance = std::max(best.distance, 0.0);
    return {distance, point - best.normal * distance, best.normal, id, best.part, best.triangle};
}

/// Traversal finds hits nearly in order, which insertion mends fastest. If it does not, a full sort takes over.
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

/// A hit at the very end of a ray counts, whichever way its distance was rounded.
template <class Query>
HWY_INLINE double reach_of(const Query& query, const Ray& ray) {
    return ray.max_distance * (1 + double_error) + query.slack;
}

HITLAB_FLATTEN std::optional<Hit> cast_first(const World& world, const Ray& ray, double radius,
                                             const QueryOptions& options, bool stop_at_any, QueryStats* stats) {
    std::optional<Hit> hit;
    with_cast(ray, radius, options, stop_at_any, stats, [&](const auto& query) HWY_ATTR {
        Best best{reach_of(query, ray)};
        ObjectId found = no_object;
        const auto visit = [&](ObjectId id) HWY_ATTR {
            if (!test_object(world, id, options.layers, query, best)) return best.distance;
            found = id;
            return query.limit_after_hit(best);
        };
        // A lone object's own tests reject a miss as soon as the tree above it would.
        const std::uint32_t first = world.bvh().nodes[0].children[0];
        if (world.size() == 1 && first == BvhNode::leaf_bit) {
            visit(0);
        } else {
            traverse(world.bvh(), query.probe(world.bvh()), best.distance, query.tally, visit);
        }
        if (found != no_object) write_hit(hit.emplace(), query, best, found);
    });
    return hit;
}

HITLAB_FLATTEN void cast_every(const World& world, const Ray& ray, double radius, const QueryOptions& options,
                               std::vector<Hit>& hits, QueryStats* stats) {
    hits.clear();
    with_cast(ray, radius, options, false, stats, [&](const auto& query) HWY_ATTR {
        const double reach = reach_of(query, ray);
        traverse_all(world.bvh(), query.probe(world.bvh()), reach, query.tally, [&](ObjectId id) HWY_ATTR {
            Best best{reach};
            if (test_object(world, id, options.layers, query, best)) write_hit(hits.emplace_back(), query, best, id);
        });
    });
    sort_hits(hits);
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

void cast_batch(const World& world, std::span<const Ray> rays, double radius, std::span<std::optional<Hit>> hits,
                const QueryOptions& options) {
    assert(hits.size() == rays.size());
    parallel_for(rays.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) hits[i] = sphere_cast(world, rays[i], radius, options);
    });
}

}  // namespace hitlab
#endif
