#pragma once

#include <filesystem>

namespace hitlab {

using FileTime = std::filesystem::file_time_type;

/// Returns the time at the file system's full resolution, or FileTime::min() for a missing file. MinGW's
/// last_write_time has only whole seconds.
FileTime modified_time(const std::filesystem::path& path);

}  // namespace hitlab
