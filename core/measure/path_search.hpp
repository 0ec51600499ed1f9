#pragma once

#include "core/measure/geodesic.hpp"

namespace hitlab {

/// What shortest_path leaves at its defaults. None of it changes the path that is found.
struct PathSearchOptions {
    /// For the windows that wait and the ways back. Past it, the search fails.
    std::size_t max_bytes = 1'000'000'000;
    /// The search starts with the straight distance as its estimate. Once it has spent this many windows for each
    /// triangle of the surface, another core starts on a better one.
    double patience = 0.1;
    /// It waits for that after this many more, which take about as long.
    double overlap = 4.5;
};

Result<SurfacePath> search_path(const Surface& surface, const SurfacePoint& from, const SurfacePoint& to,
                                const PathSearchOptions& options, Progress* progress = nullptr);

}  // namespace hitlab
