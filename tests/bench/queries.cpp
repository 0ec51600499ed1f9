#include <tuple>

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/mesh/shapes.hpp"
#include "core/query/simd.hpp"
#include "core/scene/spawner.hpp"
#include "tests/bench/bench.hpp"

namespace hitlab::bench {
namespace {

constexpr QueryOptions two_sided{.backfaces = true};
/// Bullet is too slow for a whole workload.
constexpr std::size_t bullet_rays = 500;

std::size_t cast_each(const World& world, std::span<const Ray> rays, double radius) {
    std::size_t hits = 0;
    for (const Ray& ray : rays)
        hits += static_cast<std::size_t>(sphere_cast(world, ray, radius, two_sided).has_value());
    return hits;
}

void row(std::string_view work, double ours, std::string_view peer, std::string_view result, std::string_view target,
         bool met) {
    fmt::print("| {} | {} | {} | {} | {} | {} |\n", work, format_seconds(ours), peer, result, target,
               met ? "yes" : "no");
}

void moving_row(Workload& crowd, double embree_ray) {
    // Each moves by up to its own size, there and back in turn.
    Random random(1);
    std::array<std::vector<std::pair<ObjectId, Affine>>, 2> moves;
    for (ObjectId id = 0; id < crowd.scene.size(); id += 10) {
        moves[0].emplace_back(
            id, Transform{crowd.scene[id].transform.position + random.in_ball(1), random.rotation()}.affine());
        moves[1].emplace_back(id, crowd.scene.world_transform(id));
    }
    std::size_t turn = 0;
    const double seconds = race({[&] {
                                    for (const auto& [id, transform] : moves[turn++ % 2])
                                        crowd.world.move(id, transform);
                                }},
                                20)[0];
    row("Moving 2,000 of 20,000", seconds, "", fmt::format("{:.0f} Embree rays", seconds / embree_ray), "500 or less",
        seconds <= 500 * embree_ray);
}

void cast_rows(const Folders& folders, const std::string& name, double speed_target, double radius,
               double sweep_target) {
    Workload workload = Workload::load(folders, name);
    const std::vector<Ray>& rays = workload.rays;
    auto embree = embree_peer(workload.scene);
    const auto bullet = bullet_peer(workload.scene, 0, false);
    const auto bullet_sweeps = bullet_peer(workload.scene, radius, false);
    std::size_t our_hits = 0;
    std::size_t their_hits = 0;
    std::vector<std::optional<Hit>> hits(rays.size());
    const auto batch = [&](int threads) {
        with_threads(threads, [&] { cast_batch(workload.world, rays, 0, hits, two_sided); });
    };
    auto times = race({[&] { our_hits = cast_each(workload.world, rays, 0); }, [&] { their_hits = embree->cast(rays); },
                       [&] { cast_each(workload.world, rays, radius); }},
                      15);
    embree.reset();
    std::ranges::copy(race({[&] { batch(1); }, [&] { batch(2); }}, 15), std::back_inserter(times));
    auto slow = race({[&] { std::ignore = bullet->cast(std::span(rays).first(bullet_rays)); },
                      [&] { std::ignore = bullet_sweeps->cast(std::span(rays).first(bullet_rays)); }},
                     2);
    for (double& seconds : times) seconds /= static_cast<double>(rays.size());
    for (double& seconds : slow) seconds /= bullet_rays;
    if (std::max(our_hits, their_hits) - std::min(our_hits, their_hits) > rays.size() / 1000)
        throw std::runtime_error(fmt::format("{}: {} hits, but Embree has {}", name, our_hits, their_hits));

    row("Ray, " + name, times[0],
        fmt::format("Embree {}, Bullet {}", format_seconds(times[1]), format_seconds(slow[0])),
        fmt::format("{:.2f} x Embree's speed", times[1] / times[0]), fmt::format("{} or more", speed_target),
        times[1] / times[0] >= speed_target);
    row("Sphere cast, " + name, times[2], "Bullet " + format_seconds(slow[1]),
        fmt::format("{:.2f} Embree rays", times[2] / times[1]), fmt::format("{} or less", sweep_target),
        times[2] / times[1] <= sweep_target);
    row("Batch on 2 threads, " + name, times[4], "1 thread " + format_seconds(times[3]),
        fmt::format("{:.2f} x one thread", times[3] / times[4]), "1.8 or more", times[3] / times[4] >= 1.8);
    if (name == "crowd") moving_row(workload, times[1]);
}

void all_hits_row(const Folders& folders) {
    const Workload line = Workload::load(folders, "line");
    const auto bullet = bullet_peer(line.scene, 0, true);
    const auto rays = std::span(line.rays).first(bullet_rays);
    std::vector<Hit> hits;
    const auto ours = [&] {
        for (const Ray& ray : rays) raycast_all(line.world, ray, hits);
    };
    const auto times = race({ours, [&] { std::ignore = bullet->cast(rays); }});
    row("RaycastAll, line", times[0] / bullet_rays, "Bullet " + format_seconds(times[1] / bullet_rays),
        fmt::format("{:.0f} x Bullet's speed", times[1] / times[0]), "42 or more", times[1] / times[0] >= 42);
}

void build_row(const Folders& folders) {
    const Scene scene = Workload::load(folders, "model").scene;
    const auto mesh = std::make_shared<Mesh>(scene[0].model->model().mesh);
    std::size_t bytes = 0;
    const auto times =
        race({[&] { with_threads(1, [&] { bytes = TriangleTree(mesh).bytes(); }); }, [&] { embree_peer(scene); }});
    const double per_triangle = static_cast<double>(bytes) / static_cast<double>(mesh->triangles.size());
    row("Building the model's BVH", times[0], "Embree " + format_seconds(times[1]),
        fmt::format("{:.2f} x Embree's speed, {:.0f} bytes a triangle", times[1] / times[0], per_triangle),
        "1 or more, 64 or less", times[0] <= times[1] && per_triangle <= 64);
}

void scaling_row(std::string_view what, const World& world, const std::vector<Ray>& rays) {
    QueryStats stats;
    for (const Ray& ray : rays) raycast(world, ray, two_sided, &stats);
    const auto count = static_cast<double>(rays.size());
    fmt::print("| {} | {:.1f} | {:.1f} | {} |\n", what, static_cast<double>(stats.node_visits) / count,
               static_cast<double>(stats.shape_tests) / count,
               format_seconds(race({[&] { cast_each(world, rays, 0); }}, 3)[0] / count));
}

}  // namespace

void queries(const Folders& folders) {
    fmt::print("SIMD target: {}\n\n| Work | hitlab | Peers | Result | Target | Met |\n|---|--:|---|---|---|---|\n",
               simd_targets()[0]);
    cast_rows(folders, "model", 1.1, 0.0025, 5);
    cast_rows(folders, "teapots", 1.1, 0.25, 5);
    cast_rows(folders, "crowd", 2, 0.25, 0.65);
    all_hits_row(folders);
    build_row(folders);
}

void scaling(const Folders& /*folders*/) {
    fmt::print("| Scene | Nodes a ray | Shape tests a ray | Time a ray |\n|---|--:|--:|--:|\n");
    for (const int count : {10'000, 100'000, 1'000'000}) {
        // As dense as the crowd workload.
        const double radius = 60 * std::cbrt(count / 20'000.0);
        std::vector<Instance> instances;
        for (const Object& object :
             must(spawn({.prefabs = {built_in_asset("sphere"), built_in_asset("cube"), built_in_asset("capsule")},
             .count = count,
             .radius = radius}))) {
            instances.push_back({object.collider.shape, object.transform.affine()});
        }
        scaling_row(counted(count, "object"), World(instances),
                    rays_at(Aabb::around(Vec3(0), Vec3(radius * 2 / 3)), 100'000));
    }
    for (const int segments : {100, 316, 1000, 2240}) {
        Mesh mesh = sphere_mesh({Vec3(0), 1}, segments);
        for (Vec3& v : mesh.vertices) v *= 1 + 0.1 * std::sin(9 * v.x) * std::sin(8 * v.y) * std::sin(7 * v.z);
        const std::string what = counted(mesh.triangles.size(), "triangle");
        scaling_row(what, World(make_collider({MeshShape(std::move(mesh))})),
                    rays_at(Aabb::around(Vec3(0), Vec3(1)), 100'000));
    }
}

}  // namespace hitlab::bench
