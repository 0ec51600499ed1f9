#pragma once

#include "core/query/query.hpp"

namespace hitlab {

/// The objects that raycast_all() hits, by rising id, found with no tree at all: it tests every collider, every part
/// and every triangle. It shows what the trees save. Solids that the ray starts in are always skipped.
void hit_by_brute_force(const World& world, const Ray& ray, const QueryOptions& options, std::vector<ObjectId>& hits);

}  // namespace hitlab
