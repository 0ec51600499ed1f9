// An edge has the more windows the farther it is from the start, so a search that floods a model takes longer than in
// proportion. What keeps it to a narrow band is a floor: a close lower bound on the way that is left. To search from
// both ends does not help, since the flood is near the start, where the straight distance says least.

#include "core/measure/geodesic.hpp"

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/measure/distance_floor.hpp"
#include "core/measure/path_search.hpp"
#include "core/measure/window_search.hpp"

namespace hitlab {
namespace {

/// Nothing if there is no path.
Result<std::optional<SurfacePath>> find_path(const Surface& surface, const SurfacePoint& from, const SurfacePoint& to,
                                             const PathSearchOptions& options, bool sees_spares, Progress* progress) {
    const auto windows = [&](double a_triangle) {
        return static_cast<std::size_t>(
            std::min(a_triangle * static_cast<double>(surface.mesh().triangles.size()), 1e18));
    };
    WindowSearch search(surface, from, to, options.max_bytes, sees_spares);
    HITLAB_CHECK(search.advance(windows(options.patience), progress));
    if (search.is_done()) return search.path();

    // The search goes on while another core marches. It takes the floor at a fixed count and not when that is ready, so
    // that the path does not depend on the threads.
    Progress marching;
    Result<> searched;
    std::vector<double> floor;
    parallel_each(2, [&](std::size_t task) {
        if (task == 1) {
            floor = distance_floor(surface, to, from, &marching);
            return;
        }
        searched = search.advance(windows(options.patience + options.overlap), progress);
        if (!searched || search.is_done()) marching.cancel();
    });
    HITLAB_CHECK(searched);
    if (!search.is_done() && !floor.empty()) search.take_floor(std::move(floor));
    HITLAB_CHECK(search.advance(windows(infinity), progress));
    return search.path();
}

}  // namespace

Result<SurfacePath> search_path(const Surface& surface, const SurfacePoint& from, const SurfacePoint& to,
                                const PathSearchOptions& options, Progress* progress) {
    const ProfileScope scope("Shortest path");
    if (surface.piece_of(from) != surface.piece_of(to))
        return fail("No path over the surface: the points are on separate pieces");
    // A fin or an inner wall is crossed only where there is no other way.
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
