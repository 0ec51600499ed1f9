#include "core/experiment/lineup.hpp"

#include <numeric>

#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/dynamics/back_ends.hpp"
#include "core/experiment/contest.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/fit.hpp"

namespace hitlab {
namespace {

constexpr int line_length = 1000;

double seconds_of(const Benchmark::Entry& entry, int repeats) {
    assert(entry.pass && repeats > 0);
    if (entry.before) entry.before();
    const Stopwatch clock;
    for (int i = 0; i < repeats; ++i) entry.pass();
    return clock.seconds();
}

/// Warms an entry up, and returns how many of its passes make one sample.
int repeats_for(const Benchmark::Entry& entry) {
    constexpr double min_sample_seconds = 0.002;
    int repeats = 1;
    seconds_of(entry, 1);
    while (!entry.runs_once && repeats < 1 << 24 && seconds_of(entry, repeats) < min_sample_seconds) repeats *= 2;
    return repeats;
}

}  // namespace

Result<ColliderVariant> ColliderVariant::fitted(std::string name, const ExperimentSetup& lab, ColliderKind kind,
                                                int parts) {
    if (parts == 0) {
        HITLAB_TRY(shape, lab.model->collider(kind));
        return ColliderVariant{std::move(name), lab.model, {{kind, shape}}};
    }
    HITLAB_TRY(shapes, fit(lab.model->surface(), {.kind = kind, .parts = parts, .hull_vertices = 16, .effort = 0.3}));
    return ColliderVariant{std::move(name), lab.model, {{std::nullopt, make_collider(std::move(shapes))}}};
}

Result<ColliderVariant> ColliderVariant::convex(std::string name, const ExperimentSetup& lab, std::size_t triangles) {
    HITLAB_TRY(full, Hull::around(compacted(lab.model->model().mesh).vertices));
    Hull best = full;
    for (int directions = 8; full.mesh().triangles.size() > triangles && directions < 4000;
         directions += 1 + directions / 40) {
        const Result<Hull> hull = Hull::around(extreme_points(full.mesh().vertices, directions));
        if (hull && hull->mesh().triangles.size() > triangles) break;
        if (hull) best = *hull;
    }
    return of(std::move(name), lab.model, best);
}

ColliderVariant ColliderVariant::of(std::string name, const AssetPtr& model, Shape shape) {
    return {std::move(name), model, {{std::nullopt, make_collider({std::move(shape)})}}};
}

void add_copy(Scene& scene, const ColliderVariant& specimen, const Vec3& position, const Quat& rotation,
              ObjectId parent) {
    assert(specimen.model && !specimen.colliders.empty());
    const Aabb& box = specimen.model->bounds();
    const double scale = 1 / max_component(box.size());
    const ObjectId id = scene.add({specimen.name,
                                   parent,
                                   {position - rotation * box.center() * scale, rotation, Vec3(scale)},
                                   specimen.model,
                                   specimen.colliders[0]});
    for (const ObjectCollider& piece : std::span(specimen.colliders).subspan(1))
        scene.add({.name = "piece", .parent = id, .collider = piece});
}

Scene side_by_side(std::span<const ColliderVariant> specimens, std::span<const Vec3> places, double gap) {
    Scene scene;
    double x = 0;
    for (const ColliderVariant& specimen : specimens) {
        const ObjectId group = scene.add({.name = specimen.name, .transform = {{std::exchange(x, x + gap), 0, 0}}});
        Random random(1);
        for (const Vec3& place : places) add_copy(scene, specimen, place, random.rotation(), group);
    }
    return scene;
}

std::vector<Vec3> line_places(int count) {
    assert(count > 0);
    std::vector<Vec3> places;
    for (int i = 1; i <= count; ++i) places.emplace_back(0, 0, 2 * i);
    return places;
}

Result<> time_lines(const ExperimentSetup& lab, std::span<const ColliderVariant> specimens, Report& report,
                    Benchmark contest) {
    const std::vector<Vec3> places = line_places(lab.count(line_length));
    Random random(2);
    std::vector<Ray> rays(16);
    for (Ray& ray : rays) ray = {random.in_ball(0.15), {0, 0, 1}, places.back().z + 2};
    for (const ColliderVariant& specimen : specimens)
        contest.add_rays(specimen.name, collider_instances(side_by_side({&specimen, 1}, places, 0)), rays,
                         Benchmark::Hits::all);
    HITLAB_TRY(rows, contest.run(lab.rounds, lab.progress));
    report.rows = std::move(rows);
    report.unit = fmt::format("one RaycastAll through {} objects", with_commas(places.size()));
    return {};
}

Scene line_scene(const ExperimentSetup& lab, std::span<const ColliderVariant> specimens) {
    Scene scene = side_by_side(specimens, line_places(lab.count(line_length)), -2);
    const double middle = 1 - static_cast<double>(specimens.size());
    scene.camera = {{middle, 3.5, middle - 3}, {middle, 0, 7}};
    return scene;
}

void Benchmark::add_rays(const std::string& variant, std::span<const Instance> instances, const std::vector<Ray>& rays,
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

Result<std::vector<Timings>> Benchmark::run(int rounds, Progress* progress, double from, double to) {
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
