#include "core/base/text.hpp"
#include "core/fit/bounding.hpp"
#include "core/io/export/exporters.hpp"

namespace hitlab {

std::span<const ExportFormat> export_formats() {
    static constexpr std::array<ExportFormat, 7> formats{{
        {"unity", "Unity", ".json", UpAxis::y, true, exporters::unity},
        {"godot", "Godot 4", ".tscn", UpAxis::y, true, exporters::godot, true},
        {"unreal", "Unreal (FBX)", ".fbx", UpAxis::y, false, exporters::unreal},
        {"gltf", "glTF physics", ".gltf", UpAxis::y, false, exporters::gltf, true},
        {"mjcf", "MuJoCo (MJCF)", ".xml", UpAxis::z, false, exporters::mjcf, true},
        {"urdf", "ROS (URDF)", ".urdf", UpAxis::z, false, exporters::urdf, true},
        {"obj", "OBJ", ".obj", UpAxis::y, false, exporters::obj},
    }};
    return formats;
}

std::vector<std::string_view> export_format_names() {
    std::vector<std::string_view> names;
    for (const ExportFormat& format : export_formats()) names.push_back(format.name);
    return names;
}

Result<std::vector<std::string>> export_collider(const Collider& collider, const ExportFormat& format, const Path& path,
                                                 const ExportOptions& options) {
    if (collider.parts().empty()) return fail("the collider has no parts, so there is nothing to export");
    if (!(options.scale > 0 && std::isfinite(options.scale)))
        return fail("the scale must be above 0, and is {}", options.scale);
    Conversion conversion{options.scale, transpose(ImportOptions{1, options.up.value_or(format.up)}.conversion().axes)};
    const bool undoes_import = format.follows_model_file && options.model && options.model->asked.affine() != Affine{};
    if (undoes_import)
        conversion = {conversion.scale / options.model->asked.scale,
                      conversion.axes * transpose(options.model->asked.axes)};

    ExportJob job{.name = as_utf8(options.name.empty() ? path.stem().string() : options.name),
                  .path = path,
                  .with_importer = options.with_importer};
    std::ranges::replace_if(
        job.name, [](char c) { return c >= 0 && c < ' '; }, ' ');
    for (const Shape& part : collider.parts())
        job.parts.push_back(conversion.affine() == Affine{} ? part : transformed(part, conversion.affine()));
    if (options.model) job.model.emplace(*options.model).convert(conversion);

    HITLAB_TRY(exported, format.write(job));
    HITLAB_CHECK(write_files(exported.files));
    if (undoes_import)
        exported.notes.push_back(
            fmt::format("the collider is in the unit and axes of the model's file, as {} imports it", format.title));
    return exported.notes;
}

namespace exporters {

std::string part_name(const Shape& part, std::size_t index) {
    return fmt::format("{}_{}", type_name(part), index);
}

std::vector<Shape> with_volume(std::span<const Shape> parts, bool meshes_too, std::vector<std::string>& notes) {
    Aabb all;
    for (const Shape& part : parts) all.grow(bounds(part));
    std::vector<Shape> result(parts.begin(), parts.end());
    for (std::size_t i = 0; i < result.size(); ++i) {
        Shape& part = result[i];
        const double size = bounds(part).diagonal();
        const double least = 0.0005 * (size > 0 ? size : all.diagonal() > 0 ? all.diagonal() : 1);
        bool thickened = false;
        const auto thicken = [&](double& half) {
            if (half >= least / 100) return;
            half = least;
            thickened = true;
        };
        if (const auto* capsule = std::get_if<Capsule>(&part);
            capsule && distance(capsule->a, capsule->b) < 1e-6 * size)
            part = Sphere{capsule->a, capsule->radius};
        if (auto* sphere = std::get_if<Sphere>(&part)) thicken(sphere->radius);
        if (auto* capsule = std::get_if<Capsule>(&part)) thicken(capsule->radius);
        if (auto* box = std::get_if<Box>(&part)) {
            for (int axis = 0; axis < 3; ++axis) thicken(box->half[axis]);
        }
        if (std::holds_alternative<Hull>(part) || (meshes_too && std::holds_alternative<MeshShape>(part))) {
            const Mesh mesh = surface_mesh(part);
            Box slab = bounding_box(mesh.vertices, spread_axes(mesh.vertices));
            thicken(slab.half.z);
            Mesh sheets;
            for (const double side : {-1.0, 1.0}) sheets.append(mesh, {Mat3(1), slab.axes[2] * (side * slab.half.z)});
            for (std::size_t t = 0; t < sheets.triangles.size(); ++t) {
                if ((dot(area_normal(sheets.corners(t)), slab.axes[2]) > 0) != (t >= mesh.triangles.size()))
                    std::swap(sheets.triangles[t][1], sheets.triangles[t][2]);
            }
            const auto hull =
                thickened && std::holds_alternative<Hull>(part) ? Hull::around(sheets.vertices) : fail("");
            if (thickened) part = hull ? Shape(*hull) : Shape(MeshShape(sheets));
        }
        if (thickened)
            notes.push_back(fmt::format("part {} has no volume, and was given a thickness of {:.3g}", i, 2 * least));
    }
    return result;
}

Transform pose_of(const Shape& part, int capsule_axis) {
    if (const auto* sphere = std::get_if<Sphere>(&part)) return {sphere->center};
    if (const auto* box = std::get_if<Box>(&part)) return {box->center, box->rotation()};
    const auto* capsule = std::get_if<Capsule>(&part);
    if (!capsule) return {};
    // The shortest turn. A capsule is the same end for end, so it is never more than a quarter.
    const Vec3 from = Mat3(1)[capsule_axis];
    Vec3 to = normalize_or(capsule->b - capsule->a, from);
    if (dot(from, to) < 0) to = -to;
    return {(capsule->a + capsule->b) / 2.0, normalize(Quat(1 + dot(from, to), cross(from, to)))};
}

std::string xml_text(std::string_view text) {
    std::string result(text);
    for (const auto& [from, to] : {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}})
        result = replace_all(std::move(result), from, to);
    return result;
}

std::string spaced(const Vec3& v) {
    return fmt::format("{} {} {}", v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

}  // namespace exporters
}  // namespace hitlab
