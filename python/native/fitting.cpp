#include "core/io/documents/collider_file.hpp"
#include "core/measure/geodesic.hpp"
#include "python/native/bridge.hpp"

namespace hitlab::python {
namespace {

/// Returns the collider and the report, both as JSON.
py::tuple fit_text(const py::buffer& vertices, const py::buffer& triangles, const Arguments& arguments) {
    const auto report =
        run_job(ops::FitRequest{.model = {.asset = asset_from(mesh_from(vertices, triangles))}}, arguments);
    return py::make_tuple(collider_text(*report.result.collider), report.to_json().text());
}

std::string score_text(const py::buffer& vertices, const py::buffer& triangles, const ColliderHandle& fitted,
                       const Arguments& arguments) {
    const auto report = run_job(
        ops::ScoreRequest{.model = {.asset = asset_from(mesh_from(vertices, triangles))}, .collider = fitted.collider},
        arguments);
    warn(report.warnings);
    return report.to_json().text();
}

py::tuple geodesic(const py::buffer& vertices, const py::buffer& triangles, const py::buffer& ends) {
    const Mesh mesh = mesh_from(vertices, triangles);
    const ArrayView<const Vec3> points(ends);
    if (points.size() != 2 || !is_finite(points[0] + points[1])) throw py::value_error("a path has two finite ends");
    const SurfacePath path = released(0, [&](Progress& progress) -> Result<SurfacePath> {
        HITLAB_TRY(surface, Surface::of(mesh));
        return shortest_path(surface, surface.snap(points[0]), surface.snap(points[1]), &progress);
    });
    return py::make_tuple(path.length, bytes_of(path.points));
}

std::string fit_robot_text(const Arguments& arguments) {
    ops::RobotReport report = run_job(ops::RobotRequest(), arguments);
    // The caller gets the notes in the report.
    for (const std::string& note : report.notes) std::erase(report.warnings, note);
    warn(report.warnings);
    return report.to_json().text();
}

}  // namespace

void bind_fitting(py::module_& module) {
    module.def("fit", fit_text).def("score", score_text).def("geodesic", geodesic).def("fit_robot", fit_robot_text);
}

}  // namespace hitlab::python
