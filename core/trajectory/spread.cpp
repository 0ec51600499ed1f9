#include "core/trajectory/spread.hpp"

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"

namespace hitlab {
namespace {

Vec3 velocity_with_errors(ThrowSetup setup, const SpreadOptions& options, std::size_t seed) {
    Random random(seed);
    const Mat3 basis = basis_around(normalize_or(setup.direction, {0, 1, 0}));
    const Vec2 miss = Vec2{random.normal(), random.normal()} * glm::radians(options.degrees);
    setup.direction =
        basis * (normalize_or({miss, 0}, Vec3(0)) * std::sin(length(miss)) + Vec3(0, 0, std::cos(length(miss))));
    setup.speed *= std::max(0.0, 1 + random.normal() * options.speed_percent / 100);
    return setup.velocity();
}

}  // namespace

Result<Spread> throw_many(const World& world, const ThrowSetup& setup, const SpreadOptions& options,
                          std::optional<Opening> opening, Progress* progress) {
    HITLAB_TRY(perfect, fly(world, setup.from, setup.velocity(), setup.options));
    if (options.count < 1 || options.count > 1'000'000)
        return fail("the number of throws must be from 1 to 1,000,000, and is {}", options.count);
    if (!(options.degrees >= 0 && options.degrees <= 180 && options.speed_percent >= 0 &&
          options.speed_percent <= 100)) {
        return fail("the aim error must be from 0 to 180 degrees, and the speed error from 0 to 100%");
    }
    if (!opening) opening = opening_on(world, perfect, {setup.options.layers});
    Spread result{std::vector<Vec3>(options.count, setup.from), std::move(opening)};
    if (result.opening) result.passages.resize(result.ends.size());
    std::atomic<int> done = 0;
    parallel_each(result.ends.size(), [&](std::size_t i) {
        if (!keep_going(progress, static_cast<double>(done++) / options.count)) return;
        const auto flight = fly(world, setup.from, velocity_with_errors(setup, options, i), setup.options);
        if (!flight) return;
        result.ends[i] = flight->end();
        if (result.opening) result.passages[i] = passage(*flight, *result.opening);
    });
    if (!keep_going(progress, 1)) return fail("cancelled");
    return result;
}

Result<std::vector<Vec3>> spread(const World& world, const ThrowSetup& setup, const SpreadOptions& options,
                                 Progress* progress) {
    HITLAB_TRY(thrown, throw_many(world, setup, options, {}, progress));
    return std::move(thrown.ends);
}

}  // namespace hitlab
