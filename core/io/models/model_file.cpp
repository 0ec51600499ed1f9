#include "core/io/models/model_file.hpp"

#include "core/asset/bake.hpp"
#include "core/asset/figures.hpp"
#include "core/asset/rig.hpp"
#include "core/asset/roles.hpp"
#include "core/base/limits.hpp"
#include "core/base/platform.hpp"
#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/io/models/clip_files.hpp"
#include "core/io/models/model_format.hpp"
#include "core/io/models/reading.hpp"
#include "core/io/models/robot_file.hpp"
#include "core/scene/own_colliders.hpp"
#include "core/scene/split.hpp"

namespace hitlab {
namespace {

/// Also checks that the bytes can be a model at all.
Result<const ModelFormat*> format_of(const ModelInput& input) {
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

Result<Model> parse_flat_file(ModelInput&& input) {
    HITLAB_TRY(format, format_of(input));
    return with_valid_text(std::get<ModelFormat::FlatReader>(format->read)(input));
}

Result<AssetTree> parse_any_file(ModelInput&& input) {
    HITLAB_TRY(format, format_of(input));
    const Overloaded to_tree{[](Model&& model) { return AssetTree::of(std::move(model)); },
                             [](AssetTree&& tree) { return std::move(tree); },
                             [](Robot&& robot) { return std::move(robot.tree); }};
    return with_valid_text(std::visit([&](auto read) { return read(input).map(to_tree); }, format->read));
}

/// Removes the groups that are not drawn, as bake() does, but in place. An OBJ's vertices thus keep their indices, and
/// a model without colliders is not copied. Returns the model's tree if it has any.
std::optional<AssetTree> set_aside_helper_meshes(Model& model) {
    AssetTree outline{.meshes = {AssetMesh{}}};
    // The first node is for the triangles without a group.
    outline.nodes.resize(model.groups.size() + 1);
    for (std::size_t group = 0; group < model.groups.size(); ++group)
        outline.nodes[group + 1].name = model.groups[group];
    for (const TriangleRun& run : model.runs) outline.nodes[run.group + 1].mesh = 0;
    apply_naming_conventions(outline);

    std::optional<AssetTree> tree;
    if (has_physics(outline)) tree = AssetTree::of(model);
    for (const AssetNode& node : outline.nodes) {
        for (const NodeCollider& collider : node.colliders) {
            const auto [source, type] = std::get<MeshCollider>(collider);
            if (type != MeshColliderType::none)
                model.collision_meshes.push_back({model.groups[source - 1], model.group_mesh(source - 1)});
        }
    }
    std::vector<bool> dropped;
    for (const AssetNode& node : std::span(outline.nodes).subspan(1)) dropped.push_back(node.role != NodeRole::visible);
    model.drop_groups(dropped);
    return tree;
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

/// A file as one model.
struct WholeModel {
    Model model;
    OwnColliders own;
};

Result<> check_placed(const OwnColliders& own, const ImportOptions& options) {
    return own.parts ? check_placed(own.parts->bounds(), options) : Result<>();
}

/// A file that has nothing else to draw shows its colliders.
Result<WholeModel> whole_of_tree(AssetTree& tree, const ImportOptions& options) {
    HITLAB_TRY(model, bake(tree, TreePose::at_rest(tree)));
    HITLAB_TRY(own, own_colliders(tree));
    HITLAB_CHECK(check_placed(own, options));
    model.warnings = tree.warnings;
    if (model.mesh.triangles.empty()) {
        if (!own.parts) return fail("no faces (all its meshes are hidden, and it has no colliders)");
        for (const Part& part : own.parts->parts()) model.mesh.append(surface_mesh(part), {});
        model.end_run(-1, -1);
    }
    HITLAB_CHECK(check_placed(model.mesh.bounds(), options));
    return WholeModel{std::move(model), std::move(own)};
}

Result<WholeModel> read_flat(const Path& path, const ImportOptions& options, Progress* progress, Textures textures) {
    const ProfileScope scope("Read model");
    if (!options.clips.empty()) return fail("{}: it has no bones that clips could move", path.string());
    HITLAB_TRY(bytes, read_bytes(path));
    HITLAB_TRY(model, in_file(path, parse_flat_file({std::move(bytes), path, options, {}, progress})));
    std::optional<AssetTree> tree = set_aside_helper_meshes(model);
    model.asked = options.conversion();
    model.convert(model.asked);
    // The reader has checked the coordinates, so only a unit can take them too far.
    if (options.scale != 1) HITLAB_CHECK(in_file(path, check_placed(model.mesh.bounds(), options)));
    OwnColliders own;
    if (tree) {
        tree->asked = model.asked;
        HITLAB_CHECK(in_file(path, check_placed(rough_bounds(*tree), options)));
        HITLAB_TRY(found, in_file(path, own_colliders(*tree)));
        own = std::move(found);
        model.warnings = std::move(tree->warnings);
    }
    if (textures == Textures::loaded) load_textures(model.materials, model.warnings);
    return WholeModel{std::move(model), std::move(own)};
}

/// Call this before reading, so that a change during the read is noticed later.
AssetSource source_of(const Path& path, const ImportOptions& options) {
    AssetSource source{path_text(path.stem()), full_path(path), options};
    for (Path& clips : source.options.clips) clips = full_path(clips);
    source.modified = source.modified_on_disk();
    return source;
}

/// A Godot scene is out of date as soon as any of its files is.
AssetSource with_dependencies(AssetSource source, const AssetTree& tree) {
    if (!tree.game) return source;
    source.dependencies = std::make_shared<std::vector<Path>>(tree.side_files);
    source.modified = source.modified_on_disk();
    return source;
}

Result<AssetPtr> asset_of_tree(AssetSource source, AssetTree tree) {
    source = with_dependencies(std::move(source), tree);
    HITLAB_TRY(whole, whole_of_tree(tree, source.options));
    const bool has_rig = Rig::is_needed_for(tree) && std::ranges::any_of(tree.nodes, &AssetNode::is_drawn);
    const RigPtr rig = has_rig ? std::make_shared<Rig>(std::move(tree), whole.model.mesh) : nullptr;
    return std::make_shared<Asset>(std::move(source), std::move(whole.model), rig, std::move(whole.own));
}

}  // namespace

Result<AssetTree> read_any_tree(const Path& path, Progress* progress) {
    HITLAB_TRY(bytes, read_bytes(path));
    return in_file(path, parse_any_file({std::move(bytes), path, {}, {}, progress}));
}

Result<AssetTree> read_tree(const Path& path, const ImportOptions& options, Progress* progress, Textures textures) {
    const ProfileScope scope("Read tree");
    HITLAB_TRY(bytes, read_bytes(path));
    HITLAB_TRY(tree, in_file(path, parse_any_file({std::move(bytes), path, options, {}, progress})));
    if (tree.meshes.empty() && !tree.clips.empty())
        return fail("{}: no faces (it has only clips); add it to a character, in the window or with --clips",
                    path.string());
    for (const Path& clips : options.clips) {
        if (std::error_code ignored; !options.may_lack_clips || exists(clips, ignored)) {
            HITLAB_CHECK(add_clips(tree, clips, path, progress));
        } else {
            tree.warnings.push_back(fmt::format("the clips of {} are left out, as it is missing", path_text(clips)));
        }
    }
    tree.asked = options.conversion();
    // A file of colliders alone has no bounds here.
    if (std::ranges::any_of(tree.nodes, [](const AssetNode& node) { return node.mesh >= 0; }))
        HITLAB_CHECK(in_file(path, check_placed(rough_bounds(tree), options)));
    if (textures == Textures::loaded) load_textures(tree.materials, tree.warnings);
    return std::move(tree);
}

Result<Model> read_model(const Path& path, const ImportOptions& options, Progress* progress, Textures textures) {
    const auto model_of = [](WholeModel&& whole) { return std::move(whole.model); };
    if (!is_tree_file(path)) return read_flat(path, options, progress, textures).map(model_of);
    HITLAB_TRY(tree, read_tree(path, options, progress, textures));
    return in_file(path, whole_of_tree(tree, options)).map(model_of);
}

Result<Robot> read_robot(const Path& path, const RobotImport& import, Progress* progress) {
    HITLAB_TRY(bytes, read_bytes(path));
    return in_file(path, with_valid_text(parse_robot(bytes, path, import, progress)));
}

Result<AssetPtr> load_asset(const Path& path, const ImportOptions& options, Progress* progress, Textures textures) {
    AssetSource source = source_of(path, options);
    if (is_tree_file(path)) {
        HITLAB_TRY(tree, read_tree(path, options, progress, textures));
        return in_file(path, asset_of_tree(std::move(source), std::move(tree)));
    }
    HITLAB_TRY(whole, read_flat(path, options, progress, textures));
    return std::make_shared<Asset>(std::move(source), std::move(whole.model), nullptr, std::move(whole.own));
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
    source = with_dependencies(std::move(source), tree);
    return in_file(path, SplitModel::of(std::move(source), std::move(tree)));
}

Result<std::pair<SplitModelPtr, AssetPtr>> load_level_or_character(const Path& path, const ImportOptions& options,
                                                                   Progress* progress, Textures textures) {
    if (is_robot_file(path) || is_godot_scene(path)) {
        HITLAB_TRY(links, load_split_model(path, options, progress, textures));
        return std::pair<SplitModelPtr, AssetPtr>(links, nullptr);
    }
    AssetSource source = source_of(path, options);
    HITLAB_TRY(tree, read_tree(path, options, progress, textures));
    if (is_character(tree)) {
        HITLAB_TRY(whole, in_file(path, asset_of_tree(std::move(source), std::move(tree))));
        return std::pair<SplitModelPtr, AssetPtr>(nullptr, whole);
    }
    source.options.keeps_figures = !figures_in(tree).empty();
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
