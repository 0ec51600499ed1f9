#include "core/fit/contact/constraints/overhead.hpp"

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"

namespace hitlab::contact {
namespace {

/// With this many rays, shares of the outline are accurate to about half a percent.
constexpr double overhead_rays = 96 * 96;
constexpr double min_rays_a_side = 24;

}  // namespace

std::optional<Hit> seen_from_above(const DistanceTarget& target, const Vec3& point) {
    const Aabb& box = target.collider()->bounds();
    return raycast(target.world(), {{point.x, box.max.y + box.diagonal(), point.z}, -upward}, two_sided);
}

Overhead::Overhead(const DistanceTarget& model) {
    const Aabb& box = model.collider()->bounds();
    const Vec2 size = max(Vec2(box.size().x, box.size().z), 1e-9 * box.diagonal());
    const double columns =
        std::clamp(std::sqrt(overhead_rays * size.x / size.y), min_rays_a_side, overhead_rays / min_rays_a_side);
    cells = {columns, overhead_rays / columns};
    cell = size / Vec2(cells);
    // Each ray lies somewhere in its cell, since rows and columns would alias with planks.
    Random random(1);
    for (int row = 0; row < cells.y; ++row) {
        for (int column = 0; column < cells.x; ++column) {
            const Vec2 place = cell * Vec2{column + random.uniform(), row + random.uniform()};
            samples.push_back({{box.min.x + place.x, -infinity, box.min.z + place.y}});
        }
    }
    parallel_for(samples.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (Sample& sample : std::span(samples).subspan(begin, end - begin)) {
            if (const std::optional<Hit> hit = seen_from_above(model, sample.point)) sample = {hit->point, hit->normal};
        }
    });
    hits = std::ranges::count_if(samples, &Sample::is_hit);
}

std::optional<std::size_t> Overhead::beside(std::size_t sample, const glm::ivec2& step) const {
    const glm::ivec2 place = glm::ivec2(sample % cells.x, sample / cells.x) + step;
    if (any(lessThan(place, glm::ivec2(0))) || any(greaterThanEqual(place, cells))) return std::nullopt;
    return static_cast<std::size_t>(place.y) * cells.x + place.x;
}

HeightMatch match_heights(std::span<const Vec3> points, const DistanceTarget& collider, double tolerance) {
    assert(!points.empty());
    const auto error_at = [&](const Vec3& point) {
        const std::optional<Hit> hit = seen_from_above(collider, point);
        return hit ? hit->point.y - point.y : -infinity;
    };
    std::vector<Vec3> misses;
    std::ranges::copy_if(points, std::back_inserter(misses),
                         [&](const Vec3& point) { return std::abs(error_at(point)) > tolerance; });
    if (misses.empty()) return {1, Aabb::of(points).center()};
    const Vec3 middle = Aabb::of(misses).center();
    const Vec3 miss = std::ranges::min(misses, {}, [&](const Vec3& point) { return length_squared(point - middle); });
    return {1 - static_cast<double>(misses.size()) / static_cast<double>(points.size()), miss, error_at(miss)};
}

}  // namespace hitlab::contact
