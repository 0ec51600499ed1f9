#include "core/geometry/polyline.hpp"

#include <numeric>
#include <utility>

namespace hitlab {

// Andrew's monotone chain.
std::vector<std::uint32_t> convex_outline(std::span<const Vec2> points) {
    std::vector<std::uint32_t> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    if (order.size() < 2) return order;
    std::ranges::sort(order, {}, [&](std::uint32_t i) { return std::pair(points[i].x, points[i].y); });
    std::vector<std::uint32_t> ring;
    for (int half = 0; half < 2; ++half) {
        const std::size_t start = ring.size();
        for (const std::uint32_t i : order) {
            while (ring.size() >= start + 2 &&
                   cross(points[ring.back()] - points[ring[ring.size() - 2]], points[i] - points[ring.back()]) <= 0)
                ring.pop_back();
            ring.push_back(i);
        }
        ring.pop_back();
        std::ranges::reverse(order);
    }
    return ring;
}

}  // namespace hitlab
