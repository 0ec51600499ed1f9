#pragma once

#include "core/geometry/query_shape.hpp"
#include "core/query/query.hpp"

// Capsule and box queries, by the rules of the sphere's in query.hpp. A cast's distance is how far the shape's centre
// went, its point a contact, and its normal points out of what was hit. A shape that only grazes misses.

namespace hitlab {

/// The first thing that `shape` touches as its centre moves along `ray`.
std::optional<Hit> shape_cast(const World& world, const Ray& ray, const QueryShape& shape,
                              const QueryOptions& options = {}, QueryStats* stats = nullptr);

/// Replaces `hits` with each object's first hit, the nearest first.
void shape_cast_all(const World& world, const Ray& ray, const QueryShape& shape, std::vector<Hit>& hits,
                    const QueryOptions& options = {}, QueryStats* stats = nullptr);

/// The first hit found, which need not be the nearest.
std::optional<Hit> shape_cast_any(const World& world, const Ray& ray, const QueryShape& shape,
                                  const QueryOptions& options = {}, QueryStats* stats = nullptr);

/// Replaces `hits` with one for each object that `shape` touches at `center`, in the order of their ids. Its distance
/// is 0, and its point and normal are those of one part or triangle that it touches.
void overlap_shape(const World& world, const Vec3& center, const QueryShape& shape, std::vector<Hit>& hits,
                   LayerMask layers = default_layers, QueryStats* stats = nullptr);

/// The same objects, the deepest first. Moving the shape by a hit's distance along its normal frees it from all of
/// that object. From a convex one, that is the shortest way out. The point is where the shape is deepest in.
void penetration(const World& world, const Vec3& center, const QueryShape& shape, std::vector<Hit>& hits,
                 LayerMask layers = default_layers, QueryStats* stats = nullptr);

}  // namespace hitlab
