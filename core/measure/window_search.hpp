#pragma once

#include "core/measure/geodesic.hpp"

namespace hitlab {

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
