#include <ctime>

#include "core/base/timing.hpp"
#include "core/fit/contact/checks.hpp"
#include "core/fit/fit.hpp"
#include "core/io/models/model_file.hpp"
#include "tests/bench/bench.hpp"

namespace hitlab::bench {
namespace {

void fitting_for_contact(const Path& folder) {
    std::vector<Path> models;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".obj") models.push_back(entry.path());
    }
    std::ranges::sort(models);
    fmt::print("| For contact | Passes | Parts | Gap / allowed | Seconds | CPU seconds |\n|---|---|--:|--:|--:|--:|\n");
    std::size_t passed = 0;
    std::size_t parts = 0;
    std::vector<double> times;
    for (const Path& path : models) {
        const ColliderPtr model = must(load_asset(path))->surface();
        const Stopwatch clock;
        const std::clock_t start = std::clock();
        const ColliderPtr collider = make_collider(must(fit(model, {.purpose = FitPurpose::contact})));
        const double cpu_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        times.push_back(clock.seconds());
        const ContactReport report = check_contact(model, collider);
        passed += static_cast<std::size_t>(report.passes());
        parts += collider->parts().size();
        fmt::print("| {} | {} | {} | {:.2f} | {:.2f} | {:.2f} |\n", path.stem().string(),
                   report.passes() ? "yes" : "no", collider->parts().size(), report.gap / report.max_gap, times.back(),
                   cpu_seconds);
    }
    std::ranges::sort(times);
    fmt::print("| **Count, mean, median** | **{} of {}** | **{:.2f}** | | **{:.2f}** | |\n\n", passed, models.size(),
               static_cast<double>(parts) / static_cast<double>(models.size()), times.at(times.size() / 2));
}

}  // namespace

void fitting(const Folders& folders) {
    fitting_for_contact(folders.data / "models" / "props");
    // Each model comes with the agreement of CoACD's convex decomposition into 16 parts.
    const std::vector<std::pair<std::string, double>> models{
        {"teapot", 0.838},   {"spot", 0.890},  {"wingnut", 0.885}, {"rocker-arm", 0.846},
        {"scorpion", 0.670}, {"human", 0.807}, {"hammer", 0.932},  {"bunny", 0.573}};
    const std::array<FitOptions, 4> fits{{{.kind = ColliderKind::primitives},
                                          {.kind = ColliderKind::hulls},
                                          {.kind = ColliderKind::hulls, .enclose = true},
                                          {.kind = ColliderKind::primitives, .enclose = true}}};
    fmt::print(
        "Agreement / leak / seconds (parts)\n\n| Model | primitives | hulls | hulls --enclose | primitives --enclose | "
        "CoACD |\n|---|---|---|---|---|--:|\n");
    std::array<Vec3, 4> sums{};
    for (const auto& [name, peer] : models) {
        const AssetPtr asset = must(load_asset(folders.data / "models" / (name + ".obj")));
        const Scorer scorer(asset->surface());
        fmt::print("| {} |", name);
        for (std::size_t i = 0; i < fits.size(); ++i) {
            const Stopwatch clock;
            const ColliderPtr collider = make_collider(must(fit(asset->surface(), fits[i])));
            const double seconds = clock.seconds();
            const Score score = scorer.score(collider);
            sums[i] += Vec3(score.agreement, score.leak, seconds) / static_cast<double>(models.size());
            fmt::print(" {:.3f} / {:.3f} / {:.1f} ({}) |", score.agreement, score.leak, seconds,
                       collider->parts().size());
        }
        fmt::print(" {:.3f} |\n", peer);
    }
    fmt::print("| **Mean** |");
    for (const Vec3& sum : sums) fmt::print(" **{:.3f} / {:.3f} / {:.1f}** |", sum.x, sum.y, sum.z);
    fmt::print(" 0.805 |\n");
}

}  // namespace hitlab::bench
