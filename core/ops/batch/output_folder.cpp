#include "core/ops/batch/output_folder.hpp"

#include "core/base/text.hpp"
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

Result<bool> OutputFolder::write(std::vector<OutputFile> files, std::vector<std::string>& warnings) {
    std::map<std::string, std::string> prints;
    std::vector<OutputFile> due;
    for (OutputFile& file : files) {
        const std::string key = key_of(file.path);
        const std::string& print = prints[key] = fingerprint(file.bytes);
        const Result<std::string> on_disk = read_bytes(file.path);
        if (on_disk == file.bytes) continue;
        if (on_disk && written_.contains(key) && written_[key] == print) {
            warnings.push_back(fmt::format("{} was edited, and is left as it is; delete it to have it written again",
                                           file.path.string()));
            continue;
        }
        HITLAB_CHECK(back_up_if_changed(file.path, warnings));
        std::error_code ignored;
        create_directories(file.path.parent_path(), ignored);
        due.push_back(std::move(file));
    }
    HITLAB_CHECK(guard.write(due));
    for (const auto& [key, print] : prints) written_[key] = print;
    return !due.empty();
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
    const Json list = Json::document({{"format", "hitlab-written"},
                                      {"version", 1},
                                      {"models", reference_to(models_, real_path(folder_))},
                                      {"files", Json::list(files)}});
    return write_file(written_list_in(folder_), list.text() + "\n");
}

}  // namespace hitlab::ops
