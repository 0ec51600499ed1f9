#include "core/view/pick/picking.hpp"

#include "app/experiments/experiments.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/dynamics/back_ends.hpp"
#include "core/experiment/lineup.hpp"
#include "render/renderer.hpp"

namespace hitlab {
namespace {

Result<Scene> picking_scene(const ExperimentSetup& lab, ColliderKind kind) {
    HITLAB_TRY(specimen, ColliderVariant::fitted(lab.model->name(), lab, kind));
    const double radius = std::cbrt(lab.count(1000));
    Random random(3);
    std::vector<Vec3> places(lab.count(1000));
    for (Vec3& place : places) place = random.in_ball(radius);
    Scene scene = side_by_side({&specimen, 1}, places, 0);
    scene.camera = {{0, 0, 2.2 * radius + 1}, Vec3(0)};
    return scene;
}

Result<> measure_picking(const ExperimentSetup& lab, Report& report) {
    HITLAB_TRY(meshes, picking_scene(lab, ColliderKind::mesh));
    HITLAB_TRY(boxes, picking_scene(lab, ColliderKind::box));
    const View view(meshes.camera.value_or(Camera()), {720, 720});
    const Stage stage(meshes);
    const World box_world = collider_world(boxes);
    const BulletQueries bullet_meshes(collider_instances(meshes)), bullet_boxes(collider_instances(boxes));
    const ScreenPicker screen(stage, all_layers);
    Renderer renderer;

    const auto object_of = [](const std::optional<Hit>& hit) { return hit ? hit->object : no_object; };
    const auto ray_at = [&](const Vec2& pixel) {
        return Ray{view.eye(), view.ray(pixel).direction, 2 * view.camera().focus_distance()};
    };
    const auto seen_at = [&](const Vec2& pixel) {
        return object_of(raycast(stage.surfaces(), ray_at(pixel), {.backfaces = true}));
    };
    Random random(4);
    // A depth pick draws a few whole models, so a dense model gets fewer cursors.
    const auto affordable =
        static_cast<int>(std::max<std::size_t>(20, 20'000'000 / lab.model->model().mesh.triangles.size()));
    std::vector<Vec2> cursors(std::min(lab.count(1000), affordable));
    for (Vec2& cursor : cursors) cursor = Vec2(random.in_box({Vec3(120), Vec3(600)}));

    Benchmark contest;
    const auto add = [&](std::string_view engine, const char* variant, std::size_t timed,
                         const std::function<ObjectId(const Vec2&)>& pick) {
        const auto wrong = std::ranges::count_if(cursors, [&](const Vec2& cursor) {
            return keep_going(lab.progress, 0) && pick(cursor) != seen_at(cursor);
        });
        const auto some = std::span(cursors).first(std::min(timed, cursors.size()));
        const Timings blank{
            std::string(engine), variant, {}, {}, static_cast<double>(wrong) / static_cast<double>(cursors.size())};
        contest.add({blank,
                     [some, pick] {
                         for (const Vec2& cursor : some) pick(cursor);
                     },
                     some.size()});
    };
    add(our_engine, "ray at meshes", 1000,
        [&](const Vec2& at) { return object_of(raycast(stage.colliders(), ray_at(at))); });
    add(our_engine, "ray at boxes", 1000, [&](const Vec2& at) { return object_of(raycast(box_world, ray_at(at))); });
    add(our_engine, "screen space", 1000, [&](const Vec2& at) { return screen.pick(view, at); });
    add(our_engine, "depth buffer", 1 + cursors.size() / 50, [&](const Vec2& at) {
        return object_at_depth(stage, ray_at(at),
                               renderer.pick_depth(depth_pick_frame(stage, view, ray_at(at), all_layers)), all_layers);
    });
    add(bullet_engine, "ray at meshes", 1000,
        [&](const Vec2& at) { return object_of(bullet_meshes.sphere_cast(ray_at(at))); });
    add(bullet_engine, "ray at boxes", 1000,
        [&](const Vec2& at) { return object_of(bullet_boxes.sphere_cast(ray_at(at))); });
    HITLAB_TRY(rows, contest.run(lab.rounds, lab.progress));
    report.rows = std::move(rows);
    report.unit = fmt::format("one pick among {} objects", with_commas(lab.count(1000)));

    for (const std::string_view engine : both_engines) {
        const Timings& ray = report.row(engine, "ray at meshes");
        for (const char* other : {"screen space", "depth buffer"}) {
            const Timings& rival = report.row(our_engine, other);
            report.claim_slower(rival, ray);
            // Rounding at an edge decides one or two picks in a thousand.
            report.findings.push_back({ray.engine, fmt::format("the ray is wrong no more often than {}", other),
                                       fmt::format("{:.1f}% against {:.1f}%", 100 * *ray.wrong, 100 * *rival.wrong),
                                       *ray.wrong <= *rival.wrong + 0.002 ? Verdict::holds : Verdict::does_not_hold});
        }
    }
    report.notes = {
        fmt::format(
            "A pick is wrong if it is not the object whose triangles are seen at that point. There are {} of them.",
            with_commas(cursors.size())),
        fmt::format("The depth pick renders one pixel on {}, and waits for it.", renderer.device_name())};
    return {};
}

}  // namespace

const Experiment picking_experiment{
    "picking",
    "To pick an object, a ray at its mesh is cheaper than screen space or the depth buffer, and wrong no more often.",
    [](const ExperimentSetup& lab) { return picking_scene(lab, ColliderKind::mesh); }, measure_picking, true};

}  // namespace hitlab
