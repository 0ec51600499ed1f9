#pragma once

#include "core/query/query.hpp"

namespace hitlab {

/// Lists the objects that raycast_all() hits, by ascending id, without a BVH: it tests every collider, part and
/// triangle, to show what the trees save. Solids that the ray starts in are always skipped.
void hit_by_brute_force(const World& world, const Ray& ray, const QueryOptions& options, std::vector<ObjectId>& hits);

}  // namespace hitlab
