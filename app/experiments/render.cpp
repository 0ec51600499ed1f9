#include "app/experiments/experiments.hpp"
#include "core/base/text.hpp"
#include "core/dynamics/back_ends.hpp"
#include "core/scene/spawner.hpp"
#include "core/view/paint/painter.hpp"
#include "render/renderer.hpp"

namespace hitlab {
namespace {

constexpr double crowd_radius = 60;

Result<Scene> crowd_scene(int count, bool with_colliders) {
    HITLAB_TRY(objects, spawn({.prefabs = {built_in_asset("sphere"), built_in_asset("cube"), built_in_asset("capsule")},
                               .count = count,
                               .radius = crowd_radius}));
    Scene scene;
    for (Object& object : objects) {
        if (!with_colliders) object.collider = {};
        scene.add(std::move(object));
    }
    scene.camera = {{0, 0, 2.1 * crowd_radius}, Vec3(0)};
    return scene;
}

/// Draws frames of one scene.
class FrameDrawer {
public:
    FrameDrawer(Scene scene, Renderer& renderer) : stage_(std::move(scene)), renderer_(renderer) {
        // The detail levels take a few frames to settle.
        for (int frame = 0; frame < 8; ++frame) paint();
    }

    [[nodiscard]] const Stage& stage() const { return stage_; }
    void draw() {
        renderer_.draw(sort_and_batch(paint()), Polish::none);
        Renderer::wait_for_gpu();
        renderer_.gpu_passes();
    }

private:
    DrawList paint() {
        DrawList list{View(stage_.scene().camera.value_or(Camera()), {1280, 720})};
        Sketch sketch(list, font_);
        painter_.paint(sketch, stage_,
                       {.colliders = ColliderStyle::off, .triangle_budget = renderer_.triangle_budget()});
        return list;
    }

    Stage stage_;
    Renderer& renderer_;
    Painter painter_;
    Font font_;
};

Result<> measure_render(const ExperimentSetup& lab, Report& report) {
    Renderer renderer;
    std::vector<Ray> rays = rays_at(Aabb::around(Vec3(0), Vec3(crowd_radius / 2)), lab.count(1000));
    for (Ray& ray : rays) ray.max_distance = 4 * crowd_radius;
    report.unit = fmt::format("one frame at 1280 x 720, or of {} rays", with_commas(rays.size()));
    for (const int half : {0, 1}) {
        const int count = lab.count(10'000 * (half + 1));
        HITLAB_TRY(solid_scene, crowd_scene(count, true));
        HITLAB_TRY(bare_scene, crowd_scene(count, false));
        const BulletQueries bullet(collider_instances(solid_scene));
        FrameDrawer solid(std::move(solid_scene), renderer);
        FrameDrawer bare(std::move(bare_scene), renderer);
        const auto label = [&](const char* what) { return fmt::format("{}, {} objects", what, with_commas(count)); };

        Benchmark contest;
        contest.add({{std::string(our_engine), label("frame with colliders")}, [&] { solid.draw(); }});
        contest.add({{std::string(our_engine), label("frame without")}, [&] { bare.draw(); }});
        const std::array<std::function<void()>, 2> casts{[&] {
                                                             for (const Ray& ray : rays)
                                                                 raycast(solid.stage().colliders(), ray);
                                                         },
                                                         [&] {
                                                             for (const Ray& ray : rays)
                                                                 std::ignore = bullet.sphere_cast(ray);
                                                         }};
        for (std::size_t i = 0; i < casts.size(); ++i) {
            // Both variants follow an untimed pass of rays, as in a game loop. One draws a frame in between.
            const auto cast_and_draw = [&, i] {
                casts[i]();
                solid.draw();
            };
            contest.add(
                {{std::string(both_engines[i]), label("rays after a frame")}, casts[i], 1, cast_and_draw, true});
            contest.add({{std::string(both_engines[i]), label("rays alone")}, casts[i], 1, casts[i], true});
        }
        HITLAB_TRY(rows, contest.run(lab.half_rounds(), lab.progress, half / 2.0, (half + 1) / 2.0));
        std::ranges::move(rows, std::back_inserter(report.rows));
        report.claim_alike(report.row(our_engine, label("frame with colliders")),
                           report.row(our_engine, label("frame without")), 1.1,
                           label("colliders leave a frame's time alone"));
        for (const std::string_view engine : both_engines)
            report.claim_alike(report.row(engine, label("rays after a frame")), report.row(engine, label("rays alone")),
                               1.25, label("drawing leaves the rays' time alone"));
    }
    std::ranges::stable_partition(report.rows, [](const Timings& row) { return row.engine == our_engine; });
    report.notes = {fmt::format("Drawn by {}. Nothing moves, and colliders are not shown.", renderer.device_name()),
                    "Drawing does no work for a query, but it can push the colliders out of the processor's caches."};
    return {};
}

}  // namespace

const Experiment render_experiment{
    "render",
    "Colliders do not change the frame rate at 10,000 and 20,000 objects, and drawing does not change query cost.",
    [](const ExperimentSetup& lab) { return crowd_scene(lab.count(20'000), true); }, measure_render, true};

}  // namespace hitlab
