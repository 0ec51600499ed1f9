#pragma once

#include "core/measure/geodesic.hpp"

namespace hitlab {

/// The options that shortest_path() leaves at their defaults. None of them changes the path that is found.
struct PathSearchOptions {
    /// The search fails if its queued windows and its back pointers need more memory than this.
    std::size_t max_bytes = 1'000'000'000;
    /// The search starts with the straight distance as its heuristic. Once it has processed this many windows for each
    /// triangle of the surface, another core starts to compute a better one.
    double patience = 0.1;
    /// The search waits for that heuristic after this many more windows a triangle, which take about as long.
    double overlap = 4.5;
};

Result<SurfacePath> search_path(const Surface& surface, const SurfacePoint& from, const SurfacePoint& to,
                                const PathSearchOptions& options, Progress* progress = nullptr);

}  // namespace hitlab
