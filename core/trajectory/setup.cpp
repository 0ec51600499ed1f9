#include "core/trajectory/setup.hpp"

#include "core/base/random.hpp"
#include "core/fit/bounding.hpp"

namespace hitlab {

ThrowSetup with_errors(ThrowSetup setup, const SpreadOptions& options, std::size_t seed) {
    Random random(seed);
    const Mat3 basis = basis_around(normalize_or(setup.direction, {0, 1, 0}));
    const Vec2 miss = Vec2{random.normal(), random.normal()} * glm::radians(options.degrees);
    setup.direction =
        basis * (normalize_or({miss, 0}, Vec3(0)) * std::sin(length(miss)) + Vec3(0, 0, std::cos(length(miss))));
    setup.speed *= std::max(0.0, 1 + random.normal() * options.speed_percent / 100);
    return setup;
}

double share_within(std::span<const Vec3> points, const Sphere& target) {
    const auto inside = std::ranges::count_if(
        points, [&](const Vec3& point) { return distance(point, target.center) <= target.radius; });
    return points.empty() ? 0 : static_cast<double>(inside) / static_cast<double>(points.size());
}

std::vector<Hit> in_blast(const World& world, const Sphere& blast, LayerMask layers) {
    std::vector<Hit> nearby;
    overlap_sphere(world, blast, nearby, layers);
    std::vector<Vec3> directions = even_directions(512);
    std::vector<Hit> seen;
    for (const Hit& hit : nearby)
        hit.distance == 0 ? seen.push_back(hit) : directions.push_back(hit.point - blast.center);
    for (const Vec3& direction : directions) {
        if (const auto hit = raycast(world, {blast.center, direction, blast.radius}, {layers, true}))
            seen.push_back(*hit);
    }
    std::ranges::sort(seen, {}, [](const Hit& hit) { return std::pair(hit.object, hit.distance); });
    seen.erase(std::ranges::unique(seen, {}, &Hit::object).begin(), seen.end());
    std::ranges::stable_sort(seen, {}, &Hit::distance);
    return seen;
}

}  // namespace hitlab
