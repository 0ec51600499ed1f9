// Rays against Embree, Jolt and Bullet. Each run has its own seed and model, and contributes its median time.

#include <map>

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/query/simd.hpp"
#include "tests/bench/bench.hpp"

namespace hitlab::bench {
namespace {

/// For each contestant, the seconds of a ray in each run.
using RayTimes = std::map<std::string, Sample>;

struct Contestant {
    std::string name;
    /// Returns the number of hits.
    std::function<std::size_t(std::span<const Ray>)> cast;
};

/// Every contestant must count as many hits as we do, to within `share` of the rays.
void run(const Workload& workload, std::size_t ray_count, double share, std::span<const Contestant> contestants,
         int rounds, RayTimes& times) {
    const auto some = std::span(workload.rays).first(ray_count);
    const std::size_t ours = cast_each(workload.world, some);
    std::vector<std::function<void()>> passes;
    for (const Contestant& each : contestants)
        passes.emplace_back([&] { check_hits(each.name, ours, each.cast(some), ray_count, share); });
    const std::vector<double> seconds = race(passes, rounds);
    for (std::size_t i = 0; i < contestants.size(); ++i)
        times[contestants[i].name].values.push_back(seconds[i] / static_cast<double>(ray_count));
}

void run(const Workload& workload, RayTimes& times) {
    std::vector<std::optional<Hit>> hits(workload.rays.size());
    const auto batch = [&](int threads) {
        return [&, threads](std::span<const Ray> rays) {
            with_threads(threads, [&] { cast_batch(workload.world, rays, 0, hits, {.backfaces = true}); });
            // Only a sample is counted, because counting every record would add a tenth to the time.
            return std::ranges::count_if(std::span(hits).first(1000), &std::optional<Hit>::has_value);
        };
    };
    const std::size_t all_hits = cast_each(workload.world, workload.rays);
    const std::size_t first_hits = cast_each(workload.world, std::span(workload.rays).first(1000));
    const auto checked = [&](const auto& cast) {
        return [&, cast](std::span<const Ray> rays) { return std::cmp_equal(cast(rays), first_hits) ? all_hits : 0; };
    };

    std::unique_ptr<Embree> embree = embree_peer(workload.scene);
    const std::array<Contestant, 5> alone{{{"Embree", [&](auto rays) { return embree->cast(rays); }},
                                           {"hitlab", [&](auto rays) { return cast_each(workload.world, rays); }},
                                           {"batch", checked(batch(1))},
                                           {"packets", [&](auto rays) { return embree->cast_packets(rays, {}); }},
                                           {"streams", [&](auto rays) { return embree->cast_streams(rays); }}}};
    run(workload, workload.rays.size(), 0.001, alone, 9, times);
    embree.reset();
    const std::array<Contestant, 2> threaded{{{"1 thread", checked(batch(1))}, {"2 threads", checked(batch(2))}}};
    run(workload, workload.rays.size(), 0, threaded, 9, times);

    // Bullet is too slow for a whole workload, and its hulls have a margin.
    if (const std::unique_ptr<Peer> jolt = engine_peer("jolt", workload.scene))
        run(workload, 20'000, 0.005, std::array{Contestant{"Jolt", [&](auto rays) { return jolt->cast(rays); }}}, 3,
            times);
    const std::unique_ptr<Peer> bullet = engine_peer("bullet", workload.scene);
    run(workload, 1000, 0.02, std::array{Contestant{"Bullet", [&](auto rays) { return bullet->cast(rays); }}}, 3,
        times);
}

/// Returns 512 by 512 rays, row by row. The workload's bounds fill the view.
std::vector<Ray> view_of(const Workload& workload, bool is_orthographic) {
    const Aabb bounds = workload.world.bounds();
    const Vec3 back = normalize(workload.rays[0].origin - bounds.center());
    const Mat3 axes = basis_around(back);
    const double half = max_component(bounds.size()) / 2, away = 2.5 * half;
    constexpr int side = 512;
    std::vector<Ray> rays;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const Vec3 offset = axes * Vec3((Vec2(x, y) + 0.5) * (2.0 / side) - 1.0, 0) * half;
            rays.push_back(is_orthographic ? Ray{bounds.center() + back * away + offset, -back}
                                           : Ray{bounds.center() + back * away, normalize(offset - back * away)});
        }
    }
    return rays;
}

