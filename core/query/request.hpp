#pragma once

#include <functional>

#include "core/query/shape_query.hpp"

namespace hitlab {

enum class QueryKind : std::uint8_t {
    first,        ///< The nearest hit along the ray.
    all,          ///< Each object's nearest hit.
    any,          ///< Whether anything is in the way.
    overlap,      ///< The objects within the radius of the ray's origin.
    closest,      ///< The nearest point to the ray's origin, within the ray's length.
    penetration,  ///< The objects of an overlap, each with its depth and its separating direction.
};

/// Any query as one value, for callers that choose at run time.
struct QueryRequest {
    QueryKind kind = QueryKind::first;
    Ray ray;
    double radius = 0;
    QueryOptions options;
    /// A capsule or a box in place of the sphere of `radius`, for any kind but `closest`.
    std::optional<QueryShape> shape;

    [[nodiscard]] QueryShape swept() const { return shape.value_or(QueryShape{.radius = radius}); }
    /// Returns whether the query stays at the ray's origin.
    [[nodiscard]] bool is_at_rest() const { return kind > QueryKind::any; }
    bool operator==(const QueryRequest&) const = default;
};

/// Replaces `hits` with the answer.
void run_query(const World& world, const QueryRequest& request, std::vector<Hit>& hits, QueryStats* stats = nullptr);

/// A hit, and the index of the ray that found it.
struct RayHit {
    std::size_t ray = 0;
    Hit hit;
};

/// Runs `request` with each of `rays` in place of its own, on all cores, and calls `visit` on the calling thread for
/// each hit, in the order of the rays. Its memory does not grow with their number.
void for_each_hit(const World& world, const QueryRequest& request, std::span<const Ray> rays,
                  const std::function<void(const RayHit&)>& visit);

/// Returns the number of hits that for_each_hit() would visit. It uses all cores.
std::size_t count_hits(const World& world, const QueryRequest& request, std::span<const Ray> rays);

/// A query with its answer and its cost.
struct TimedQuery {
    QueryRequest request;
    std::vector<Hit> hits;
    QueryStats stats;
    /// This is timed by repeating the query, since one is too short for the clock. Its data is therefore in the cache.
    double seconds = 0;
};

TimedQuery time_query(const World& world, const QueryRequest& request);

/// Returns the mean time of a query over `rays` on one thread, in the best of the passes that fit `budget` seconds.
double seconds_per_query(const World& world, const QueryRequest& request, std::span<const Ray> rays, double budget);

/// Returns rays from all round a box at points inside it. The same box always gives the same rays.
std::vector<Ray> rays_at(const Aabb& box, std::size_t count);

}  // namespace hitlab
