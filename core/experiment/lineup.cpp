#include "core/experiment/lineup.hpp"

#include <cassert>

#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/fit.hpp"

namespace hitlab {
namespace {

constexpr int line_length = 1000;

}  // namespace

Result<Specimen> Specimen::fitted(std::string name, const Lab& lab, ColliderKind kind, int parts) {
    if (parts == 0) {
        HITLAB_TRY(shape, lab.model->collider(kind));
        return Specimen{std::move(name), lab.model, {{kind, shape}}};
    }
    HITLAB_TRY(shapes, fit(lab.model->surface(), {.kind = kind, .parts = parts, .hull_vertices = 16, .effort = 0.3}));
    return Specimen{std::move(name), lab.model, {{std::nullopt, make_collider(std::move(shapes))}}};
}

Result<Specimen> Specimen::convex(std::string name, const Lab& lab, std::size_t triangles) {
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

Specimen Specimen::of(std::string name, const AssetPtr& model, Shape shape) {
    return {std::move(name), model, {{std::nullopt, make_collider({std::move(shape)})}}};
}

void add_copy(Scene& scene, const Specimen& specimen, const Vec3& position, const Quat& rotation, ObjectId parent) {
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

Scene side_by_side(std::span<const Specimen> specimens, std::span<const Vec3> places, double gap) {
    Scene scene;
    double x = 0;
    for (const Specimen& specimen : specimens) {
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

Result<> time_lines(const Lab& lab, std::span<const Specimen> specimens, Report& report, Contest contest) {
    const std::vector<Vec3> places = line_places(lab.count(line_length));
    Random random(2);
    std::vector<Ray> rays(16);
    for (Ray& ray : rays) ray = {random.in_ball(0.15), {0, 0, 1}, places.back().z + 2};
    for (const Specimen& specimen : specimens)
        contest.add_rays(specimen.name, collider_instances(side_by_side({&specimen, 1}, places, 0)), rays,
                         Contest::Hits::all);
    HITLAB_TRY(rows, contest.run(lab.rounds, lab.progress));
    report.rows = std::move(rows);
    report.unit = fmt::format("one RaycastAll through {} objects", with_commas(places.size()));
    return {};
}

Scene line_scene(const Lab& lab, std::span<const Specimen> specimens) {
    Scene scene = side_by_side(specimens, line_places(lab.count(line_length)), -2);
    const double middle = 1 - static_cast<double>(specimens.size());
    scene.camera = {{middle, 3.5, middle - 3}, {middle, 0, 7}};
    return scene;
}

}  // namespace hitlab
