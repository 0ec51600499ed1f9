#include <tuple>

#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/mesh/shapes.hpp"
#include "core/scene/spawner.hpp"
#include "tests/bench/bench.hpp"

namespace hitlab::bench {
namespace {

constexpr QueryOptions two_sided{.backfaces = true};
/// Bullet is too slow for a whole workload.
constexpr std::size_t bullet_rays = 500;

void row(std::string_view work, double ours, std::string_view peer, std::string_view result) {
    fmt::print("| {} | {} | {} | {} |\n", work, format_seconds(ours), peer, result);
}

void moving_row(Workload& crowd, double embree_ray) {
    // Every tenth object moves by up to its own size, and moves back in the next round.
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
    row("Moving 2,000 of 20,000", seconds, "", fmt::format("{:.0f} Embree rays", seconds / embree_ray));
}

void sweep_row(const Folders& folders, const std::string& name, double radius) {
    Workload workload = Workload::load(folders, name);
    const std::vector<Ray>& rays = workload.rays;
    const auto embree = embree_peer(workload.scene);
    const auto turns =
        race_turns({[&] { cast_each(workload.world, rays, radius); }, [&] { std::ignore = embree->cast(rays); }});
    const auto bullet = engine_peer("bullet", workload.scene, radius);
    const auto few = std::span(rays).first(bullet_rays);
    const std::size_t hits = cast_each(workload.world, few, radius);
    const double slow = race({[&] { check_hits("Bullet", hits, bullet->cast(few), few.size(), 0.02); }}, 3)[0];

    const auto count = static_cast<double>(rays.size());
    const Sample cost = turns[0].over(turns[1]);
    row("Sphere cast, " + name, turns[0].median() / count, "Bullet " + format_seconds(slow / bullet_rays),
        cost.with_range() + " Embree rays");
    if (name == "crowd") moving_row(workload, turns[1].median() / count);
}

void all_hits_row(const Folders& folders) {
    const Workload line = Workload::load(folders, "line");
    const auto bullet = engine_peer("bullet", line.scene, 0, true);
    const auto rays = std::span(line.rays).first(bullet_rays);
    std::vector<Hit> hits;
    std::size_t our_hits = 0;
    const auto ours = [&] {
        our_hits = 0;
        for (const Ray& ray : rays) {
            raycast_all(line.world, ray, hits);
            our_hits += hits.size();
        }
    };
    const auto turns = race_turns({ours, [&] { check_hits("Bullet", our_hits, bullet->cast(rays), our_hits, 0.02); }});
    const Sample speed = turns[1].over(turns[0]);
    row("RaycastAll, line", turns[0].median() / bullet_rays,
        "Bullet " + format_seconds(turns[1].median() / bullet_rays), speed.with_range(0) + " x Bullet's speed");
}

void build_row(const Folders& folders) {
    const Scene scene = Workload::load(folders, "model").scene;
    const auto mesh = std::make_shared<Mesh>(scene[0].model->model().mesh);
    const auto embree = embree_peer(scene);
    std::size_t bytes = 0;
    const auto turns = race_turns({[&] { bytes = TriangleTree(mesh).bytes(); }, [&] { embree->rebuild(); }});
    const Sample speed = turns[1].over(turns[0]);
    const double per_triangle = static_cast<double>(bytes) / static_cast<double>(mesh->triangles.size());
    row("Building the model's BVH", turns[0].median(), "Embree " + format_seconds(turns[1].median()),
        fmt::format("{} x Embree's speed, {:.0f} bytes a triangle", speed.with_range(), per_triangle));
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
    fmt::print("| Work | hitlab | Peers | Result |\n|---|--:|---|---|\n");
    sweep_row(folders, "model", 0.0025);
    sweep_row(folders, "teapots", 0.25);
    sweep_row(folders, "crowd", 0.25);
    all_hits_row(folders);
    build_row(folders);
}

void scaling(const Folders& /*folders*/) {
    fmt::print("| Scene | Nodes a ray | Shape tests a ray | Time a ray |\n|---|--:|--:|--:|\n");
    for (const int count : {10'000, 100'000, 1'000'000}) {
        // This radius gives the density of the crowd workload.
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
