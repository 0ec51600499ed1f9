#include "core/base/memory.hpp"
#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/models/model_file.hpp"
#include "core/scene/split.hpp"

namespace hitlab {
namespace {

Result<LoadedScene> scene_of_asset(const AssetPtr& asset, const LoadOptions& options) {
    Object object = Object::of(asset);
    if (options.collider) {
        HITLAB_TRY(shape, asset->collider(*options.collider, options.progress));
        object.collider = {options.collider, shape};
    }
    LoadedScene loaded{.warnings = asset->model().warnings};
    loaded.scene.add(std::move(object));
    return loaded;
}

Result<LoadedScene> scene_of_nodes(const SplitModel& file, const LoadOptions& options) {
    ObjectChanges objects = objects_of(file, 0);
    if (options.collider) HITLAB_CHECK(replace_file_colliders(objects, *options.collider, options.progress));
    LoadedScene loaded{.warnings = file.warnings};
    if (file.robot) loaded.scene.notes.tool = "robot";
    loaded.scene.notes = with_game_setup(loaded.scene.notes, file);
    loaded.scene.reserve(objects.size());
    for (auto& [id, object] : objects) loaded.scene.replace(id, std::move(object));
    return loaded;
}

Result<LoadedScene> scene_of_whole_model(const Path& path, const LoadOptions& options) {
    HITLAB_TRY(asset, load_asset(path, options.import, options.progress, options.textures));
    return scene_of_asset(asset, options);
}

Result<LoadedScene> scene_of_model(const Path& path, const LoadOptions& options) {
    if (options.split || is_godot_scene(path)) {
        HITLAB_TRY(file, load_split_model(path, options.import, options.progress, options.textures));
        return scene_of_nodes(*file, options);
    }
    if (!options.splits_trees || !is_tree_file(path)) return scene_of_whole_model(path, options);
    const auto either = load_level_or_character(path, options.import, options.progress, options.textures);
    if (!either && either.error().code == ErrorCode::too_deep) {
        HITLAB_TRY(whole, scene_of_whole_model(path, options));
        whole.warnings.emplace_back("its nodes are nested too deep for a scene, so it can only be one model");
        return std::move(whole);
    }
    HITLAB_CHECK(either);
    const auto& [level, character] = *either;
    return level ? scene_of_nodes(*level, options) : scene_of_asset(character, options);
}

Result<LoadedScene> scene_of_file(const Path& path, const LoadOptions& options) {
    HITLAB_TRY(bytes, read_bytes(path));
    const Result<std::string> text = decode_text(std::move(bytes));
    if (extension_of(path) != ".json" && !(text && trim(*text).starts_with('{'))) {
        return fail("{}: neither a scene (.json) nor a model ({})", path.string(),
                    join({model_file_extensions.begin(), model_file_extensions.end()}, " "));
    }
    if (!text) return fail_in(path.string(), text.error());
    auto loaded = parse_scene(*text, path.parent_path(), options);
    if (text->size() > 4'000'000) release_free_memory();
    if (!loaded) return fail_in(path.string(), loaded.error());
    if (!options.import.clips.empty())
        loaded->warnings.emplace_back(
            "the clips that were given have no effect on a scene, whose objects list their own");
    if (!options.import.has_frame_of({}))
        loaded->warnings.emplace_back(
            "the unit and the up axis that were given have no effect on a scene, whose objects have an \"import\" of "
            "their own");
    return loaded;
}

}  // namespace

Result<LoadedScene> load_target(const Path& path, const LoadOptions& options) {
    const ProfileScope scope("Load");
    const auto load = is_model_file(path) ? scene_of_model : scene_of_file;
    HITLAB_TRY(loaded, load(path, options));
    for (std::string& warning : loaded.warnings) warning = fmt::format("{}: {}", path.filename().string(), warning);
    return std::move(loaded);
}

Result<LoadedScene> load_targets(std::span<const Path> paths, const LoadOptions& options) {
    if (paths.empty()) return LoadedScene{};
    HITLAB_TRY(all, load_target(paths[0], options));
    for (const Path& path : paths.subspan(1)) {
        HITLAB_TRY(next, load_target(path, options));
        for (auto& [id, object] : copies_of(next.scene, next.scene.children(no_object), all.scene.next_id()))
            all.scene.replace(id, std::move(object));
        all.warnings.insert(all.warnings.end(), next.warnings.begin(), next.warnings.end());
    }
    return std::move(all);
}

}  // namespace hitlab
