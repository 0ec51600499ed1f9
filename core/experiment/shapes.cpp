#include "core/experiment/lineup.hpp"

namespace hitlab {
namespace {

Result<std::vector<Specimen>> shape_specimens(const Lab& lab) {
    const auto built_in = [](const char* name, const char* shape) {
        const Object object = Object::of(built_in_asset(shape));
        return Specimen{name, object.model, {object.collider}};
    };
    HITLAB_TRY(none, Specimen::fitted("no collider", lab, ColliderKind::none));
    HITLAB_TRY(hull, Specimen::convex("convex mesh", lab));
    HITLAB_TRY(mesh, Specimen::fitted("concave mesh", lab, ColliderKind::mesh));
    HITLAB_TRY(prism, Specimen::fitted("cylinder as a hull", {built_in_asset("cylinder")}, ColliderKind::hull));
    return std::vector{none,
                       built_in("sphere", "sphere"),
                       built_in("capsule", "capsule"),
                       built_in("box", "cube"),
                       hull,
                       mesh,
                       built_in("cylinder", "cylinder"),
                       prism};
}

Result<> measure_shapes(const Lab& lab, Report& report) {
    HITLAB_TRY(specimens, shape_specimens(lab));
    Contest contest;
    contest.add({{std::string(our_engine), "no query"}, [] {}, 16});
    HITLAB_CHECK(time_lines(lab, specimens, report, std::move(contest)));
    for (const std::string_view engine : both_engines) {
        const auto row = [&](std::string_view variant) -> const Timings& { return report.row(engine, variant); };
        constexpr std::array rising{"sphere", "capsule", "box", "convex mesh", "concave mesh"};
        for (std::size_t i = 1; i < rising.size(); ++i) report.claim_dearer(row(rising[i]), row(rising[i - 1]));
        Timings idle = report.row(our_engine, "no query");
        idle.engine = engine;
        report.claim_dearer(row("no collider"), idle);
        report.claim_alike(row("cylinder"), row("capsule"), 1.25);
    }
    report.notes = {
        "A cylinder costs what a capsule does only because its collider is a capsule, as in Unity. \"cylinder as a "
        "hull\" is its true shape.",
        "Objects without colliders are not in the engine at all: what is left is the cost of one query into an empty "
        "world."};
    return {};
}

}  // namespace

const Experiment shapes_experiment{
    "shapes",
    "With objects in a line, cost rises from sphere to capsule, box, convex mesh and concave mesh. No collider still "
    "costs a little, and a cylinder costs what a capsule does.",
    [](const Lab& lab) {
        return shape_specimens(lab).map([&](const auto& specimens) { return line_scene(lab, specimens); });
    },
    measure_shapes};

}  // namespace hitlab
