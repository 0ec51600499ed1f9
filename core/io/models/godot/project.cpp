#include "core/io/models/godot/project.hpp"

#include <cstdlib>

#include "core/io/engines/common.hpp"
#include "core/io/process.hpp"
#include "core/io/system.hpp"

namespace hitlab::godot {

Result<Path> find_program() {
    if (const char* named = std::getenv(program_variable); named && *named) {
        Path found = Path(named).has_parent_path() ? Path() : program_on_path(std::array{std::string(named)});
        if (!found.empty()) return found;
        if (std::error_code ignored; std::filesystem::is_regular_file(named, ignored)) return full_path(named);
        return fail("Godot is not at {}, which --godot or the variable GODOT names", named);
    }
    Path found = program_on_path(std::to_array<std::string>({"godot4", "godot-4", "godot", "Godot"}));
    if (!found.empty()) return found;
    return fail(
        "it is read through Godot 4, which was not found. Put godot on the path, or name it with --godot, in the "
        "variable GODOT, or by File > Godot > Locate Godot");
}

Path project_above(const Path& folder) {
    return writers::nearest_containing(folder, "project.godot");
}

Result<> check_project(const Path& project) {
    HITLAB_TRY(text, read_text(project / "project.godot"));
    constexpr double first_of_godot_4 = 5;
    if (parse_number(setting_in(text, "config_version")).value_or(first_of_godot_4) >= first_of_godot_4) return {};
    return fail("{} is a project of Godot 3. Convert it in Godot 4 first", project.string());
}

std::vector<OutputFile> addon_files(const Path& project) {
    std::vector<OutputFile> files;
    for (const char* name : {"plugin.cfg", "plugin.gd", "importer.gd", "selection.gd", "program.gd", "store.gd",
                             "meshes.gd", "bodies.gd", "lend_shapes.gd", "hitbox.gd", "ragdoll.gd"})
        files.push_back({project / "addons/hitlab" / name, std::string(godot_asset(fmt::format("addon/{}", name)))});
    return files;
}

Result<std::size_t> write_changed(std::vector<OutputFile> files) {
    std::erase_if(files, [](const OutputFile& file) { return read_bytes(file.path) == file.bytes; });
    std::error_code ignored;
    for (const OutputFile& file : files) create_directories(file.path.parent_path(), ignored);
    HITLAB_CHECK(write_files(files));
    return files.size();
}

std::string_view setting_in(std::string_view text, std::string_view key) {
    while (!text.empty()) {
        const std::string_view line = take_line(text);
        const std::size_t equals = line.find('=');
        if (equals != std::string_view::npos && trim(line.substr(0, equals)) == key)
            return trim(line.substr(equals + 1));
    }
    return {};
}

}  // namespace hitlab::godot
