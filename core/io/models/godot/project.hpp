#pragma once

#include "core/io/files.hpp"

// Finds Godot, and the project that a file is in.

namespace hitlab {

/// Returns a file of assets/godot, which is embedded at build time.
std::string_view godot_asset(std::string_view name);

namespace godot {

/// The environment variable that names Godot. The option --godot sets it.
inline constexpr const char* program_variable = "GODOT";

/// Returns the Godot that the variable or the path names.
Result<Path> find_program();

/// Returns the folder of the project.godot at or above `folder`, or an empty path.
Path project_above(const Path& folder);
/// Fails unless the folder holds a project of Godot 4.
Result<> check_project(const Path& project);

/// Returns the files of the add-on, in their places in a project.
std::vector<OutputFile> addon_files(const Path& project);
/// Creates the folders, and writes the files whose content differs. Returns how many those are.
Result<std::size_t> write_changed(std::vector<OutputFile> files);

/// Returns the value of a key in the text of a project.godot or an .import file, as it is written, or an empty string.
/// The value must fit on its line.
std::string_view setting_in(std::string_view text, std::string_view key);

}  // namespace godot
}  // namespace hitlab
