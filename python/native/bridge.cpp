#include "python/native/bridge.hpp"

#include <future>

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab::python {
namespace {

void issue_warning(PyObject* category, const std::string& text) {
    // The stack level points at the caller of the wrapper in python/hitlab.
    constexpr int callers_level = 2;
    if (PyErr_WarnEx(category, as_utf8(text).c_str(), callers_level) != 0) throw py::error_already_set();
}

}  // namespace

void raise(const Error& error) {
    const std::string message = as_utf8(error.message);
    const auto says = [&](std::string_view words) { return message.find(words) != std::string::npos; };
    const bool is_of_the_system = says(": cannot open it") || says(": cannot read it") || says(": cannot write it");
    PyErr_SetString(is_of_the_system ? PyExc_OSError : PyExc_ValueError, message.c_str());
    throw py::error_already_set();
}

void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) issue_warning(PyExc_UserWarning, warning);
}

void warn_of_shortfall(const std::string& shortfall) {
    issue_warning(py::module_::import("hitlab").attr("ShortfallWarning").ptr(), shortfall);
}

// Python handles signals only on its main thread, so the work runs on another.
void run_released(int threads, const std::function<void(Progress&)>& work) {
    constexpr std::chrono::milliseconds between_checks(50);
    Progress progress;
    std::future<void> done = std::async(std::launch::async, [&] { with_threads(threads, [&] { work(progress); }); });
    const auto ends_soon = [&] {
        const py::gil_scoped_release unlocked;
        return done.wait_for(between_checks) == std::future_status::ready;
    };
    while (!ends_soon()) {
        if (PyErr_CheckSignals() == 0) continue;
        progress.cancel();
        while (!ends_soon()) continue;
        throw py::error_already_set();
    }
    done.get();
}

Mesh mesh_from(const py::buffer& vertices, const py::buffer& triangles) {
    const ArrayView<const Vec3> points(vertices);
    const ArrayView<const Triangle> corners(triangles);
    or_raise(check_triangle_count(corners.size()));
    Mesh mesh{{points.begin(), points.end()}, {corners.begin(), corners.end()}};
    for (const Vec3& vertex : mesh.vertices) or_raise(check_coordinate(vertex));
    const auto is_valid = [&](const Triangle& triangle) { return std::ranges::max(triangle) < mesh.vertices.size(); };
    if (mesh.triangles.empty() || !std::ranges::all_of(mesh.triangles, is_valid))
        throw py::value_error("there is no triangle, or one has a vertex that is not there");
    return mesh;
}

AssetPtr asset_from(Mesh mesh) {
    return std::make_shared<Asset>(AssetSource(), Model::of(std::move(mesh)));
}

void set_options(ops::Options& table, const Arguments& arguments) {
    for (const auto& [name, value] : arguments) {
        if (const Result<> set = table.set(name, value); !set)
            raise({with_keywords(name, table) + ": " + set.error().message});
    }
    for (const std::string& warning : table.finish()) warn({with_keywords(warning, table)});
}

std::string with_keywords(std::string message, const ops::Options& table) {
    for (const auto& [option, keyword] : {std::pair{"--for ", "purpose="},
                                          {"--for", "purpose"},
                                          {"--vertices", "hull_vertices"},
                                          {"--triangles", "mesh_triangles"}})
        message = replace_all(std::move(message), option, keyword);
    for (const ops::Options::Option& option : table.all()) {
        const std::string name(split(option.name, ',').back());
        if (name.starts_with("--"))
            message = replace_all(std::move(message), name, replace_all(name.substr(2), "-", "_"));
    }
    return message;
}

}  // namespace hitlab::python

PYBIND11_MODULE(_core, module) {
    module.attr("version") = HITLAB_VERSION;
    hitlab::python::bind_files(module);
    hitlab::python::bind_fitting(module);
    hitlab::python::bind_world(module);
}
