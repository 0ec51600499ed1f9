// The number of windows on an edge grows with its distance from the start, so a search that floods a model takes
// superlinear time. A tight lower bound on the remaining distance keeps the A* search to a narrow band. A bidirectional
// search does not help, since the flood is near the start, where the straight distance is the weakest bound.

#include "core/measure/geodesic.hpp"

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/measure/path_search.hpp"

namespace hitlab {
namespace {

/// Returns nothing if there is no path.
Result<std::optional<SurfacePath>> find_path(const Surface& surface, const SurfacePoint& from, const SurfacePoint& to,
                                             const PathSearchOptions& options, bool sees_spares, Progress* progress) {
    const auto windows = [&](double a_triangle) {
        return static_cast<std::size_t>(
            std::min(a_triangle * static_cast<double>(surface.mesh().triangles.size()), 1e18));
    };
    WindowSearch search(surface, from, to, options.max_bytes, sees_spares);
    HITLAB_CHECK(search.advance(windows(options.patience), progress));
    if (search.is_done()) return search.path();

    // The search continues while another core computes the lower bounds. It adopts them at a fixed count of windows and
    // not when they are ready, so that the path does not depend on the threads' timing.
    Progress marching;
    Result<> searched;
    std::vector<double> lower_bounds;
    parallel_each(2, [&](std::size_t task) {
        if (task == 1) {
            lower_bounds = distance_lower_bounds(surface, to, from, &marching);
            return;
        }
        searched = search.advance(windows(options.patience + options.overlap), progress);
        if (!searched || search.is_done()) marching.cancel();
    });
    HITLAB_CHECK(searched);
    if (!search.is_done() && !lower_bounds.empty()) search.set_heuristic(std::move(lower_bounds));
    HITLAB_CHECK(search.advance(windows(infinity), progress));
    return search.path();
}

}  // namespace

Result<SurfacePath> search_path(const Surface& surface, const SurfacePoint& from, const SurfacePoint& to,
                                const PathSearchOptions& options, Progress* progress) {
    assert(std::max(from.triangle, to.triangle) < surface.mesh().triangles.size());
    const ProfileScope scope("Shortest path");
    if (surface.piece_of(from) != surface.piece_of(to))
        return fail("No path over the surface: the points are on separate pieces");
    // A fin or an inner wall is crossed only if there is no other path.
    for (const bool sees_spares : {false, true}) {
        if (!sees_spares && (surface.is_spare(from.triangle) || surface.is_spare(to.triangle))) continue;
        HITLAB_TRY(path, find_path(surface, from, to, options, sees_spares, progress));
        if (path) return *std::move(path);
    }
    return fail("No path over the surface");
}

Result<SurfacePath> shortest_path(const Surface& surface, const SurfacePoint& from, const SurfacePoint& to,
                                  Progress* progress) {
    return search_path(surface, from, to, {}, progress);
}

}  // namespace hitlab
