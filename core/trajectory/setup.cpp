#include "core/trajectory/setup.hpp"

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/fit/bounding.hpp"

namespace hitlab {

Result<std::vector<Vec3>> spread(const World& world, const ThrowSetup& setup, const SpreadOptions& options,
                                 Progress* progress) {
    HITLAB_CHECK(fly(world, setup.from, setup.velocity(), setup.options));
    if (options.count < 1 || options.count > 1'000'000)
        return fail("the number of throws must be from 1 to 1,000,000, and is {}", options.count);
    if (!(options.degrees >= 0 && options.degrees <= 180 && options.speed_percent >= 0 &&
          options.speed_percent <= 100)) {
        return fail("the aim error must be from 0 to 180 degrees, and the speed error from 0 to 100%");
    }
    const Mat3 basis = basis_around(normalize_or(setup.direction, {0, 1, 0}));
    std::vector<Vec3> ends(options.count, setup.from);
    std::atomic<int> done = 0;
    parallel_each(ends.size(), [&](std::size_t i) {
        if (!keep_going(progress, static_cast<double>(done++) / options.count)) return;
        Random random(i);
        const Vec2 miss = Vec2{random.normal(), random.normal()} * glm::radians(options.degrees);
        ThrowSetup thrown = setup;
        thrown.direction =
            basis * (normalize_or({miss, 0}, Vec3(0)) * std::sin(length(miss)) + Vec3(0, 0, std::cos(length(miss))));
        thrown.speed *= std::max(0.0, 1 + random.normal() * options.speed_percent / 100);
        if (const auto flight = fly(world, thrown.from, thrown.velocity(), thrown.options)) ends[i] = flight->end();
    });
    if (!keep_going(progress, 1)) return fail("cancelled");
    return ends;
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
