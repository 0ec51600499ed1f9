#include "core/fit/score.hpp"

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/base/random.hpp"
#include "core/geometry/entry.hpp"

namespace hitlab {
namespace {

constexpr QueryOptions both_sides{.backfaces = true};
constexpr std::size_t largest_block = 4096, smallest_block = 128;
/// Almost no line hits a model as thin as a wire, so this limit ends the sampling.
constexpr std::size_t max_blocks = 4096;

struct Tally {
    std::size_t agree = 0, phantom = 0, leak = 0, both = 0, wrong_zone = 0;
};

/// Marsaglia, "Choosing a Point from the Surface of a Sphere", 1972. It needs no sine.
Vec3 on_unit_sphere(Random& random) {
    for (;;) {
        const Vec2 point{random.uniform(-1, 1), random.uniform(-1, 1)};
        if (const double size = dot(point, point); size < 1) return {point * (2 * std::sqrt(1 - size)), 1 - 2 * size};
    }
}

}  // namespace

Scorer::Scorer(const ColliderPtr& model, const ScoreOptions& options)
    : model_(model), bounds_(model->bounds()), options_(options) {
    if (options_.tolerance == 0) options_.tolerance = default_tolerance * bounds_.diagonal();
}

Score Scorer::score(const ColliderPtr& collider, const ZoneMap& zones) const {
    const ProfileScope scope("Score");
    const World world(collider);
    const double radius = bounds_.diagonal();
    // Lines between two uniform points of a sphere are uniform among all lines that meet it. So they can be drawn
    // from the smaller ball that holds all there is to hit, and few are wasted.
    Aabb both = bounds_;
    if (collider) both.grow(collider->bounds());
    const double reach = std::min(radius, length(max(both.max - bounds_.center(), bounds_.center() - both.min)));

    const Box around_both{both.center(), both.size() / 2.0};
    const std::size_t lines_a_block = std::clamp(options_.lines / 4, smallest_block, largest_block);
    const auto run_block = [&](std::size_t block, Tally& tally) {
        Random random(0x5c03e000 + block + (std::uint64_t{options_.seed} << 32));
        std::vector<Ray> rays(lines_a_block);
        for (Ray& ray : rays) {
            const Vec3 from = on_unit_sphere(random) * reach;
            const Vec3 direction = normalize(on_unit_sphere(random) * reach - from);
            const Vec3 middle = from - direction * dot(from, direction);
            const double half = std::sqrt(square(radius) - length_squared(middle));
            ray = {bounds_.center() + middle - direction * half, direction, 2 * half};
        }
        // Most lines miss both, which a test of their bounds finds faster than a raycast.
        std::erase_if(
            rays, [&](const Ray& ray) { return !ray_entry(around_both, ray.origin, ray.direction, 1e-9 * radius); });
        std::vector<std::optional<Hit>> model_hits(rays.size()), collider_hits(rays.size());
        cast_batch(model_, rays, 0, model_hits, both_sides);
        cast_batch(world, rays, 0, collider_hits, both_sides);
        for (std::size_t i = 0; i < rays.size(); ++i) {
            const std::optional<Hit>&on_model = model_hits[i], &on_collider = collider_hits[i];
            if (!on_model && !on_collider) continue;
            const double early =
                (on_model ? on_model->distance : infinity) - (on_collider ? on_collider->distance : infinity);
            ++(std::abs(early) <= options_.tolerance ? tally.agree : early > 0 ? tally.phantom : tally.leak);
            if (!on_model || !on_collider || zones.of_part.empty()) continue;
            ++tally.both;
            tally.wrong_zone +=
                static_cast<std::size_t>(zones.of_triangle[on_model->triangle] != zones.of_part[on_collider->part]);
        }
    };

    Tally total;
    const auto counted = [&] { return total.agree + total.phantom + total.leak; };
    for (std::size_t first = 0; counted() < options_.lines && first < max_blocks; first += 8) {
        std::array<Tally, 8> tallies;
        parallel_each(tallies.size(), [&](std::size_t i) { run_block(first + i, tallies[i]); });
        for (const Tally& tally : tallies) {
            total.agree += tally.agree;
            total.phantom += tally.phantom;
            total.leak += tally.leak;
            total.both += tally.both;
            total.wrong_zone += tally.wrong_zone;
        }
    }
    if (counted() == 0) return {0, 0, 1};
    const auto share = [&](std::size_t count) { return static_cast<double>(count) / static_cast<double>(counted()); };
    return {share(total.agree), share(total.phantom), share(total.leak),
            static_cast<double>(total.wrong_zone) / static_cast<double>(std::max<std::size_t>(total.both, 1))};
}

}  // namespace hitlab
