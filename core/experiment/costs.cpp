#include "core/experiment/costs.hpp"

#include <tuple>

#include "core/base/random.hpp"
#include "core/base/timing.hpp"
#include "core/experiment/contest.hpp"
#include "core/query/request.hpp"

namespace hitlab {
namespace {

constexpr double crowd_timing_budget = 0.15;
/// Beyond this many triangles, members share the first members' skinned meshes, and the skinning cost is extrapolated.
constexpr std::size_t max_skinned_triangles = 1'500'000;
constexpr std::size_t scored_members = 24;

/// Returns a character controller's capsule: upright, of the body's mean height, and around two thirds of its points.
Capsule standing_capsule(const Physique& physique, std::span<const Object> members) {
    std::vector<Vec3> points;
    Aabb mean{Vec3(0), Vec3(0)};
    for (const Object& member : members) {
        const ColliderPtr surface = physique.surface(clip_time(member));
        mean.min += surface->bounds().min / static_cast<double>(members.size());
        mean.max += surface->bounds().max / static_cast<double>(members.size());
        const Mesh& mesh = *as_mesh(surface->parts()[0]);
        for (std::size_t i = 0; i < mesh.triangles.size(); i += 1 + mesh.triangles.size() / 500)
            points.push_back(mesh.corners(i)[0]);
    }
    const Vec3 center = mean.center();
    const auto from_axis = [&](const Vec3& point) { return std::hypot(point.x - center.x, point.z - center.z); };
    const auto outer = points.begin() + std::ssize(points) * 2 / 3;
    std::ranges::nth_element(points, outer, {}, from_axis);
    const double radius = std::min(from_axis(*outer), mean.size().y / 2);
    const Vec3 half(0, mean.size().y / 2 - radius, 0);
    return {center - half, center + half, radius};
}

double mean_agreement(const Physique& physique, const Collider& collider, std::span<const Object> members) {
    double sum = 0;
    std::uint32_t seed = 0;
    for (const Object& member : members)
        sum += score_frame(physique, collider, clip_time(member), {.lines = 3000, .seed = ++seed}).agreement;
    return sum / static_cast<double>(members.size());
}

/// `collider_of` takes a member's index.
std::vector<Instance> crowd_instances(std::span<const Object> members, const auto& collider_of) {
    std::vector<Instance> instances;
    for (const Object& member : members)
        instances.push_back({collider_of(instances.size()), member.transform.affine()});
    return instances;
}

}  // namespace

Result<> retime_in(Comparison& comparison, const PhysicsEngine& engine, const Aabb& bounds, Progress* progress) {
    constexpr int ray_count = 1000, rounds = 3;
    // An engine's rays must be finite. These end as far beyond the model as they start before it.
    std::vector<Ray> rays = rays_at(bounds, ray_count);
    for (Ray& ray : rays) ray = {ray.origin, normalize(ray.direction), 2 * distance(ray.origin, bounds.center())};

    Benchmark contest;
    for (const Candidate& candidate : comparison.candidates) {
        const std::shared_ptr<const EngineQueries> world =
            engine.make_queries(std::array{Instance{candidate.fit.collider}});
        for (const double radius : {0.0, 0.01 * bounds.diagonal()}) {
            const auto pass = [world, radius, &rays] {
                for (const Ray& ray : rays) std::ignore = world->sphere_cast(ray, radius);
            };
            contest.add({.pass = pass, .items = rays.size(), .runs_once = true});
        }
    }
    HITLAB_TRY(timings, contest.run(rounds, progress));
    for (std::size_t i = 0; i < comparison.candidates.size(); ++i) {
        comparison.candidates[i].ray_seconds = std::ranges::min(timings[2 * i].seconds);
        comparison.candidates[i].sweep_seconds = std::ranges::min(timings[2 * i + 1].seconds);
    }
    recommend(comparison, engine.title);
    return {};
}

std::vector<Ray> shots_into(const Aabb& bounds, std::size_t count) {
    Random random(1);
    std::vector<Ray> rays(count);
    for (Ray& ray : rays) {
        const Vec3 origin = bounds.center() + random.direction() * bounds.diagonal();
        ray = {origin, normalize(random.in_box(bounds) - origin), 2 * bounds.diagonal()};
    }
    return rays;
}

Result<std::array<CrowdCost, 3>> crowd_costs(const Physique& physique, std::span<const Object> members,
                                             Progress* progress) {
    assert(!members.empty() && members[0].collider.shape);
    const std::span scored = members.first(std::min(members.size(), scored_members));
    PosedCrowd crowd(members);
    const std::vector<Ray> shots = shots_into(crowd.world().bounds(), 20'000);
    const auto shot_seconds = [&](const World& world) {
        return seconds_per_query(world, {.options = {all_layers}}, shots, crowd_timing_budget);
    };
    CrowdCost hitboxes{"Hitboxes", 0, shot_seconds(crowd.world()),
                       mean_agreement(physique, *members[0].collider.shape, scored)};
    double time = 0;
    hitboxes.frame_seconds = best_seconds([&] { crowd.pose(time += 1.0 / 60); }, crowd_timing_budget);
    if (!keep_going(progress, 0.3)) return fail("cancelled");

    const ColliderPtr standing = make_collider({standing_capsule(physique, scored)});
    const World capsules(crowd_instances(members, [&](std::size_t /*index*/) -> auto& { return standing; }));
    const CrowdCost capsule{"One capsule", 0, shot_seconds(capsules), mean_agreement(physique, *standing, scored)};
    if (!keep_going(progress, 0.6)) return fail("cancelled");

    std::vector<ColliderPtr> skins(
        std::clamp<std::size_t>(max_skinned_triangles / physique.triangles().size(), 1, members.size()));
    const auto skin_all = [&] {
        for (std::size_t i = 0; i < skins.size(); ++i) skins[i] = physique.surface(clip_time(members[i]));
    };
    const double skinning = best_seconds(skin_all, crowd_timing_budget) / static_cast<double>(skins.size());
    const World meshes(crowd_instances(members, [&](std::size_t index) { return skins[index % skins.size()]; }));
    return std::array{
        hitboxes, capsule,
        CrowdCost{"Skinned mesh", skinning * static_cast<double>(members.size()), shot_seconds(meshes), 1}};
}

}  // namespace hitlab
