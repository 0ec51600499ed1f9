#include "core/experiment/lineup.hpp"

namespace hitlab {
namespace {

Result<std::vector<ColliderVariant>> shape_specimens(const ExperimentSetup& lab) {
    const auto built_in = [](const char* name, const char* shape) {
        const Object object = Object::of(built_in_asset(shape));
        return ColliderVariant{name, object.model, {object.collider}};
    };
    HITLAB_TRY(none, ColliderVariant::fitted("no collider", lab, ColliderKind::none));
    HITLAB_TRY(hull, ColliderVariant::convex("convex mesh", lab));
    HITLAB_TRY(mesh, ColliderVariant::fitted("concave mesh", lab, ColliderKind::mesh));
    HITLAB_TRY(prism, ColliderVariant::fitted("cylinder as a hull", {built_in_asset("cylinder")}, ColliderKind::hull));
    return std::vector{none,
                       built_in("sphere", "sphere"),
                       built_in("capsule", "capsule"),
                       built_in("box", "cube"),
                       hull,
                       mesh,
                       built_in("cylinder", "cylinder"),
                       prism};
}

Result<> measure_shapes(const ExperimentSetup& lab, Report& report) {
    HITLAB_TRY(specimens, shape_specimens(lab));
    Benchmark contest;
    contest.add({{std::string(our_engine), "no query"}, [] {}, 16});
    HITLAB_CHECK(time_lines(lab, specimens, report, std::move(contest)));
    for (const std::string_view engine : both_engines) {
        const auto row = [&](std::string_view variant) -> const Timings& { return report.row(engine, variant); };
        constexpr std::array rising{"sphere", "capsule", "box", "convex mesh", "concave mesh"};
        for (std::size_t i = 1; i < rising.size(); ++i) report.claim_slower(row(rising[i]), row(rising[i - 1]));
        Timings idle = report.row(our_engine, "no query");
        idle.engine = engine;
        report.claim_slower(row("no collider"), idle);
        report.claim_alike(row("cylinder"), row("capsule"), 1.25);
    }
    report.notes = {
        "A cylinder costs what a capsule does only because its collider is a capsule, as in Unity. \"cylinder as a "
        "hull\" is its true shape.",
        "Objects without colliders are not in the engine at all: what is left is the cost of one query into an empty "
        "world."};
    return {};
}

Result<std::vector<ColliderVariant>> wrapped_specimens(const ExperimentSetup& lab) {
    HITLAB_TRY(sphere, ColliderVariant::fitted("sphere", lab, ColliderKind::sphere));
    HITLAB_TRY(box, ColliderVariant::fitted("box", lab, ColliderKind::box));
    HITLAB_TRY(boxes, ColliderVariant::fitted("a few boxes", lab, ColliderKind::boxes, 4));
    HITLAB_TRY(mesh, ColliderVariant::fitted("mesh", lab, ColliderKind::mesh));
    return std::vector{sphere, box, boxes, mesh};
}

Result<> measure_wrapping(const ExperimentSetup& lab, Report& report) {
    HITLAB_TRY(specimens, wrapped_specimens(lab));
    HITLAB_CHECK(time_lines(lab, specimens, report));
    for (const std::string_view engine : both_engines) {
        const Timings& box = report.row(engine, "box");
        report.claim_alike(box, report.row(engine, "sphere"), 1.5);
        report.claim_alike(report.row(engine, "a few boxes"), box, 1.5, "a few boxes cost what one does");
        report.claim_ratio(report.row(engine, "mesh"), box, 2, 4.5, "mesh costs 2 to 4.5 times what box does");
    }
    report.notes = {"The few boxes are up to four that the Fit tool places.",
                    "In Unity, 3.5, 4, 4.5 and 13.2 ms were reported. A time that includes the rest of a frame makes "
                    "every ratio look smaller."};
    return {};
}

}  // namespace

const Experiment shapes_experiment{
    "shapes",
    "With objects in a line, cost rises from sphere to capsule, box, convex mesh and concave mesh. No collider still "
    "costs a little, and a cylinder costs what a capsule does.",
    [](const ExperimentSetup& lab) {
        return shape_specimens(lab).map([&](const auto& specimens) { return line_scene(lab, specimens); });
    },
    measure_shapes};

const Experiment wrapping_experiment{
    "wrapping", "On a teapot, a sphere, a box and a few boxes cost about the same, and the mesh three times that.",
    [](const ExperimentSetup& lab) {
        return wrapped_specimens(lab).map([&](const auto& specimens) { return line_scene(lab, specimens); });
    },
    measure_wrapping};

}  // namespace hitlab
