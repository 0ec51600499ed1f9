#pragma once

#include <optional>
#include <vector>

#include "core/query/world.hpp"

// Queries on a World, by the rules in docs/queries.md. Everything is in world space and world units. A ray with no
// direction or no length, or with a number that is not finite, misses.

namespace hitlab {

inline constexpr std::uint32_t no_triangle = ~0U;

struct Hit {
    double distance = 0;  ///< How far the ray, or the sphere's centre, went.
    Vec3 point{0};        ///< On the surface that was hit.
    Vec3 normal{0};       ///< Unit length. It faces a ray, and runs from the contact to a sphere's centre.
    ObjectId object = no_object;
    std::uint32_t part = 0;                ///< Its index among the collider's parts.
    std::uint32_t triangle = no_triangle;  ///< Only on a mesh.
};

/// What a cast does about a solid that it starts in, or a triangle that its sphere overlaps at the start.
enum class StartInside : std::uint8_t {
    skip,    ///< It does not see it.
    report,  ///< A hit at distance 0, at the origin, with the normal against the direction.
    block,   ///< A hit at distance 0 if it moves further in, with the normal of the surface. For moving bodies.
};

struct QueryOptions {
    LayerMask layers = default_layers;
    /// Whether triangles can be hit from behind.
    bool backfaces = false;
    StartInside inside = StartInside::skip;

    bool operator==(const QueryOptions&) const = default;
};

/// The work that queries did. They add to it. Passing none costs nothing.
struct QueryStats {
    std::uint64_t node_visits = 0;
    std::uint64_t shape_tests = 0;  ///< Primitives and triangles.
};

/// The first thing that a sphere touches as its centre moves along `ray`. Radius 0 is a raycast.
std::optional<Hit> sphere_cast(const World& world, const Ray& ray, double radius, const QueryOptions& options = {},
                               QueryStats* stats = nullptr);

/// Replaces `hits` with each object's first hit, the nearest first.
void sphere_cast_all(const World& world, const Ray& ray, double radius, std::vector<Hit>& hits,
                     const QueryOptions& options = {}, QueryStats* stats = nullptr);

/// The first hit found, which need not be the nearest: the cheapest way to ask for a line of sight.
std::optional<Hit> any_hit(const World& world, const Ray& ray, double radius = 0, const QueryOptions& options = {},
                           QueryStats* stats = nullptr);

inline std::optional<Hit> raycast(const World& world, const Ray& ray, const QueryOptions& options = {},
                                  QueryStats* stats = nullptr) {
    return sphere_cast(world, ray, 0, options, stats);
}

inline void raycast_all(const World& world, const Ray& ray, std::vector<Hit>& hits, const QueryOptions& options = {},
                        QueryStats* stats = nullptr) {
    sphere_cast_all(world, ray, 0, hits, options, stats);
}

inline std::optional<Hit> linecast(const World& world, const Vec3& from, const Vec3& to,
                                   const QueryOptions& options = {}, QueryStats* stats = nullptr) {
    return raycast(world, Ray::between(from, to), options, stats);
}

/// The nearest point of any collider within `max_distance`; the normal runs from there to `point`. Inside a solid it
/// is `point` itself, at distance 0, with the normal of the nearest way out.
std::optional<Hit> closest_point(const World& world, const Vec3& point, double max_distance = infinity,
                                 LayerMask layers = default_layers, QueryStats* stats = nullptr);

/// Replaces `hits` with the closest point of each object that `sphere` touches, the nearest first.
void overlap_sphere(const World& world, const Sphere& sphere, std::vector<Hit>& hits, LayerMask layers = default_layers,
                    QueryStats* stats = nullptr);

/// sphere_cast for each ray, on all cores. Rays are faster this way on each core too, with the same hits.
/// `hits` has a place for each.
void cast_batch(const World& world, std::span<const Ray> rays, double radius, std::span<std::optional<Hit>> hits,
                const QueryOptions& options = {});

}  // namespace hitlab
