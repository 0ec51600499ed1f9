#pragma once

#include "core/geometry/query_shape.hpp"
#include "core/query/query.hpp"

// Shape casts and overlap tests for a capsule or a box, in world space and by the rules in query.hpp. A cast's distance
// is how far the shape's centre travelled, its point is a contact, and its normal points out of what was hit. A shape
// that only grazes misses, as does one with a negative or non-finite size.

namespace hitlab {

/// Returns the nearest hit of `shape` as its centre moves along `ray`, or nothing for a miss. `options.inside` decides
/// about a solid or a triangle that the shape overlaps at the start; by default it is ignored.
std::optional<Hit> shape_cast(const World& world, const Ray& ray, const QueryShape& shape,
                              const QueryOptions& options = {}, QueryStats* stats = nullptr);

/// Replaces `hits` with each object's first hit, the nearest first. It is empty for a miss.
void shape_cast_all(const World& world, const Ray& ray, const QueryShape& shape, std::vector<Hit>& hits,
                    const QueryOptions& options = {}, QueryStats* stats = nullptr);

/// Returns some hit, not always the nearest, or nothing for a miss.
std::optional<Hit> shape_cast_any(const World& world, const Ray& ray, const QueryShape& shape,
                                  const QueryOptions& options = {}, QueryStats* stats = nullptr);

/// Replaces `hits` with one for each object that `shape` touches at `center`, in the order of their ids. Its distance
/// is 0, and its point and normal are those of one part or triangle that it touches.
void overlap_shape(const World& world, const Vec3& center, const QueryShape& shape, std::vector<Hit>& hits,
                   LayerMask layers = default_layers, QueryStats* stats = nullptr);

/// Replaces `hits` with one for each object that `shape` touches at `center`, the deepest first. Moving the shape by a
/// hit's distance along its normal frees it from all of that object. For a convex object, that is the minimum
/// translation. The point is where the shape penetrates most.
void penetration(const World& world, const Vec3& center, const QueryShape& shape, std::vector<Hit>& hits,
                 LayerMask layers = default_layers, QueryStats* stats = nullptr);

}  // namespace hitlab
