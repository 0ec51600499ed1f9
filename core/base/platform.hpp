#pragma once

#include <filesystem>

// What the standard library cannot say on every system.

namespace hitlab {

using FileTime = std::filesystem::file_time_type;

/// Returns the time at the file system's full resolution, or FileTime::min() for a missing file. MinGW's
/// last_write_time has only whole seconds.
FileTime modified_time(const std::filesystem::path& path);

/// The folder of the running program.
std::filesystem::path program_folder();

}  // namespace hitlab
