#pragma once

#include <optional>
#include <vector>

#include "core/query/world.hpp"

// Raycasts, sphere casts and closest-point queries on a World, by the rules in docs/queries.md. Everything is in world
// space and world units. A ray's direction may have any length, and its `max_distance` may be infinite. A ray misses if
// it has no direction or no length, or if its origin, direction or radius is not finite.

namespace hitlab {

inline constexpr std::uint32_t no_triangle = ~0U;

struct Hit {
    double distance = 0;  ///< How far the ray, or the sphere's centre, travelled.
    Vec3 point{0};        ///< On the surface that was hit.
    Vec3 normal{0};       ///< Unit length. It faces a ray, and runs from the contact to a sphere's centre.
    ObjectId object = no_object;
    std::uint32_t part = 0;                ///< The index among the collider's parts.
    std::uint32_t triangle = no_triangle;  ///< The index in a mesh part, or no_triangle on a solid.
};

/// What a cast does about a solid that it starts in, or a triangle that its sphere overlaps at the start.
enum class StartInside : std::uint8_t {
    skip,    ///< The cast ignores it.
    report,  ///< A hit at distance 0, at the origin, with the normal against the direction.
    block,   ///< A hit at distance 0 if it moves further in, with the normal of the surface. For moving bodies.
};

struct QueryOptions {
    LayerMask layers = default_layers;
    /// Turns off back-face culling, so that triangles can be hit from behind.
    bool backfaces = false;
    StartInside inside = StartInside::skip;

    bool operator==(const QueryOptions&) const = default;
};

/// Counters that queries add their work to. A query that is passed null does no counting.
struct QueryStats {
    std::uint64_t node_visits = 0;
    std::uint64_t shape_tests = 0;  ///< Primitives and triangles.
};

/// Returns the nearest hit of a sphere whose centre moves along `ray`, or nothing for a miss. Radius 0 is a raycast.
/// `options.inside` decides about a shape that the sphere overlaps at the start; by default it is ignored.
std::optional<Hit> sphere_cast(const World& world, const Ray& ray, double radius, const QueryOptions& options = {},
                               QueryStats* stats = nullptr);

/// Replaces `hits` with each object's first hit, the nearest first. It is empty for a miss.
void sphere_cast_all(const World& world, const Ray& ray, double radius, std::vector<Hit>& hits,
                     const QueryOptions& options = {}, QueryStats* stats = nullptr);

/// Returns some hit, not always the nearest, or nothing for a miss. It is the cheapest line-of-sight test.
std::optional<Hit> any_hit(const World& world, const Ray& ray, double radius = 0, const QueryOptions& options = {},
                           QueryStats* stats = nullptr);

/// Returns the nearest hit along `ray`, or nothing for a miss. By default it culls back faces, and ignores a solid that
/// the ray starts in.
inline std::optional<Hit> raycast(const World& world, const Ray& ray, const QueryOptions& options = {},
                                  QueryStats* stats = nullptr) {
    return sphere_cast(world, ray, 0, options, stats);
}

/// Replaces `hits` with each object's first hit, the nearest first. It is empty for a miss.
inline void raycast_all(const World& world, const Ray& ray, std::vector<Hit>& hits, const QueryOptions& options = {},
                        QueryStats* stats = nullptr) {
    sphere_cast_all(world, ray, 0, hits, options, stats);
}

/// Raycasts the segment between two points. The distance is from `from`, in world units.
inline std::optional<Hit> linecast(const World& world, const Vec3& from, const Vec3& to,
                                   const QueryOptions& options = {}, QueryStats* stats = nullptr) {
    return raycast(world, Ray::between(from, to), options, stats);
}

/// Returns the closest point of any collider, or nothing if none is within `max_distance`. The normal runs from there
/// to `point`. Inside a solid the result is `point` itself, at distance 0, with the nearest surface's outward normal.
std::optional<Hit> closest_point(const World& world, const Vec3& point, double max_distance = infinity,
                                 LayerMask layers = default_layers, QueryStats* stats = nullptr);

/// Replaces `hits` with the closest_point() to the centre of each object that `sphere` touches, the nearest first.
void overlap_sphere(const World& world, const Sphere& sphere, std::vector<Hit>& hits, LayerMask layers = default_layers,
                    QueryStats* stats = nullptr);

/// Runs sphere_cast() for each ray, on all cores, with the same results. With radius 0 it is also faster on each core,
/// above all for rays that share an origin or a direction. Those that come row by row, as a camera's do, need no
/// sorting. `hits` must be as long as `rays`, and gets an empty entry for each miss.
void cast_batch(const World& world, std::span<const Ray> rays, double radius, std::span<std::optional<Hit>> hits,
                const QueryOptions& options = {});

/// Like cast_batch() for any_hit(). `blocked` must be as long as `rays`, and gets 1 for each ray that hits, and else 0.
void any_hit_batch(const World& world, std::span<const Ray> rays, std::span<std::uint8_t> blocked,
                   const QueryOptions& options = {});

}  // namespace hitlab
