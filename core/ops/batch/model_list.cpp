#include "core/ops/batch/model_list.hpp"

#include <deque>
#include <set>

#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/system.hpp"
#include "core/ops/batch/output_folder.hpp"

namespace hitlab::ops {
namespace {

constexpr std::string_view output_mark = ".collider";

/// Returns whether a file is of a type that usually lies beside models, which is skipped without a warning.
bool is_companion_file(const Path& path) {
    constexpr std::array<std::string_view, 35> extensions{
        ".cfg", ".gd",  ".godot", ".hitlab", ".res", ".scn",    ".tres", ".tscn", "",      ".bak",  ".bin",  ".bmp",
        ".cs",  ".csv", ".dds",   ".exr",    ".hdr", ".import", ".jpeg", ".jpg",  ".json", ".ktx2", ".meta", ".md",
        ".mtl", ".pdf", ".png",   ".psd",    ".tga", ".tif",    ".tiff", ".tsv",  ".txt",  ".uid",  ".webp"};
    return std::ranges::count(extensions, extension_of(path)) > 0;
}

/// A robot file is not fitted as one model, because robots have their own command. A Godot scene has colliders already.
bool is_fittable_file(const Path& path) {
    return is_model_file(path) && !is_robot_file(path) && !is_godot_scene(path);
}

std::string folded_name(const Path& path) {
    return lower_case(path.generic_string());
}

std::string some_of(const std::vector<std::string>& names) {
    constexpr std::ptrdiff_t max_named = 5;
    if (std::ssize(names) <= max_named) return join(names, ", ");
    return fmt::format("{} and {} more", join({names.begin(), names.begin() + max_named}, ", "),
                       std::ssize(names) - max_named);
}

/// Returns whether a file is named like the output for a model. `stems` has each model with and without its extension.
bool is_named_as_output(const Path& file, const std::set<std::string>& stems) {
    const std::string name = folded_name(file);
    const std::size_t mark = name.rfind(output_mark);
    return mark != std::string::npos && name.find('/', mark) == std::string::npos &&
           stems.contains(name.substr(0, mark));
}

void skip_hidden(const Path& file, FileList& list) {
    // macOS leaves a "._" file beside each one that it copies to a foreign disk.
    if (!is_fittable_file(file) || file.filename().string().starts_with("._")) {
        ++list.others;
        return;
    }
    list.left_out.push_back(file);
    list.warnings.push_back("left out, as it is hidden: " + file.string());
}

}  // namespace

Result<FileList> files_below(const Path& folder, const std::function<bool(const Path&)>& skips) {
    FileList list;
    std::set<Path> seen;
    // Symbolic links are visited last, so that a folder is listed under its real name if it has one here.
    std::deque<Path> waiting{Path()};
    while (!waiting.empty()) {
        const Path below = waiting.front();
        waiting.pop_front();
        if (!seen.insert(real_path(folder / below)).second) {
            list.warnings.push_back(fmt::format("{}: a link to a folder that is listed already", below.string()));
            continue;
        }
        std::vector<std::filesystem::directory_entry> entries;
        std::error_code error;
        for (std::filesystem::directory_iterator entry(folder / below, error); entry != decltype(entry)();
             entry.increment(error))
            entries.push_back(*entry);
        if (error && below.empty()) return fail("{}: cannot list it: {}", folder.string(), error.message());
        if (error) list.warnings.push_back(fmt::format("{}: cannot list it: {}", below.string(), error.message()));
        std::sort(entries.begin(), entries.end());
        for (const std::filesystem::directory_entry& entry : entries) {
            const Path name = entry.path().filename();
            if (name.string().starts_with('.')) {
                if (!entry.is_directory(error)) skip_hidden(below / name, list);
                continue;
            }
            if (!entry.is_directory(error)) {
                list.files.push_back(below / name);
            } else if (!skips(entry.path())) {
                waiting.insert(entry.is_symlink(error) ? waiting.end() : waiting.begin(), below / name);
            }
        }
    }
    std::ranges::sort(list.files);
    return list;
}

Result<FileList> models_below(const Path& folder, const Path& out_folder) {
    HITLAB_TRY(all, files_below(folder, [&](const Path& below) {
                   return same_file(below, out_folder) || OutputFolder::holds_only_output(below);
               }));
    const OutputFolder earlier(folder);
    all.others += std::erase_if(all.files, [&](const Path& file) { return earlier.has_written(file); });
    std::set<std::string> stems;
    for (const Path& file : all.files) {
        if (is_fittable_file(file)) stems.insert({folded_name(file), folded_name(Path(file).replace_extension())});
    }

    FileList models{{}, all.warnings, all.left_out, all.others};
    std::vector<std::string> outputs, unread, robots;
    for (const Path& file : all.files) {
        const bool is_output = is_named_as_output(file, stems);
        if (is_fittable_file(file) && !is_output) models.files.push_back(file);
        if (is_fittable_file(file) && is_output) outputs.push_back(file.string());
        if (!is_fittable_file(file) && !is_output && !is_companion_file(file))
            (is_robot_file(file) ? robots : unread).push_back(file.string());
    }
    models.others += all.files.size() - models.files.size() - outputs.size() - unread.size() - robots.size();
    for (const auto& names : {outputs, unread, robots})
        models.left_out.insert(models.left_out.end(), names.begin(), names.end());
    if (!outputs.empty())
        models.warnings.push_back("left out, as the name is that of another model's collider: " + some_of(outputs));
    if (!robots.empty())
        models.warnings.push_back("left out, as a robot is fitted by hitlab robot: " + some_of(robots));
    const std::string unread_note = "left out, as hitlab does not read the format: " + some_of(unread);
    if (!unread.empty()) models.warnings.push_back(unread_note);
    if (models.files.empty())
        return fail("{}: there are no model files in it{}", folder.string(), unread.empty() ? "" : "; " + unread_note);
    return models;
}

std::vector<Path> output_stems(std::span<const Path> models) {
    std::vector<Path> stems;
    for (const Path& model : models) stems.push_back(Path(model).replace_extension());
    // Stems that clash keep their extensions, and may then clash again: "chair.obj" with the stem of "chair.obj.stl".
    for (bool changed = true; std::exchange(changed, false);) {
        std::map<std::string, int> uses;
        for (const Path& stem : stems) ++uses[folded_name(stem)];
        for (std::size_t i = 0; i < stems.size(); ++i) {
            if (uses[folded_name(stems[i])] < 2 || stems[i] == models[i]) continue;
            stems[i] = models[i];
            changed = true;
        }
    }
    // Names that differ only in letter case get numbers.
    std::set<std::string> taken;
    for (Path& stem : stems) {
        const Path wanted = stem;
        for (int number = 2; !taken.insert(folded_name(stem)).second; ++number)
            stem = Path(wanted) += fmt::format(".{}", number);
        stem += output_mark;
    }
    return stems;
}

}  // namespace hitlab::ops
