#include <tuple>

#include "core/base/random.hpp"
#include "core/dynamics/back_ends.hpp"
#include "core/experiment/lineup.hpp"

namespace hitlab {
namespace {

Result<Scene> angle_scene(const ExperimentSetup& lab) {
    HITLAB_TRY(mesh, ColliderVariant::fitted(lab.model->name(), lab, ColliderKind::mesh));
    Scene scene;
    add_copy(scene, mesh, Vec3(0), no_rotation);
    return scene;
}

/// Returns parallel rays that all hit. Misses are cheap, and their share would vary with the direction.
std::vector<Ray> hitting_rays(const World& world, const Vec3& direction, std::size_t count) {
    Random random(1);
    std::vector<Ray> rays;
    for (std::size_t tries = 0; tries < 200 * count && rays.size() < count; ++tries) {
        const Ray ray{random.in_box(world.bounds()) - 2.0 * direction, direction, 4};
        if (raycast(world, ray, {.backfaces = true})) rays.push_back(ray);
    }
    return rays;
}

Result<> measure_angle(const ExperimentSetup& lab, Report& report) {
    HITLAB_TRY(scene, angle_scene(lab));
    const World world = collider_world(scene);
    const BulletQueries bullet(collider_instances(scene));
    Benchmark contest;
    for (const auto& [variant, axis] : {std::pair("round Y", Vec3(0, 1, 0)), {"over the top", Vec3(-1, 0, 0)}}) {
        for (int degrees = 0; degrees <= 180; degrees += 15) {
            const std::vector<Ray> rays =
                hitting_rays(world, angleAxis(glm::radians<double>(degrees), axis) * Vec3(0, 0, -1), lab.count(4000));
            // A flat model cannot be hit edge-on.
            if (rays.empty()) continue;
            contest.add({{std::string(our_engine), variant, degrees},
                         [&world, rays] {
                             for (const Ray& ray : rays) raycast(world, ray, {.backfaces = true});
                         },
                         rays.size()});
            contest.add({{std::string(bullet_engine), variant, degrees},
                         [&bullet, rays] {
                             for (const Ray& ray : rays) std::ignore = bullet.sphere_cast(ray);
                         },
                         rays.size()});
        }
    }
    HITLAB_TRY(rows, contest.run(lab.rounds, lab.progress));
    if (rows.empty()) return fail("no ray hits {}: it has no area", lab.model->name());
    report.unit = "one ray that hits";
    report.x_label = "degrees from the front";
    for (const std::string_view engine : both_engines) {
        std::vector<Timings> own;
        std::ranges::copy_if(rows, std::back_inserter(own), [&](const Timings& row) { return row.engine == engine; });
        const auto [fastest, slowest] =
            std::ranges::minmax(own, {}, [](const Timings& row) { return median(row.seconds); });
        // The extremes of many noisy times differ even if their true costs do not, so this asks for a clear margin.
        report.claim_ratio(slowest, fastest, 1.2, infinity,
                           fmt::format("{:g}° {} costs at least 20% more than {:g}° {}", *slowest.x, slowest.variant,
                                       *fastest.x, fastest.variant));
    }
    report.rows = std::move(rows);
    return {};
}

}  // namespace

const Experiment angle_experiment{"angle", "A mesh collider's cost depends on the ray's direction.", angle_scene,
                                  measure_angle};

}  // namespace hitlab
