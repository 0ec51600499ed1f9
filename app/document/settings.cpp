#include "app/document/settings.hpp"

#include <cstdlib>

#include "core/io/json.hpp"
#include "core/io/json_annotations.hpp"
#include "core/io/output_guard.hpp"

namespace hitlab {
namespace {

constexpr std::array<std::string_view, 3> style_names{"off", "wireframe", "shells"};
constexpr std::array size_fields{std::pair{"left_width", &Settings::left_width},
                                 std::pair{"right_width", &Settings::right_width},
                                 std::pair{"bottom_height", &Settings::bottom_height},
                                 std::pair{"tall_bottom_height", &Settings::tall_bottom_height},
                                 std::pair{"inspector_height", &Settings::inspector_height}};
constexpr std::array switch_fields{std::pair{"grid", &Settings::grid}, std::pair{"shadows", &Settings::shadows},
                                   std::pair{"occlusion", &Settings::occlusion},
                                   std::pair{"timings", &Settings::timings},
                                   std::pair{"panels_by_need", &Settings::panels_by_need}};

Settings settings_in(const JsonView& root) {
    Settings settings;
    for (const auto& [key, field] : size_fields) settings.*field = root[key].number(settings.*field, 40, 4000);
    for (const auto& [key, field] : switch_fields) settings.*field = root[key].boolean(settings.*field);
    settings.colliders =
        static_cast<ColliderStyle>(root["colliders"].choice(style_names, static_cast<int>(settings.colliders)));
    for (const JsonView& path : root["recent_files"].items()) {
        if (const std::string name = path.string(); !name.empty()) settings.recent_files.emplace_back(name);
    }
    settings.godot = root["godot"].string("");
    std::vector<std::string_view> known{"colliders", "godot", "recent_files"};
    for (const auto& field : size_fields) known.emplace_back(field.first);
    for (const auto& field : switch_fields) known.emplace_back(field.first);
    root.check_members(known);
    return settings;
}

}  // namespace

Settings Settings::load(const Path& file, std::vector<std::string>& warnings) {
    if (std::error_code ignored; !exists(file, ignored)) return {};
    const Result<std::string> text = read_text(file);
    const auto document = text.and_then(JsonDocument::parse);
    Settings settings = document ? settings_in(document->root()) : Settings();
    if (const Result<> valid = document.and_then(&JsonDocument::status); !valid) {
        const Result<std::string> backup = keep_as_backup(file);
        warnings.push_back(fmt::format("{}: {}. The defaults are used{}.", file.string(), valid.error().message,
                                       backup ? ", and the file is kept as " + *backup : ""));
    }
    if (!document) return settings;
    document->warn_of_unread_members();
    settings.annotations = annotations_of_root(document->marked_text(*text));
    for (const std::string& warning : document->warnings())
        warnings.push_back(fmt::format("{}: {}", file.string(), warning));
    return settings;
}

Result<> Settings::save(const Path& file) const {
    Json::Members members{{"colliders", style_names[static_cast<std::size_t>(colliders)]}};
    for (const auto& [key, field] : size_fields) members.emplace_back(key, this->*field);
    for (const auto& [key, field] : switch_fields) members.emplace_back(key, this->*field);
    if (!godot.empty()) members.emplace_back("godot", godot.string());
    std::vector<Json> paths;
    for (const Path& path : recent_files) paths.emplace_back(path.string());
    members.emplace_back("recent_files", Json::list(paths));
    std::error_code ignored;
    create_directories(file.parent_path(), ignored);
    std::vector<std::string> lost;
    std::string text = annotated(Json::document(members).text(), annotations, {}, lost) + "\n";
    HITLAB_CHECK(back_up_if_lossy(file, text, lost));
    return write_file(file, std::move(text));
}

void Settings::add_recent(const Path& path) {
    const Path full = full_path(path);
    std::erase(recent_files, full);
    recent_files.insert(recent_files.begin(), full);
    recent_files.resize(std::min<std::size_t>(recent_files.size(), 10));
}

Path configuration_folder() {
    for (const auto& [variable, below] :
         {std::pair{"XDG_CONFIG_HOME", "hitlab"}, {"APPDATA", "hitlab"}, {"HOME", ".config/hitlab"}}) {
        if (const char* value = std::getenv(variable); value && *value) return Path(value) / below;
    }
    return {};
}

}  // namespace hitlab
