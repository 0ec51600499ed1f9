#include "core/ops/batch/output_folder.hpp"

#include <set>

#include "core/base/text.hpp"
#include "core/io/engines/export.hpp"
#include "core/io/json.hpp"
#include "core/io/system.hpp"

namespace hitlab::ops {
namespace {

Path written_list_in(const Path& folder) {
    return folder / store_folder_name / "written.json";
}

}  // namespace

std::uint64_t stable_hash(std::string_view bytes) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char c : bytes) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    return hash;
}

std::string fingerprint(std::string_view bytes) {
    return fmt::format("{:016x}", stable_hash(bytes));
}

OutputFolder::OutputFolder(Path folder) : folder_(std::move(folder)) {
    // A damaged list only means that files which change are kept as .bak.
    const auto list = read_text(written_list_in(folder_)).and_then(JsonDocument::parse);
    if (!list) return;
    const std::string models = list->root()["models"].string("");
    if (!models.empty()) models_ = real_path(path_from(folder_, models));
    for (const JsonView& entry : list->root()["files"].items())
        written_[entry["file"].string("")] = entry["fingerprint"].string("");
    const Path here = real_path(folder_);
    for (const JsonView& entry : list->root()["outputs"].items()) {
        Origin origin{path_from(here, entry["source"].string("")).lexically_normal()};
        for (const JsonView& file : entry["files"].items()) origin.files.push_back(file.string(""));
        if (!origin.files.empty()) origins_[origin.files.back()] = origin;
    }
}

bool OutputFolder::holds_only_output(const Path& folder) {
    const Path models = OutputFolder(folder).models();
    return !models.empty() && !same_file(models, folder);
}

std::string OutputFolder::key_of(const Path& file) const {
    return path_text(file.lexically_normal().lexically_relative(folder_.lexically_normal()).generic_string());
}

bool OutputFolder::has_written(const Path& file) const {
    return written_.contains(path_text(file.generic_string()));
}

bool OutputFolder::was_written_as(const Path& file, std::string_view bytes) const {
    const auto known = written_.find(path_text(file.generic_string()));
    return known != written_.end() && known->second == fingerprint(bytes);
}

bool OutputFolder::is_as_written(const Path& file) const {
    const Result<std::string> bytes = read_bytes(folder_ / file);
    return bytes && was_written_as(file, *bytes);
}

Result<> OutputFolder::begin(const Path& models) {
    std::error_code error;
    create_directories(folder_ / store_folder_name, error);
    if (error) return fail("{}: cannot make the folder: {}", folder_.string(), error.message());
    models_ = real_path(models);
    return finish();
}

Result<> OutputFolder::back_up_if_changed(const Path& file, std::vector<std::string>& warnings) const {
    HITLAB_CHECK(guard.check(file));
    if (std::error_code ignored; !is_regular_file(file, ignored)) return {};
    const auto known = written_.find(key_of(file));
    if (known != written_.end() && known->second == fingerprint(read_bytes(file).value_or(""))) return {};
    HITLAB_TRY(backup, keep_as_backup(file));
    warnings.push_back(fmt::format("{} is not as a batch left it, so it is kept as {}", file.string(), backup));
    return {};
}

Result<bool> OutputFolder::write(const Path& source, std::vector<OutputFile> files,
                                 std::vector<std::string>& warnings) {
    Origin origin{source};
    std::map<std::string, std::string> prints;
    std::vector<OutputFile> due;
    for (OutputFile& file : files) {
        const std::string key = key_of(file.path);
        origin.files.push_back(key);
        const std::string& print = prints[key] = fingerprint(file.bytes);
        const Result<std::string> on_disk = read_bytes(file.path);
        if (on_disk == file.bytes) continue;
        const bool is_merged = is_merged_on_export(file.path);
        if (on_disk && written_.contains(key) && written_[key] == print) {
            if (!is_merged)
                warnings.push_back(fmt::format(
                    "{} was edited, and is left as it is; delete it to have it written again", file.path.string()));
            continue;
        }
        if (is_merged && on_disk && !was_written_as(key, *on_disk)) {
            HITLAB_CHECK(guard.check(file.path));
            HITLAB_CHECK(keep_user_edits(file, warnings));
        } else {
            HITLAB_CHECK(back_up_if_changed(file.path, warnings));
        }
        std::error_code ignored;
        create_directories(file.path.parent_path(), ignored);
        due.push_back(std::move(file));
    }
    HITLAB_CHECK(guard.write(due));
    for (const auto& [key, print] : prints) written_[key] = print;
    origins_[origin.files.back()] = origin;
    return !due.empty();
}

std::vector<Path> OutputFolder::remove_stale(const std::function<bool(const Path&, const Path&)>& is_stale,
                                             std::vector<std::string>& warnings) {
    std::vector<Path> removed;
    std::set<std::string> unwanted, wanted;
    std::error_code ignored;
    std::erase_if(origins_, [&](const auto& entry) {
        const auto& [output, origin] = entry;
        const bool is_over = is_stale(origin.source, output);
        const bool is_there = is_over && exists(folder_ / output, ignored);
        const bool is_edited = is_there && !is_as_written(output);
        if (is_edited)
            warnings.push_back(fmt::format("{} is no longer the output for a model, but it was edited, and so it stays",
                                           (folder_ / output).string()));
        if (is_there && !is_edited) removed.emplace_back(output);
        (is_over && !is_edited ? unwanted : wanted).insert(origin.files.begin(), origin.files.end());
        return is_over;
    });
    // Where letter case does not count, a stale name may be that of a file that is still wanted.
    std::set<std::string> wanted_in_any_case;
    for (const std::string& file : wanted) wanted_in_any_case.insert(lower_case(file));
    for (const std::string& file : unwanted) {
        const Path path = folder_ / file;
        const auto is_this_file = [&](const std::string& other) { return same_file(path, folder_ / other); };
        const bool is_wanted =
            wanted_in_any_case.contains(lower_case(file)) && std::ranges::any_of(wanted, is_this_file);
        const bool is_inside = Path(file).is_relative() && !key_of(path).starts_with("../");
        if (!is_wanted && is_inside && is_as_written(file) && !guard.is_input(path) && remove(path, ignored))
            written_.erase(file);
    }
    std::erase_if(removed, [&](const Path& file) { return has_written(file); });
    return removed;
}

Result<> OutputFolder::replace(const Path& file, const std::string& bytes, std::vector<std::string>& warnings) {
    HITLAB_CHECK(back_up_if_changed(file, warnings));
    HITLAB_CHECK(guard.write(file, bytes));
    written_[key_of(file)] = fingerprint(bytes);
    return {};
}

Result<> OutputFolder::finish() const {
    std::vector<Json> files;
    for (const auto& [file, print] : written_) files.push_back(Json::object({{"file", file}, {"fingerprint", print}}));
    std::vector<Json> outputs;
    const Path here = real_path(folder_);
    for (const auto& [output, origin] : origins_)
        outputs.push_back(
            Json::object({{"source", reference_to(origin.source, here)}, {"files", Json::array(origin.files)}}));
    const Json list = Json::document({{"format", "hitlab-written"},
                                      {"version", 1},
                                      {"models", reference_to(models_, here)},
                                      {"files", Json::list(files)},
                                      {"outputs", Json::list(outputs)}});
    return write_file(written_list_in(folder_), list.text() + "\n");
}

}  // namespace hitlab::ops
