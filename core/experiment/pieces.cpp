#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/experiment/lineup.hpp"

namespace hitlab {
namespace {

/// Splits a mesh at the median of its longest axis, recursively to a depth of `cuts`.
void cut_up(Mesh mesh, int cuts, std::vector<ObjectCollider>& pieces) {
    if (cuts == 0 || mesh.triangles.size() < 2)
        return pieces.push_back({std::nullopt, make_collider({MeshShape(std::move(mesh))})});
    const int axis = largest_axis(mesh.bounds().size());
    const auto middle = mesh.triangles.begin() + std::ssize(mesh.triangles) / 2;
    std::ranges::nth_element(mesh.triangles, middle, {}, [&](const Triangle& t) {
        return (mesh.vertices[t[0]] + mesh.vertices[t[1]] + mesh.vertices[t[2]])[axis];
    });
    cut_up(compacted({mesh.vertices, {mesh.triangles.begin(), middle}}), cuts - 1, pieces);
    cut_up(compacted({mesh.vertices, {middle, mesh.triangles.end()}}), cuts - 1, pieces);
}

Result<std::vector<ColliderVariant>> piece_specimens(const ExperimentSetup& lab) {
    const Mesh& mesh = lab.model->model().mesh;
    HITLAB_TRY(whole, ColliderVariant::fitted("concave mesh", lab, ColliderKind::mesh));
    HITLAB_TRY(full, ColliderVariant::convex("full hull", lab));
    HITLAB_TRY(reduced, ColliderVariant::convex("reduced hull", lab, 28));
    ColliderVariant pieces{"many small meshes", lab.model};
    cut_up(mesh, 6, pieces.colliders);
    return std::vector{whole, full, reduced,
                       ColliderVariant::of("reduced hull as a mesh", lab.model,
                                           MeshShape(surface_mesh(reduced.colliders[0].shape->parts()[0]))),
                       pieces};
}

/// Returns positions on a wall of 10 x 10.
std::vector<Vec3> wall_places(const ExperimentSetup& lab) {
    std::vector<Vec3> places;
    for (int i = 0; i < lab.count(100); ++i) places.emplace_back(2 * (i % 10), 2 * (i / 10), 0);
    return places;
}

Result<> measure_pieces(const ExperimentSetup& lab, Report& report) {
    HITLAB_TRY(specimens, piece_specimens(lab));
    const std::vector<Vec3> places = wall_places(lab);
    Random random(2);
    std::vector<Ray> rays(lab.count(4000));
    for (Ray& ray : rays) {
        const Vec3 direction = normalize(random.in_ball(0.6) - Vec3(0, 0, 1));
        ray = {places[random.index(places.size())] + random.in_ball(0.3) - 2.0 * direction, direction, 4};
    }
    Benchmark contest;
    for (const ColliderVariant& specimen : specimens)
        contest.add_rays(specimen.name, collider_instances(side_by_side({&specimen, 1}, places, 0)), rays,
                         Benchmark::Hits::nearest);
    HITLAB_TRY(rows, contest.run(lab.rounds, lab.progress));
    report.rows = std::move(rows);
    report.unit = fmt::format("one ray at one of {} copies", places.size());
    for (const std::string_view engine : both_engines) {
        const Timings& mesh = report.row(engine, "concave mesh");
        const Timings& reduced = report.row(engine, "reduced hull");
        report.claim_slower(report.row(engine, "full hull"), mesh);
        report.claim_slower(mesh, reduced);
        report.claim_alike(report.row(engine, "reduced hull as a mesh"), reduced, 1.25);
        report.claim_slower(report.row(engine, "many small meshes"), mesh, "many small meshes cost more than one");
    }
    const auto triangles = [&](std::size_t i) {
        return with_commas(surface_mesh(specimens[i].colliders[0].shape->parts()[0]).triangles.size());
    };
    report.notes = {
        fmt::format("The mesh has {} triangles, the full hull {} and the reduced hull {}. The small meshes are the "
                    "same triangles in {} objects.",
                    triangles(0), triangles(1), triangles(2), specimens.back().colliders.size())};
    return {};
}

}  // namespace

const Experiment pieces_experiment{"pieces",
                                   "A hull of 255 triangles (Unity's Convex flag) is slower than the concave mesh, and "
                                   "a much reduced hull faster. That reduced geometry costs alike as a hull and as a "
                                   "mesh. Many small mesh colliders are slower than one merged mesh.",
                                   [](const ExperimentSetup& lab) {
                                       return piece_specimens(lab).map([&](const auto& specimens) {
                                           return side_by_side(specimens, wall_places(lab), 22);
                                       });
                                   },
                                   measure_pieces};

}  // namespace hitlab
