// Paths arrive as the bytes that os.fsencode() returns.

#include "core/convert/collider_import.hpp"
#include "core/io/output_guard.hpp"
#include "python/native/bridge.hpp"

namespace hitlab::python {
namespace {

ImportOptions import_from(double unit, const std::string& up) {
    return {unit, or_raise(parse_up_axis(up))};
}

ColliderHandle parse_handle(const std::string& text) {
    return {released(0, [&](Progress& /*progress*/) { return parse_collider(text); })};
}

ColliderHandle surface_of(const py::buffer& vertices, const py::buffer& triangles) {
    Mesh mesh = mesh_from(vertices, triangles);
    return {released(
        0, [&](Progress& /*progress*/) -> Result<ColliderPtr> { return make_collider({MeshShape(std::move(mesh))}); })};
}

py::tuple load_mesh(const std::string& path, double unit, const std::string& up) {
    const ImportOptions import = import_from(unit, up);
    const Model model =
        released(0, [&](Progress& progress) { return read_model(path, import, &progress, Textures::on_demand); });
    warn(model.warnings);
    return py::make_tuple(bytes_of(model.mesh.vertices), bytes_of(model.mesh.triangles));
}

std::string load_collider_text(const std::string& path) {
    const ColliderFile file = released(0, [&](Progress& /*progress*/) { return open_collider(path); });
    warn(file.warnings);
    return collider_text(*file.collider);
}

void save_text(const std::string& path, const std::string& text) {
    released(0, [&](Progress& /*progress*/) { return OutputGuard().write(path, text); });
}

py::tuple part_mesh(const ColliderHandle& handle, std::size_t index, int segments) {
    const Mesh mesh = surface_mesh(handle.collider->parts().at(index), segments);
    return py::make_tuple(bytes_of(mesh.vertices), bytes_of(mesh.triangles));
}

/// Exports a collider and returns the notes. `surface` is its model, and `up` is the up axis of both.
std::vector<std::string> export_to(const ColliderHandle& handle, const std::optional<ColliderHandle>& surface,
                                   const std::string& up, const Arguments& arguments) {
    const Affine upright = import_from(1, up).conversion().affine();
    ops::ExportRequest request{.collider =
                                   upright == Affine{} ? handle.collider : transformed(*handle.collider, upright)};
    if (surface) {
        Mesh mesh;
        mesh.append(*as_mesh(surface->collider->parts()[0]), upright);
        request.model.asset = asset_from(std::move(mesh));
    }
    // The caller has given the up axis, so suppress the note that it was guessed.
    const auto state_the_axis = [](ops::ExportRequest& filled) { filled.to.options.up = filled.to.format->up; };
    return run_job(request, arguments, +state_the_axis).warnings;
}

}  // namespace

void bind_files(py::module_& module) {
    py::class_<ColliderHandle>(module, "Collider")
        .def_static("parse", parse_handle)
        .def_static("surface", surface_of)
        .def("text", [](const ColliderHandle& handle) { return collider_text(*handle.collider); })
        .def("part_mesh", part_mesh)
        .def("export", export_to);
    module.def("load_mesh", load_mesh).def("load_collider", load_collider_text).def("save", save_text);
}

}  // namespace hitlab::python
