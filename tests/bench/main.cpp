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

std::vector<double> race(const std::vector<std::function<void()>>& contestants, int rounds) {
    std::vector<double> best(contestants.size(), infinity);
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < contestants.size(); ++i) {
            if (contestants.size() > 1) contestants[i]();
            const Stopwatch clock;
            contestants[i]();
            best[i] = std::min(best[i], clock.seconds());
        }
    }
    return best;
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
    const std::vector<std::pair<std::string, void (*)(const Folders&)>> benchmarks{
        {"growth", growth},   {"big-scenes", big_scenes}, {"batching", batching}, {"profiling", profiling},
        {"queries", queries}, {"scaling", scaling},       {"throwing", throwing}, {"measuring", measuring},
        {"loading", loading}, {"reading", reading},       {"fitting", fitting},   {"shapes", shapes},
        {"walking", walking}, {"characters", characters}};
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
