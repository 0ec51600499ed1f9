#include "core/base/timing.hpp"
#include "core/fit/fit.hpp"
#include "core/io/models/model_file.hpp"
#include "tests/bench/bench.hpp"

namespace hitlab::bench {

void fitting(const Folders& folders) {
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
