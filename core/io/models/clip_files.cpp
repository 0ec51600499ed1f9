#include "core/io/models/clip_files.hpp"

#include "core/asset/clip_binding.hpp"
#include "core/asset/rig.hpp"
#include "core/base/limits.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/system.hpp"

namespace hitlab {
namespace {

bool may_have_clips(const Path& file) {
    return is_tree_file(file) && !is_robot_file(file) && !is_godot_scene(file);
}

Result<std::vector<Path>> clip_files_in(const Path& folder) {
    std::vector<Path> files;
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator each(folder, error), end; !error && each != end;
         each.increment(error)) {
        const bool is_hidden = each->path().filename().string().starts_with('.');
        if (is_hidden) each.disable_recursion_pending();
        if (!is_hidden && may_have_clips(each->path())) files.push_back(each->path());
        if (files.size() > limits::clip_files)
            return fail("{}: more files than the limit of {}", path_text(folder), with_commas(limits::clip_files));
    }
    if (error) return fail("{}: {}", path_text(folder), error.message());
    std::ranges::sort(files);
    return files;
}

Result<> add_clip_file(AssetTree& character, const Path& file, Progress* progress) {
    HITLAB_TRY(source, read_any_tree(file, progress));
    const Result<std::vector<std::string>> warnings = bind_clips(character, source, path_text(file.stem()));
    if (!warnings) return fail_in(path_text(file), warnings.error());
    for (const std::string& warning : *warnings)
        character.warnings.push_back(fmt::format("{}: {}", path_text(file.filename()), warning));
    character.side_files.push_back(full_path(file));
    character.side_files.insert(character.side_files.end(), source.side_files.begin(), source.side_files.end());
    return {};
}

}  // namespace

Result<> add_clips(AssetTree& character, const Path& clips, const Path& model, Progress* progress) {
    if (std::error_code ignored; !is_directory(clips, ignored)) return add_clip_file(character, clips, progress);
    HITLAB_TRY(files, clip_files_in(clips));
    std::erase_if(files, [&](const Path& file) { return same_file(file, model); });
    if (files.empty()) return fail("{}: it has no glTF, FBX or DAE to take clips from", path_text(clips));
    std::vector<std::string> problems;
    for (const Path& file : files) {
        if (progress && progress->cancelled()) return fail("cancelled");
        if (const Result<> added = add_clip_file(character, file, progress); !added)
            problems.push_back(added.error().message);
    }
    if (problems.size() == files.size()) return fail("{}", problems[0]);
    character.warnings.insert(character.warnings.end(), problems.begin(), problems.end());
    return {};
}

bool are_clips_for(const Rig& rig, std::span<const Path> paths, Progress* progress) {
    // A folder of props is told from one of clips without reading all of it.
    constexpr std::size_t max_tried = 8;
    assert(!paths.empty());
    std::error_code ignored;
    const bool is_folder = is_directory(paths[0], ignored);
    if (!is_folder && !std::ranges::all_of(paths, may_have_clips)) return false;
    std::vector<Path> files = is_folder ? clip_files_in(paths[0]).value_or(std::vector<Path>()) : std::vector{paths[0]};
    files.resize(std::min(files.size(), max_tried));
    AssetTree skeleton{.nodes = rig.tree().nodes,
                       .meshes = rig.tree().meshes,
                       .skins = rig.tree().skins,
                       .declared = rig.tree().declared};
    return std::ranges::any_of(files, [&](const Path& file) {
        const Result<AssetTree> source = read_any_tree(file, progress);
        return source &&
               (source->meshes.empty() || ((is_folder || paths.size() > 1) && bind_clips(skeleton, *source, "")));
    });
}

}  // namespace hitlab
