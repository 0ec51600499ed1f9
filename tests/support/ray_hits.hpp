#pragma once

#include "core/query/request.hpp"

namespace hitlab::test {

/// Runs `request` with each of `rays` in place of its own, and returns the hits in the order of the rays.
inline std::vector<RayHit> run_queries(const World& world, QueryRequest request, std::span<const Ray> rays) {
    std::vector<RayHit> all;
    std::vector<Hit> hits;
    for (std::size_t i = 0; i < rays.size(); ++i) {
        request.ray = rays[i];
        run_query(world, request, hits);
        for (const Hit& hit : hits) all.push_back({i, hit});
    }
    return all;
}

}  // namespace hitlab::test
