#pragma once

#include "core/measure/geodesic.hpp"

namespace hitlab {

/// What shortest_path leaves at its defaults. None of it changes the path that is found.
struct PathSearchOptions {
    /// For the windows that wait and the ways back. Past it, the search fails.
    std::size_t most_bytes = 1'000'000'000;
    /// The search starts with the straight distance as its estimate. It takes the time to make a better one once it has
    /// spent this many windows for each triangle of the surface. That takes as long as three, and half of all paths on
    /// a scan are found before.
    double patience = 1.5;
};

Result<SurfacePath> search_path(const Surface& surface, const SurfacePoint& from, const SurfacePoint& to,
                                const PathSearchOptions& options, Progress* progress = nullptr);

}  // namespace hitlab
