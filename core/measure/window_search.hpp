#pragma once

#include "core/measure/geodesic.hpp"

namespace hitlab {

/// The exact search for the shortest path from one point to another, in steps.
class WindowSearch {
public:
    /// It fails once its windows take more than `max_bytes`.
    WindowSearch(const Surface& surface, const SurfacePoint& from, const SurfacePoint& to, std::size_t max_bytes,
                 bool sees_spares);
    ~WindowSearch();
    WindowSearch(const WindowSearch&) = delete;
    WindowSearch& operator=(const WindowSearch&) = delete;

    /// Goes on until it is done, or has spent about so many windows in all.
    Result<> advance(std::size_t max_windows, Progress* progress);
    [[nodiscard]] bool is_done() const;
    /// Once it is done. Nothing if there is no path.
    [[nodiscard]] std::optional<SurfacePath> path() const;

    /// A distance_floor() from its target, to steer by from now on.
    void take_floor(std::vector<double> heights);

private:
    class Front;
    std::unique_ptr<Front> front_;
};

}  // namespace hitlab
