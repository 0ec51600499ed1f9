#include "core/experiment/lineup.hpp"

namespace hitlab {
namespace {

Result<std::vector<Specimen>> wrapped_specimens(const Lab& lab) {
    HITLAB_TRY(sphere, Specimen::fitted("sphere", lab, ColliderKind::sphere));
    HITLAB_TRY(box, Specimen::fitted("box", lab, ColliderKind::box));
    HITLAB_TRY(boxes, Specimen::fitted("a few boxes", lab, ColliderKind::boxes, 4));
    HITLAB_TRY(mesh, Specimen::fitted("mesh", lab, ColliderKind::mesh));
    return std::vector{sphere, box, boxes, mesh};
}

Result<> measure_wrapping(const Lab& lab, Report& report) {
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

const Experiment wrapping_experiment{
    "wrapping", "On a teapot, a sphere, a box and a few boxes cost about the same, and the mesh three times that.",
    [](const Lab& lab) {
        return wrapped_specimens(lab).map([&](const auto& specimens) { return line_scene(lab, specimens); });
    },
    measure_wrapping};

}  // namespace hitlab
