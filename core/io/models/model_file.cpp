#include "core/io/models/model_file.hpp"

#include "core/asset/bake.hpp"
#include "core/asset/rig.hpp"
#include "core/asset/roles.hpp"
#include "core/base/limits.hpp"
#include "core/base/platform.hpp"
#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/io/models/model_format.hpp"
#include "core/io/models/reading.hpp"
#include "core/io/models/urdf/urdf_file.hpp"
#include "core/scene/split.hpp"

namespace hitlab {
namespace {

/// Also checks that the bytes can be a model at all.
Result<const ModelFormat*> format_of(const ModelInput& input) {
    if (extension_of(input.path) == ".xacro") return fail("{}", xacro_advice);
    const ModelFormat* format = ModelFormat::of(input.path);
    if (!format)
        return fail("not a model file; the formats are {}",
                    join({model_file_extensions.begin(), model_file_extensions.end()}, ", "));
    if (input.bytes.empty()) return fail("empty file");
    if (input.bytes.starts_with("version https://git-lfs"))
        return fail("not {} (Git LFS pointer); run \"git lfs pull\"", format->title);
    return format;
}

/// Readers match names by their bytes, so that those in a legacy code page stay distinct. This is the one place where
/// such names become valid UTF-8.
class NameRepair {
public:
    void operator()(Model& model) {
        for (std::string& group : model.groups) repair(group);
        finish(model);
    }

    void operator()(AssetTree& tree) {
        repair_each(tree.nodes);
        repair_each(tree.meshes);
        repair_each(tree.clips);
        repair_each(tree.joints);
        for (AssetMesh& mesh : tree.meshes) repair_each(mesh.morphs);
        finish(tree);
    }

    void operator()(Robot& robot) { (*this)(robot.tree); }

private:
    void repair(std::string& name) {
        if (repair_utf8(name) && first_repaired_.empty()) first_repaired_ = name;
    }

    void repair_each(auto& items) {
        for (auto& item : items) repair(item.name);
    }

    void finish(auto& content) {
        repair_each(content.materials);
        for (std::string& warning : content.warnings) repair_utf8(warning);
        if (first_repaired_.empty()) return;
        content.warnings.push_back(fmt::format(
            "names such as \"{}\" are not UTF-8; save the file as UTF-8 to keep them", excerpt(first_repaired_)));
    }

    std::string first_repaired_;
};

template <class Content>
Result<Content> with_valid_text(Result<Content> content) {
    if (content) NameRepair()(*content);
    if (!content) repair_utf8(content.error().message);
    return content;
}

Result<Model> parse_flat_file(ModelInput input) {
    HITLAB_TRY(format, format_of(input));
    return with_valid_text(std::get<ModelFormat::FlatReader>(format->read)(input));
}

Result<AssetTree> parse_any_file(ModelInput input) {
    HITLAB_TRY(format, format_of(input));
    const Overloaded to_tree{[](Model&& model) { return AssetTree::of(std::move(model)); },
                             [](AssetTree&& tree) { return std::move(tree); },
                             [](Robot&& robot) { return std::move(robot.tree); }};
    return with_valid_text(std::visit([&](auto read) { return read(input).map(to_tree); }, format->read));
}

/// Removes collision meshes and detail levels as bake() does, but in place. An OBJ's vertices thus keep their indices,
/// and a large model is not copied.
void set_aside_helper_meshes(Model& model) {
    std::vector<bool> dropped;
    for (const std::string& name : model.groups) {
        const NameMeaning meaning = NameMeaning::of(name);
        if (meaning.has_own_collider())
            model.collision_meshes.push_back({name, model.group_mesh(static_cast<int>(dropped.size()))});
        dropped.push_back(!meaning.is_drawn);
    }
    // A file that holds nothing else draws them.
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
    HITLAB_TRY(model, in_file(path, parse_flat_file({std::move(bytes), path, options, {}, progress})));
    set_aside_helper_meshes(model);
    model.asked = options.conversion();
    model.convert(model.asked);
    return std::move(model);
}

/// Call this before reading, so that a change during the read is noticed later.
AssetSource source_of(const Path& path, const ImportOptions& options) {
    return {path_text(path.stem()), full_path(path), options, modified_time(path)};
}

Result<AssetPtr> asset_of_tree(AssetSource source, AssetTree tree) {
    HITLAB_TRY(model, bake(tree, TreePose::at_rest(tree)));
    HITLAB_CHECK(check_placed(model.mesh.bounds(), source.options));
    const RigPtr rig = Rig::is_needed_for(tree) ? std::make_shared<Rig>(std::move(tree), model.mesh) : nullptr;
    return std::make_shared<Asset>(std::move(source), std::move(model), rig);
}

}  // namespace

bool is_collision_name(std::string_view name) {
    return NameMeaning::of(name).collider >= MeshColliderType::hulls;
}

Result<AssetTree> read_tree(const Path& path, const ImportOptions& options, Progress* progress, Textures textures) {
    const ProfileScope scope("Read tree");
    HITLAB_TRY(bytes, read_bytes(path));
    HITLAB_TRY(tree, in_file(path, parse_any_file({std::move(bytes), path, options, {}, progress})));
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

Result<Robot> read_robot(const Path& path, const PackageFolders& packages, Progress* progress) {
    HITLAB_TRY(bytes, read_bytes(path));
    const ImportOptions as_declared;
    ModelInput input{std::move(bytes), path, as_declared, packages, progress};
    const ModelFormat* format = ModelFormat::of(is_robot_file(path) ? path : "robot.urdf");
    return in_file(path, with_valid_text(std::get<ModelFormat::RobotReader>(format->read)(input)));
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
