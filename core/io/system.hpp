#pragma once

// The file operations that differ between operating systems. See system_posix.cpp and system_windows.cpp.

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

/// Separates the folders of a variable such as PATH.
extern const char folder_list_separator;

/// Whether a read-only file must not be replaced. Windows never replaces one, and version control uses the flag for
/// files that are not checked out.
extern const bool heeds_read_only;

enum class Access : std::uint8_t { read, write };

/// Opens a file in binary mode. Returns null on failure, with the cause in errno.
File open_file(const Path& path, Access access);

/// Creates and locks a file. Returns null if it is already locked. The lock ends when the file is closed or the process
/// ends.
File lock_file(const Path& path);

/// Waits until flushed data is on the disk. Returns false on failure, with the cause in errno.
bool sync_to_disk(std::FILE* file);

/// Renames a file atomically, so that `target` is always either the old file or the new one.
Result<> replace_file(const Path& source, const Path& target);

/// Whether it is a device or a pipe, which can be written to but not replaced.
bool is_stream(const Path& path);

/// Returns a number that all names of a file share, and few other files do. Returns nothing unless it is a regular
/// file.
std::optional<std::uintmax_t> file_number(const Path& path);

/// Whether both paths exist and name the same file or folder.
bool same_file(const Path& first, const Path& second);

/// Returns a full path with all links resolved. The file need not exist.
Path real_path(const Path& path);

/// Returns the literal path of `reference`, as written in a file in `folder`.
Path path_from(const Path& folder, std::string_view reference);

/// Returns the path with forward slashes. Unlike generic_string(), it keeps both slashes of //server/share.
std::string with_slashes(const Path& path);

}  // namespace hitlab
