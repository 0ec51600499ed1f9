#include "core/convert/collider_import.hpp"

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/scene/split.hpp"

namespace hitlab {
namespace {

/// Adds one hull if the group is convex, a hull for each connected piece if those are, and otherwise the mesh itself.
void add_group(const Mesh& group, std::vector<Shape>& shapes) {
    for (const std::vector<Mesh>& pieces : {std::vector{group}, pieces_of(group)}) {
        if (!std::ranges::all_of(pieces, is_convex)) continue;
        for (const Mesh& piece : pieces) shapes.emplace_back(Hull::around(piece.vertices).value());
        return;
    }
    shapes.emplace_back(MeshShape(group));
}

Result<std::vector<Shape>> collision_shapes(const Model& model) {
    if (!model.collision_meshes.empty()) return embedded_shapes(model);
    if (std::ssize(model.groups) > limits::collider_parts)
        return fail("more groups than the limit of {} parts", with_commas(limits::collider_parts));
    std::vector<Shape> shapes;
    if (model.groups.size() <= 1) add_group(compacted(model.mesh), shapes);
    for (int group = -1; model.groups.size() > 1 && group < std::ssize(model.groups); ++group) {
        if (const Mesh mesh = model.group_mesh(group); !mesh.triangles.empty()) add_group(mesh, shapes);
    }
    return shapes;
}

Result<ColliderFile> read_any_collider(const Path& path, const ImportOptions& import) {
    Result<ColliderFile> file;
    if (is_model_file(path)) {
        HITLAB_TRY(model, read_model(path, import, nullptr, Textures::on_demand));
        file = collision_shapes(model).map([&](const std::vector<Shape>& parts) {
            return ColliderFile{make_collider(parts), import};
        });
    } else {
        HITLAB_TRY(text, read_text(path));
        file = parse_collider_file(text);
    }
    if (!file) return fail_in(path_text(path), file.error());
    for (std::string& warning : file->warnings) warning = fmt::format("{}: {}", path_text(path), warning);
    return file;
}

/// Transforms a collider to match `import`. A file that records no import options is assumed to match already.
ColliderFile moved_to(ColliderFile file, const ImportOptions& import) {
    if (file.import && *file.import != import)
        file.collider = transformed(*file.collider, import_change(*file.import, import));
    file.import = import;
    return file;
}

}  // namespace

Result<std::vector<Shape>> embedded_shapes(const Model& model) {
    std::vector<Shape> shapes;
    for (const auto& [name, mesh] : model.collision_meshes) {
        if (mesh.triangles.empty()) continue;
        HITLAB_TRY(named, named_shapes(name, mesh));
        shapes.insert(shapes.end(), named.begin(), named.end());
    }
    if (shapes.empty()) return fail("it has no UCX_, UBX_, USP_ or UCP_ meshes");
    return shapes;
}

Result<ColliderFile> open_collider_for(const Path& path, const ImportOptions& import) {
    HITLAB_TRY(file, read_any_collider(path, import));
    return moved_to(std::move(file), import);
}

Result<ColliderFile> open_collider(const Path& path, const ImportOptions& asked) {
    HITLAB_TRY(file, read_any_collider(path, asked));
    const ImportOptions defaults;
    ImportOptions import = file.import.value_or(defaults);
    if (asked.scale != defaults.scale) import.scale = asked.scale;
    if (asked.up != defaults.up) import.up = asked.up;
    return moved_to(std::move(file), import);
}

Result<ColliderPtr> load_collider(const Path& path, const ImportOptions& import) {
    HITLAB_TRY(file, open_collider(path, import));
    return file.collider;
}

}  // namespace hitlab
