#pragma once

// What differs between operating systems in handling files. See system_posix.cpp and system_windows.cpp.

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>

#include "core/io/files.hpp"

namespace hitlab {

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// Between the folders of a variable such as PATH.
extern const char folder_list_separator;

/// Whether a file that is marked as read-only must not be replaced. Windows replaces none, and version control marks so
/// what is not checked out.
extern const bool heeds_read_only;

enum class Access : std::uint8_t { read, write };

/// For bytes. Null if it fails, with the cause in errno.
File open_file(const Path& path, Access access);

/// Makes the file if it is not there. Null if someone else holds it. The lock ends with the file, or with the process.
File lock_file(const Path& path);

/// Returns once what was flushed to the system is on the disk. False if it fails, with the cause in errno.
bool sync_to_disk(std::FILE* file);

/// Renames a file in one step, so that `target` is always either the old file or the new one.
Result<> replace_file(const Path& source, const Path& target);

/// Whether it is a device or a pipe, which can be written to but not replaced.
bool is_stream(const Path& path);

/// A number that all names of a file share, and few other files. Nothing unless it is a regular file.
std::optional<std::uintmax_t> file_number(const Path& path);

/// Whether both are there, and are names of one file or folder.
bool same_file(const Path& first, const Path& second);

/// A full path with every link followed. The file need not exist.
Path real_path(const Path& path);

/// The path that `reference`, from a file in `folder`, spells.
Path path_from(const Path& folder, std::string_view reference);

/// As files spell it on every system. Unlike generic_string(), it keeps both slashes of //server/share.
std::string with_slashes(const Path& path);

}  // namespace hitlab
