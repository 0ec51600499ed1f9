#include <cassert>
#include <cstdio>
#include <fstream>

#include "core/base/timing.hpp"
#include "core/io/documents/ray_file.hpp"
#include "tests/bench/bench.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace hitlab::bench {

Workload Workload::load(const Folders& folders, const std::string& name) {
    Workload workload{must(load_target(folders.workloads / (name + ".json"))).scene};
    workload.world = collider_world(workload.scene);
    workload.rays = must(parse_rays(must(read_text(folders.workloads / (name + ".csv")))));
    return workload;
}

double Sample::median() const {
    assert(!values.empty());
    std::vector<double> sorted = values;
    std::ranges::sort(sorted);
    return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

Sample Sample::over(const Sample& other) const {
    assert(values.size() == other.values.size());
    Sample ratios = *this;
    std::ranges::transform(values, other.values, ratios.values.begin(), std::divides());
    return ratios;
}

Sample Sample::times(double factor) const {
    Sample products = *this;
    for (double& value : products.values) value *= factor;
    return products;
}

std::string Sample::with_range(int decimals) const {
    const auto [low, high] = std::ranges::minmax(values);
    return fmt::format("{0:.{3}f} ({1:.{3}f} to {2:.{3}f})", median(), low, high, decimals);
}

std::vector<Sample> race_turns(const std::vector<std::function<void()>>& contestants, int rounds) {
    std::vector<Sample> turns(contestants.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < contestants.size(); ++i) {
            if (contestants.size() > 1) contestants[i]();
            const Stopwatch clock;
            contestants[i]();
            turns[i].values.push_back(clock.seconds());
        }
    }
    return turns;
}

std::vector<double> race(const std::vector<std::function<void()>>& contestants, int rounds) {
    std::vector<double> medians;
    for (const Sample& turns : race_turns(contestants, rounds)) medians.push_back(turns.median());
    return medians;
}

void check_hits(std::string_view what, std::size_t ours, std::size_t theirs, std::size_t queries, double share) {
    if (static_cast<double>(std::max(ours, theirs) - std::min(ours, theirs)) > share * static_cast<double>(queries))
        throw std::runtime_error(
            fmt::format("{} has {} hits in {} queries, but we have {}", what, theirs, queries, ours));
}

std::size_t cast_each(const World& world, std::span<const Ray> rays, double radius) {
    std::size_t hits = 0;
    for (const Ray& ray : rays)
        hits += static_cast<std::size_t>(sphere_cast(world, ray, radius, {.backfaces = true}).has_value());
    return hits;
}

std::size_t peak_bytes(const std::function<void()>& work) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    std::ofstream("/proc/self/clear_refs") << "5";
    work();
    std::ifstream status("/proc/self/status");
    std::size_t kilobytes = 0;
    for (std::string word; status >> word;) {
        if (word == "VmHWM:") status >> kilobytes;
    }
    return kilobytes * 1024;
}

}  // namespace hitlab::bench

int main(int argc, char** argv) try {
    using namespace hitlab::bench;
    const std::vector<std::pair<std::string, void (*)(const Folders&)>> benchmarks{{"growth", growth},
                                                                                   {"big-scenes", big_scenes},
                                                                                   {"batching", batching},
                                                                                   {"profiling", profiling},
                                                                                   {"rays", rays},
                                                                                   {"camera", camera_rays},
                                                                                   {"sight", sight},
                                                                                   {"queries", queries},
                                                                                   {"scaling", scaling},
                                                                                   {"throwing", throwing},
                                                                                   {"measuring", measuring},
                                                                                   {"loading", loading},
                                                                                   {"reading", reading},
                                                                                   {"fitting", fitting},
                                                                                   {"shapes", shapes},
                                                                                   {"walking", walking},
                                                                                   {"characters", characters}};
    if (argc < 3) throw std::runtime_error("run this through scripts/bench");
    const std::vector<std::string> wanted(argv + 3, argv + argc);
    for (const std::string& name : wanted) {
        if (std::ranges::count(benchmarks, name, [](const auto& entry) { return entry.first; }) == 0)
            throw std::runtime_error("no benchmark is called " + name);
    }
    for (const auto& [name, run] : benchmarks) {
        if (!wanted.empty() && std::ranges::count(wanted, name) == 0) continue;
        fmt::print("\n## {}\n\n", name);
        run({argv[1], argv[2]});
        std::fflush(stdout);
    }
} catch (const std::exception& error) {
    fmt::print(stderr, "hitlab_bench: {}\n", error.what());
    return 1;
}
