#pragma once

#include "core/base/progress.hpp"
#include "core/measure/geodesic.hpp"
#include "core/measure/surface.hpp"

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

/// Returns for each vertex a lower bound on its geodesic distance to `goal`, for use as an A* heuristic. As far out as
/// `start` it is within a few percent of the true distance, and its cost is linear in that area. The result is empty if
/// the marching does not converge or is cancelled.
std::vector<double> distance_lower_bounds(const Surface& surface, const SurfacePoint& goal, const SurfacePoint& start,
                                          const Progress* progress = nullptr);

/// The exact search for the shortest path from one point to another, which can be run in steps.
class WindowSearch {
public:
    /// The search fails once its windows take more than `max_bytes`.
    WindowSearch(const Surface& surface, const SurfacePoint& from, const SurfacePoint& to, std::size_t max_bytes,
                 bool sees_spares);
    ~WindowSearch();
    WindowSearch(const WindowSearch&) = delete;
    WindowSearch& operator=(const WindowSearch&) = delete;

    /// Continues until the search is done, or has processed about `max_windows` windows in all.
    Result<> advance(std::size_t max_windows, Progress* progress);
    [[nodiscard]] bool is_done() const;
    /// Returns the path, or nothing if there is none. The search must be done.
    [[nodiscard]] std::optional<SurfacePath> path() const;

    /// Switches the A* heuristic to the distance_lower_bounds() of the target.
    void set_heuristic(std::vector<double> lower_bounds);

private:
    class Front;
    std::unique_ptr<Front> front_;
};

}  // namespace hitlab
