#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/result.hpp"

namespace hitlab {

using Path = std::filesystem::path;

/// Errors name the file.
Result<std::string> read_bytes(const Path& path);

/// UTF-16 and UTF-32 become UTF-8, and a byte-order mark goes. Other bytes stay as they are.
std::string decode_text(std::string bytes);

inline Result<std::string> read_text(const Path& path) {
    return read_bytes(path).map(decode_text);
}

struct OutputFile {
    Path path;
    std::string bytes;
};

/// Writes each file beside its place, and moves them into place only once all are safely on disk. After a failure or
/// a crash, every older file is whole.
Result<> write_files(const std::vector<OutputFile>& files);

inline Result<> write_file(const Path& path, std::string bytes) {
    // A braced list would copy the bytes.
    std::vector<OutputFile> files;
    files.push_back({path, std::move(bytes)});
    return write_files(files);
}

/// In lower case, with its dot.
std::string extension_of(const Path& path);

/// Someone's text as the name of a file on any system: without the characters that Windows forbids, and none of its
/// devices, such as aux.stl.
std::string as_file_name(std::string_view text);

/// Absolute and without "..". The file need not exist.
Path full_path(const Path& path);

/// The file that another file in `folder` refers to, perhaps with Windows' backslashes or in other letter case.
/// If there is none, the path as written.
Path resolve_reference(const Path& folder, std::string_view reference);

/// How a file in `folder` should refer to `path`, so that the two can be moved together. Both are full paths.
std::string reference_to(const Path& path, const Path& folder);

}  // namespace hitlab
