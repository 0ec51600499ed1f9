#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/text.hpp"

namespace hitlab {

using Path = std::filesystem::path;

/// Errors name the file.
Result<std::string> read_bytes(const Path& path);

/// Reads a file through decode_text(). Errors name the file.
Result<std::string> read_text(const Path& path);

struct OutputFile {
    Path path;
    std::string bytes;
};

/// Writes each file under a temporary name, and renames them only once all are on disk. A failure or a crash leaves
/// every older file intact.
Result<> write_files(const std::vector<OutputFile>& files);

/// Removes the temporary files that a killed run of write_files() left in a folder.
void remove_stale_temporaries(const Path& folder);

inline Result<> write_file(const Path& path, std::string bytes) {
    // A braced list would copy the bytes.
    std::vector<OutputFile> files;
    files.push_back({path, std::move(bytes)});
    return write_files(files);
}

/// Returns the extension in lower case, with its dot.
std::string extension_of(const Path& path);

/// Turns any text into a file name that is valid on every system. It avoids the characters that Windows forbids, and
/// its device names, such as aux.stl.
std::string as_file_name(std::string_view text);

/// Returns an absolute path without "..". The file need not exist.
Path full_path(const Path& path);

/// Resolves a reference from a file in `folder`. It tolerates backslashes, another letter case and a legacy code page.
/// Returns the path as written if no file matches.
Path resolve_reference(const Path& folder, std::string_view reference);

/// Returns how a file in `folder` should refer to `path`, so that the two can be moved together. Both must be full
/// paths.
std::string reference_to(const Path& path, const Path& folder);

}  // namespace hitlab