void run_view(const Workload& workload, bool is_orthographic, RayTimes& times) {
    const Workload view{{}, workload.world, view_of(workload, is_orthographic)};
    std::vector<std::optional<Hit>> hits(view.rays.size());
    std::vector<std::uint8_t> blocked(hits.size());
    const auto nearest = [&](std::span<const Ray> rays) {
        with_threads(1, [&] { cast_batch(view.world, rays, 0, hits, {.backfaces = true}); });
    };
    const auto any = [&](std::span<const Ray> rays) {
        with_threads(1, [&] { any_hit_batch(view.world, rays, blocked, {.backfaces = true}); });
        return std::ranges::count(blocked, 1);
    };
    nearest(view.rays);
    const std::size_t hit_count = std::ranges::count_if(hits, &std::optional<Hit>::has_value);
    const std::unique_ptr<Embree> embree = embree_peer(workload.scene);
    const std::array<Contestant, 5> contestants{{{"single", [&](auto rays) { return cast_each(view.world, rays); }},
                                                 {"nearest", [&](auto rays) { return nearest(rays), hit_count; }},
                                                 {"any", any},
                                                 {"Embree nearest",
                                                  [&](auto rays) {
                                                      return embree->cast_packets(rays, {true, false});
                                                  }},
                                                 {"Embree any", [&](auto rays) {
                                                      return embree->cast_packets(rays, {true, true});
                                                  }}}};
    run(view, view.rays.size(), 0.001, contestants, 5, times);
}

struct Row {
    std::string name;
    RayTimes times;

    [[nodiscard]] std::string time(const std::string& who) const {
        return times.contains(who) ? format_seconds(times.at(who).median()) : "not in this build";
    }
    [[nodiscard]] Sample speed(const std::string& who, const std::string& against) const {
        return times.at(against).over(times.at(who));
    }
};

/// Calls `measure` for each workload of each run.
std::array<Row, 4> rows_of(const Folders& folders, const std::function<void(const Workload&, RayTimes&)>& measure) {
    std::array<Row, 4> rows{{{"model"}, {"teapots"}, {"rocks"}, {"crowd"}}};
    for (int i = 1; std::filesystem::exists(folders.workloads / std::to_string(i)); ++i) {
        for (Row& row : rows) measure(Workload::load({folders.workloads / std::to_string(i)}, row.name), row.times);
    }
    return rows;
}

}  // namespace

void camera_rays(const Folders& folders) {
    fmt::print(
        "| A camera's ray | Alone | Nearest | Embree | Times Embree's speed | Any-hit | Embree | Times Embree's speed "
        "|\n"
        "|---|--:|--:|--:|--:|--:|--:|--:|\n");
    for (const bool is_orthographic : {false, true}) {
        for (const Row& row :
             rows_of(folders, [&](const Workload& each, RayTimes& times) { run_view(each, is_orthographic, times); })) {
            fmt::print("| {}{} | {} | {} | {} | {} | {} | {} | {} |\n", row.name, is_orthographic ? ", parallel" : "",
                       row.time("single"), row.time("nearest"), row.time("Embree nearest"),
                       row.speed("nearest", "Embree nearest").with_range(), row.time("any"), row.time("Embree any"),
                       row.speed("any", "Embree any").with_range());
        }
    }
}

void rays(const Folders& folders) {
    const auto rows = rows_of(folders, [](const Workload& workload, RayTimes& times) { run(workload, times); });
    fmt::print("SIMD target: {}\n\n", simd_targets()[0]);
    fmt::print(
        "| One ray | hitlab | Embree | Jolt | Bullet | Times Embree's speed |\n"
        "|---|--:|--:|--:|--:|--:|\n");
    for (const Row& row : rows) {
        fmt::print("| {} | {} | {} | {} | {} | {} |\n", row.name, row.time("hitlab"), row.time("Embree"),
                   row.time("Jolt"), row.time("Bullet"), row.speed("hitlab", "Embree").with_range());
    }
    fmt::print(
        "\n| A ray in a batch | hitlab | Embree's packets | Embree's streams | Times our single ray's speed | "
        "Gain of a second thread |\n|---|--:|--:|--:|--:|--:|\n");
    for (const Row& row : rows) {
        fmt::print("| {} | {} | {} | {} | {} | {} |\n", row.name, row.time("batch"), row.time("packets"),
                   row.time("streams"), row.speed("batch", "hitlab").with_range(),
                   row.speed("2 threads", "1 thread").with_range());
    }
}

}  // namespace hitlab::bench
