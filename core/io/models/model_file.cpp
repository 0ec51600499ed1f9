#include "core/io/models/model_file.hpp"

#include "core/asset/bake.hpp"
#include "core/asset/rig.hpp"
#include "core/asset/roles.hpp"
#include "core/base/limits.hpp"
#include "core/base/modified_time.hpp"
#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/io/models/assimp/assimp_file.hpp"
#include "core/io/models/gltf/gltf_file.hpp"
#include "core/io/models/obj_file.hpp"
#include "core/io/models/ply_file.hpp"
#include "core/io/models/stl_file.hpp"
#include "core/io/models/textures.hpp"
#include "core/io/models/urdf/urdf_file.hpp"
#include "core/scene/split.hpp"

namespace hitlab {
namespace {

Result<> check_is_model(std::string_view bytes, const Path& path) {
    if (extension_of(path) == ".xacro") return fail("{}", xacro_advice);
    if (!is_model_file(path))
        return fail("not a model file; the formats are {}",
                    join({model_file_extensions.begin(), model_file_extensions.end()}, ", "));
    if (extension_of(path) == ".obj") return {};
    if (bytes.empty()) return fail("empty file");
    if (bytes.starts_with("version https://git-lfs"))
        return fail("not a model (Git LFS pointer); run \"git lfs pull\"");
    return {};
}

/// A format without a hierarchy is one model to begin with.
Result<Model> parse_flat_file(std::string bytes, const Path& path, Progress* progress) {
    HITLAB_CHECK(check_is_model(bytes, path));
    if (extension_of(path) == ".stl") return parse_stl(bytes, progress);
    if (extension_of(path) == ".ply") return parse_ply(bytes, path.parent_path(), progress);
    return parse_obj(decode_text(std::move(bytes)), path.parent_path(), progress, Textures::on_demand);
}

Result<AssetTree> parse_any_file(std::string bytes, const Path& path, Progress* progress) {
    if (!is_tree_file(path)) return parse_flat_file(std::move(bytes), path, progress).map(AssetTree::of);
    HITLAB_CHECK(check_is_model(bytes, path));
    if (is_robot_file(path)) {
        HITLAB_TRY(robot, parse_urdf(decode_text(std::move(bytes)), path, {}, progress));
        return std::move(robot.tree);
    }
    if (extension_of(path).starts_with(".gl")) {
        HITLAB_TRY(tree, parse_gltf(bytes, path.parent_path(), progress));
        if (tree) return *std::move(tree);
    }
    return parse_with_assimp(std::move(bytes), path, progress);
}

/// What bake() does for a tree, in place. So an OBJ's vertices keep their numbers, and a large one is not copied.
void set_aside_helper_meshes(Model& model) {
    std::vector<bool> dropped;
    for (const std::string& name : model.groups) {
        const Role role = Role::of(name);
        if (role.has_own_collider())
            model.collision_meshes.push_back({name, model.group_mesh(static_cast<int>(dropped.size()))});
        dropped.push_back(!role.is_drawn);
    }
    // A file that holds nothing else shows them after all.
    const auto is_kept = [&](const TriangleRun& run) { return run.group < 0 || !dropped[run.group]; };
    if (std::ranges::any_of(model.runs, is_kept)) model.drop_groups(dropped);
}

Result<> check_placed(const Aabb& box, const ImportOptions& options) {
    if (options.scale > 0 && is_finite(box.size()) &&
        std::max(max_magnitude(box.min), max_magnitude(box.max)) <= limits::coordinate)
        return {};
    if (options.scale == 1) return fail("a coordinate is not a finite number, or is beyond {:g}", limits::coordinate);
    return fail("the unit must be above 0, and keep coordinates within {:g}", limits::coordinate);
}

template <class T>
Result<T> in_file(const Path& path, Result<T> result) {
    if (!result) return fail_in(path.string(), result.error());
    return result;
}

Result<Model> read_whole(const Path& path, const ImportOptions& options, Progress* progress) {
    if (is_tree_file(path)) {
        HITLAB_TRY(tree, read_tree(path, options, progress));
        return in_file(path, bake(tree, TreePose::at_rest(tree)));
    }
    HITLAB_TRY(bytes, read_bytes(path));
    HITLAB_TRY(model, in_file(path, parse_flat_file(std::move(bytes), path, progress)));
    set_aside_helper_meshes(model);
    model.asked = options.conversion();
    model.convert(model.asked);
    return std::move(model);
}

/// Call it before reading, so that a change meanwhile is noticed later.
AssetSource source_of(const Path& path, const ImportOptions& options) {
    return {as_utf8(path.stem().string()), full_path(path), options, modified_time(path)};
}

Result<AssetPtr> asset_of_tree(AssetSource source, AssetTree tree) {
    HITLAB_TRY(model, bake(tree, TreePose::at_rest(tree)));
    HITLAB_CHECK(check_placed(model.mesh.bounds(), source.options));
    const RigPtr rig = Rig::is_needed_for(tree) ? std::make_shared<Rig>(std::move(tree), model.mesh) : nullptr;
    return std::make_shared<Asset>(std::move(source), std::move(model), rig);
}

}  // namespace

bool is_model_file(const Path& path) {
    return std::ranges::count(model_file_extensions, extension_of(path)) > 0;
}

bool is_tree_file(const Path& path) {
    const std::string extension = extension_of(path);
    return extension == ".gltf" || extension == ".glb" || extension == ".fbx" || extension == ".dae" ||
           is_robot_file(path);
}

bool is_robot_file(const Path& path) {
    return extension_of(path) == ".urdf";
}

bool is_collision_name(std::string_view name) {
    return Role::of(name).collider >= NamedCollider::hulls;
}

Result<AssetTree> read_tree(const Path& path, const ImportOptions& options, Progress* progress, Textures textures) {
    const ProfileScope scope("Read tree");
    HITLAB_TRY(bytes, read_bytes(path));
    HITLAB_TRY(tree, in_file(path, parse_any_file(std::move(bytes), path, progress)));
    tree.asked = options.conversion();
    HITLAB_CHECK(in_file(path, check_placed(rough_bounds(tree), options)));
    if (textures == Textures::loaded) load_textures(tree.materials, tree.warnings);
    return std::move(tree);
}

Result<Model> read_model(const Path& path, const ImportOptions& options, Progress* progress, Textures textures) {
    const ProfileScope scope("Read model");
    HITLAB_TRY(model, read_whole(path, options, progress));
    // The reader of a flat format has checked its coordinates, so only a unit can take them too far.
    if (is_tree_file(path) || options.scale != 1)
        HITLAB_CHECK(in_file(path, check_placed(model.mesh.bounds(), options)));
    if (textures == Textures::loaded) load_textures(model.materials, model.warnings);
    return std::move(model);
}

Result<AssetPtr> load_asset(const Path& path, const ImportOptions& options, Progress* progress, Textures textures) {
    AssetSource source = source_of(path, options);
    if (is_tree_file(path)) {
        HITLAB_TRY(tree, read_tree(path, options, progress, textures));
        return in_file(path, asset_of_tree(std::move(source), std::move(tree)));
    }
    HITLAB_TRY(model, read_model(path, options, progress, textures));
    return std::make_shared<Asset>(std::move(source), std::move(model));
}

Result<SplitModelPtr> load_split_model(const Path& path, const ImportOptions& options, Progress* progress,
                                       Textures textures) {
    AssetSource source = source_of(path, options);
    if (is_robot_file(path)) {
        HITLAB_TRY(robot, read_robot(path, {}, progress));
        robot.tree.asked = options.conversion();
        HITLAB_CHECK(in_file(path, check_placed(rough_bounds(robot.tree), options)));
        if (textures == Textures::loaded) load_textures(robot.tree.materials, robot.tree.warnings);
        return in_file(path, SplitModel::of_robot(std::move(source), std::make_shared<Robot>(std::move(robot))));
    }
    HITLAB_TRY(tree, read_tree(path, options, progress, textures));
    return in_file(path, SplitModel::of(std::move(source), std::move(tree)));
}

Result<std::pair<SplitModelPtr, AssetPtr>> load_level_or_character(const Path& path, const ImportOptions& options,
                                                                   Progress* progress, Textures textures) {
    if (is_robot_file(path)) {
        HITLAB_TRY(links, load_split_model(path, options, progress, textures));
        return std::pair<SplitModelPtr, AssetPtr>(links, nullptr);
    }
    AssetSource source = source_of(path, options);
    HITLAB_TRY(tree, read_tree(path, options, progress, textures));
    if (is_character(tree)) {
        HITLAB_TRY(whole, in_file(path, asset_of_tree(std::move(source), std::move(tree))));
        return std::pair<SplitModelPtr, AssetPtr>(nullptr, whole);
    }
    HITLAB_TRY(split, in_file(path, SplitModel::of(std::move(source), std::move(tree))));
    return std::pair<SplitModelPtr, AssetPtr>(split, nullptr);
}

Result<UpAxis> parse_up_axis(std::string_view name) {
    const std::string lower = lower_case(name);
    if (lower != "x" && lower != "y" && lower != "z")
        return fail("the up axis must be x, y or z, not \"{}\"", excerpt(name));
    return static_cast<UpAxis>(lower[0] - 'x');
}

}  // namespace hitlab
