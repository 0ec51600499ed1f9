#include "core/convert/collider_import.hpp"

#include "core/asset/figures.hpp"
#include "core/asset/rig.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/scene/scene.hpp"

namespace hitlab {
namespace {

/// Whether a mesh is closed and convex, whichever way its faces turn.
bool is_hull(Mesh mesh) {
    if (mesh.signed_volume() < 0) {
        for (Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
    }
    return is_convex(mesh);
}

/// Returns one hull if the group is convex, a hull for each connected piece if those are, and otherwise nothing.
std::vector<Shape> hulls_of_group(const Mesh& group) {
    std::vector<Shape> hulls;
    for (const std::vector<Mesh>& pieces : {std::vector{group}, pieces_of(group), pieces_of(welded(group))}) {
        if (!std::ranges::all_of(pieces, is_hull)) continue;
        for (const Mesh& piece : pieces) hulls.emplace_back(Hull::around(piece.vertices).value());
        break;
    }
    return hulls;
}

/// Whether a mesh is too thin to tell if it is convex, as the slivers of a decomposition are.
bool is_sliver(const Mesh& mesh) {
    constexpr double thinnest = 1e-4;  // Of the diagonal.
    const Result<Mesh> hull = convex_hull(mesh.vertices);
    return !hull || hull->signed_volume() <= thinnest * mesh.bounds().diagonal() * hull->area();
}

constexpr std::string_view no_own_colliders =
    "it has no colliders of its own, by names such as UCX_ or -colonly or by glTF's physics extensions";

/// Reads a model as a convex decomposition. Anything else is a mesh to be drawn, which must not pass for a collider.
Result<ColliderPtr> collider_of_groups(const Model& model, bool is_our_export) {
    if (std::ssize(model.groups) > limits::collider_parts)
        return fail("more groups than the limit of {} parts", with_commas(limits::collider_parts));
    std::vector<Shape> shapes;
    bool has_hull = false;
    for (int group = -1; group < std::ssize(model.groups); ++group) {
        const Mesh mesh = model.group_mesh(group);
        if (mesh.triangles.empty()) continue;
        const std::vector<Shape> hulls = hulls_of_group(mesh);
        shapes.insert(shapes.end(), hulls.begin(), hulls.end());
        has_hull = has_hull || !hulls.empty();
        if (!hulls.empty()) continue;
        if (!is_our_export && !is_sliver(mesh)) {
            return fail("{}, and {} is not convex", no_own_colliders,
                        group < 0 ? "its mesh" : fmt::format("its group \"{}\"", excerpt(model.groups[group])));
        }
        shapes.emplace_back(MeshShape(mesh));
    }
    if (!has_hull && !is_our_export) return fail("{}, and its mesh is flat", no_own_colliders);
    return make_collider(std::move(shapes));
}

/// Whether a file is our OBJ export, whose groups are parts even if they are not convex.
bool is_exported_obj(const Path& path) {
    if (extension_of(path) != ".obj") return false;
    const Result<std::string> bytes = read_bytes(path);
    return bytes && bytes->starts_with("# A collider from hitlab");
}

Result<ColliderFile> read_any_collider(const Path& path, const ImportOptions& import) {
    Result<ColliderFile> file;
    if (is_model_file(path)) {
        HITLAB_TRY(asset, load_asset(path, import, nullptr, Textures::on_demand));
        const Result<ColliderPtr> parts = asset->own().parts || is_tree_file(path)
                                              ? own_parts(*asset)
                                              : collider_of_groups(asset->model(), is_exported_obj(path));
        file = parts.map([&](const ColliderPtr& collider) { return ColliderFile{collider, import}; });
        if (const std::size_t plain = asset->own().mesh_nodes.size(); file && asset->own().parts && plain > 0)
            file->warnings.push_back(
                fmt::format("only the colliders that it spells out are taken, and not the drawn mesh of {} without any",
                            counted(plain, "node")));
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
    if (file.import && !file.import->has_frame_of(import))
        file.collider = transformed(*file.collider, import_change(*file.import, import));
    file.import = import;
    return file;
}

}  // namespace

Result<ColliderPtr> own_parts(const Asset& model) {
    const ColliderPtr& own = model.own().parts;
    if (!own) return fail("{}", no_own_colliders);
    if (!own->has_bones() || !model.rig() || model.rig()->has_skin() || is_character(model.rig()->tree())) return own;
    // The parts of a prop whose nodes are animated are no hitboxes.
    std::vector<Part> parts = own->parts();
    for (Part& part : parts) part.bone.clear();
    return make_named_collider(std::move(parts));
}

Result<ColliderFile> open_collider_for(const Path& path, const ImportOptions& import) {
    HITLAB_TRY(file, read_any_collider(path, import));
    return moved_to(std::move(file), import);
}

Result<ColliderFile> open_collider(const Path& path, const ImportOptions& asked) {
    HITLAB_TRY(file, read_any_collider(path, asked));
    const ImportOptions defaults;
    ImportOptions import = asked;
    if (asked.scale == defaults.scale) import.scale = file.import.value_or(defaults).scale;
    if (asked.up == defaults.up) import.up = file.import.value_or(defaults).up;
    return moved_to(std::move(file), import);
}

Result<ColliderPtr> load_collider(const Path& path, const ImportOptions& import) {
    HITLAB_TRY(file, open_collider(path, import));
    return file.collider;
}

}  // namespace hitlab
