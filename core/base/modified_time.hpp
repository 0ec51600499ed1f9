#pragma once

#include <filesystem>

namespace hitlab {

using FileTime = std::filesystem::file_time_type;

/// As finely as the disk keeps it, where MinGW's last_write_time has whole seconds. FileTime::min() if it is not there.
FileTime modified_time(const std::filesystem::path& path);

}  // namespace hitlab
