#include "core/convert/robot_export.hpp"
#include "core/fit/contact/checks.hpp"
#include "core/fit/fit.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/models/urdf/urdf_file.hpp"
#include "core/measure/geodesic.hpp"
#include "python/native/bridge.hpp"

namespace hitlab::python {
namespace {

std::string fit_text(const Shared& model, const std::string& purpose, const std::string& kind, int parts,
                     double max_gap, const std::vector<std::string>& shapes, int hull_vertices, int triangles,
                     bool enclose, bool symmetric, double effort, int threads) {
    const FitOptions options{.kind = or_raise(parse_collider_kind(kind)),
                             .parts = parts,
                             .hull_vertices = hull_vertices,
                             .triangles = triangles,
                             .enclose = enclose,
                             .symmetric = symmetric,
                             .effort = effort,
                             .purpose = static_cast<FitPurpose>(index_among(fit_purpose_names, purpose, "purpose")),
                             .max_gap = max_gap,
                             .shapes = shape_types_from(shapes)};
    return released(threads, [&](Progress& progress) {
        return fit(model.collider, options, {&progress}).map([](std::vector<Shape> found) {
            return collider_text(Collider(std::move(found)));
        });
    });
}

std::string score_text(const Shared& model, const Shared& fitted, double max_gap, double tolerance) {
    return released(0, [&](Progress& progress) -> Result<std::string> {
        if (!(model.collider->bounds().diagonal() > 0)) return fail("the mesh is a single point");
        const Score score = Scorer(model.collider, {tolerance}).score(fitted.collider);
        if (progress.cancelled()) return fail("cancelled");
        const ContactReport report = check_contact(model.collider, fitted.collider, max_gap);
        return Json::object({{"agreement", score.agreement},
                             {"phantom", score.phantom},
                             {"leak", score.leak},
                             {"gap", report.gap},
                             {"bulge", report.bulge},
                             {"uncovered", report.uncovered},
                             {"max_gap", report.max_gap},
                             {"stands", report.stands},
                             {"top", report.top},
                             {"openings", report.openings},
                             {"passes", report.passes()}})
            .text();
    });
}

py::tuple geodesic(const py::buffer& vertices, const py::buffer& triangles, const py::buffer& ends) {
    const Mesh mesh = mesh_from(vertices, triangles);
    const View<const Vec3> points(ends);
    if (points.size() != 2 || !is_finite(points[0] + points[1])) throw py::value_error("a path has two finite ends");
    const SurfacePath path = released(0, [&](Progress& progress) -> Result<SurfacePath> {
        HITLAB_TRY(surface, Surface::of(mesh));
        return shortest_path(surface, surface.snap(points[0]), surface.snap(points[1]), &progress);
    });
    return py::make_tuple(path.length, bytes_of(path.points));
}

std::string fit_robot_text(const std::string& path, const std::string& output_path,
                           const std::optional<std::string>& to, double max_gap, std::optional<int> parts,
                           const std::vector<std::string>& shapes, std::optional<int> spheres, double padding,
                           const std::map<std::string, std::string>& packages, int threads) {
    const RobotOutput output{output_path,
                             to ? static_cast<RobotFormat>(index_among(robot_format_names, *to, "the format"))
                                : robot_format_of(output_path)};
    RobotFitOptions options{max_gap, parts, shape_types_from(shapes), spheres, padding};
    if (options.shapes.empty() && (spheres || output.format == RobotFormat::spheres))
        options.shapes = {ShapeType::sphere};
    std::vector<std::string> warnings;
    std::string report = released(threads, [&](Progress& progress) -> Result<std::string> {
        HITLAB_TRY(robot, read_robot(path, {packages.begin(), packages.end()}, &progress));
        HITLAB_CHECK(check_robot_output(robot, output));
        HITLAB_TRY(fitted, fit_robot(robot, options, &progress));
        HITLAB_TRY(notes, export_robot(robot, fitted, output));
        warnings = robot.tree.warnings;
        Json::Members members = robot_report(robot, fitted);
        members.emplace_back("notes", Json::array(notes));
        return Json::object(members).text();
    });
    warn(warnings);
    return report;
}

}  // namespace

void bind_fitting(py::module_& module) {
    module.def("fit", fit_text).def("score", score_text).def("geodesic", geodesic).def("fit_robot", fit_robot_text);
}

}  // namespace hitlab::python
