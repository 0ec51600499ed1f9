#include "core/io/output_guard.hpp"

#include <set>
#include <unordered_set>

#include "core/base/text.hpp"
#include "core/io/json.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/system.hpp"
#include "core/scene/hud.hpp"
#include "core/scene/split.hpp"

namespace hitlab {
namespace {

/// File numbers narrow down the candidates, so that a batch need not compare every output with every input.
const Path* find_same_file(const std::multimap<std::uintmax_t, Path>& files, const Path& path) {
    const std::optional<std::uintmax_t> key = file_number(path);
    if (!key) return nullptr;
    for (auto [file, end] = files.equal_range(*key); file != end; ++file) {
        if (same_file(file->second, path)) return &file->second;
    }
    return nullptr;
}

}  // namespace

std::vector<Path> inputs_of(const Model& model, const Path& file) {
    std::vector<Path> files = model.side_files;
    if (!file.empty()) files.push_back(file);
    return files;
}

std::vector<Path> inputs_of(const Scene& scene, const Path& file) {
    std::set<Path> files{file};
    std::unordered_set<const AssetSource*> seen{nullptr};
    for (ObjectId id = 0; id < scene.next_id(); ++id) {
        const Object& object = scene[id];
        const AssetSource* source = file_of(object);
        if (!seen.insert(source).second) continue;
        const std::vector<Path>& beside =
            object.node ? object.node->file->side_files : object.model->model().side_files;
        files.insert(source->path);
        files.insert(beside.begin(), beside.end());
    }
    if (const HudPtr& hud = scene.notes.hud) {
        for (const WidgetMaterial& material : hud->materials) files.insert(material.texture_file);
        for (const Effect& effect : hud->effects) {
            for (const EffectLayer& layer : effect.layers) {
                if (layer.model.has_root_directory()) files.insert(layer.model);
            }
        }
    }
    files.erase(Path());
    return {files.begin(), files.end()};
}

bool is_scene_file(const Path& path) {
    // A pipe can be read only once.
    if (std::error_code ignored; is_model_file(path) || !is_regular_file(path, ignored)) return false;
    const std::string text = read_text(path).value_or("");
    const bool names_format = text.find("\"hitlab-scene\"") != std::string::npos;
    if (!names_format && text.find("\"objects\"") == std::string::npos) return false;
    const auto document = JsonDocument::parse(text);
    if (!document) return names_format;
    const JsonView root = document->root();
    return root["format"] ? root["format"].string("") == "hitlab-scene" : root["objects"] && !root["parts"];
}

Result<std::string> keep_as_backup(const Path& file) {
    HITLAB_TRY(bytes, read_bytes(file));
    Path copy = Path(file) += ".bak";
    std::error_code ignored;
    for (int number = 2; exists(copy, ignored) && read_bytes(copy) != bytes; ++number)
        copy = Path(file) += fmt::format(".{}.bak", number);
    HITLAB_CHECK(write_file(copy, std::move(bytes)));
    return path_text(copy.filename());
}

void OutputGuard::add(std::span<const Path> inputs) {
    for (const Path& input : inputs) {
        const std::optional<std::uintmax_t> key = file_number(input);
        if (key && !is_input(input)) inputs_.emplace(*key, input);
    }
}

bool OutputGuard::is_input(const Path& path) const {
    return find_same_file(inputs_, path) != nullptr;
}

Result<> OutputGuard::check(const Path& output, Content content) const {
    if (const Path* input = find_same_file(inputs_, output)) {
        return fail("{}: the output would replace one of the inputs{}; choose another name", output.string(),
                    input->filename() == output.filename() ? "" : ", " + input->string());
    }
    if (content != Content::scene && is_scene_file(output))
        return fail("{}: the output would replace a scene; choose another name, or delete it first", output.string());
    return {};
}

Result<> OutputGuard::write(const std::vector<OutputFile>& files, Content content) const {
    for (const OutputFile& file : files) HITLAB_CHECK(check(file.path, content));
    for (const OutputFile& file : files) {
        if (cleared_.insert(file.path.parent_path()).second) remove_stale_temporaries(file.path.parent_path());
    }
    return write_files(files);
}

Result<> OutputGuard::write(const Path& path, std::string bytes, Content content) const {
    HITLAB_CHECK(check(path, content));
    return write_file(path, std::move(bytes));
}

}  // namespace hitlab
