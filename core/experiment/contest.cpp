#include "core/experiment/contest.hpp"

#include <cassert>
#include <numeric>

#include "core/base/random.hpp"
#include "core/base/timing.hpp"
#include "core/dynamics/bullet_queries.hpp"

namespace hitlab {
namespace {

double seconds_of(const Contest::Entry& entry, int repeats) {
    assert(entry.pass && repeats > 0);
    if (entry.before) entry.before();
    const Stopwatch clock;
    for (int i = 0; i < repeats; ++i) entry.pass();
    return clock.seconds();
}

/// Warms an entry up, and returns how many of its passes make one sample.
int repeats_for(const Contest::Entry& entry) {
    constexpr double min_sample_seconds = 0.002;
    int repeats = 1;
    seconds_of(entry, 1);
    while (!entry.runs_once && repeats < 1 << 24 && seconds_of(entry, repeats) < min_sample_seconds) repeats *= 2;
    return repeats;
}

}  // namespace

void Contest::add_rays(const std::string& variant, std::span<const Instance> instances, const std::vector<Ray>& rays,
                       Hits hits) {
    add({{std::string(our_engine), variant},
         [=, world = World(instances), found = std::vector<Hit>()]() mutable {
             for (const Ray& ray : rays)
                 hits == Hits::all ? raycast_all(world, ray, found, {.backfaces = true})
                                   : void(raycast(world, ray, {.backfaces = true}));
         },
         rays.size()});
    add({{std::string(bullet_engine), variant},
         [=, bullet = std::make_shared<BulletQueries>(instances)] {
             for (const Ray& ray : rays)
                 hits == Hits::all ? void(bullet->count_all(ray)) : void(bullet->sphere_cast(ray));
         },
         rays.size()});
}

Result<std::vector<Timings>> Contest::run(int rounds, Progress* progress, double from, double to) {
    assert(rounds > 0);
    std::vector<Timings> results;
    std::vector<int> repeats;
    for (const Entry& entry : entries_) {
        if (!keep_going(progress, from)) return fail("cancelled");
        results.push_back(entry.timings);
        repeats.push_back(repeats_for(entry));
    }
    Random random(1);

    for (int round = 0; round < rounds; ++round) {
        for (const std::size_t i : random.shuffled(entries_.size())) {
            if (!keep_going(progress, std::lerp(from, to, static_cast<double>(round) / rounds)))
                return fail("cancelled");
            results[i].seconds.push_back(seconds_of(entries_[i], repeats[i]) / repeats[i] /
                                         static_cast<double>(entries_[i].items));
        }
    }
    std::ranges::stable_partition(results, [](const Timings& each) { return each.engine == our_engine; });
    return results;
}

}  // namespace hitlab
