#pragma once

#include <vector>

#include "core/io/files.hpp"

namespace hitlab::gltf {

/// A glTF file's JSON, made fit for tinygltf, which refuses some sound files and passes over some faults.
///
/// It refuses a meshopt fallback buffer and the indices of a Draco mesh, reads every image file, takes "1.0" for no
/// index at all, and reads a node's malformed transform as none. So buffers and images are taken out, to be read by
/// us, and it touches no file. This is one pass over the characters, as parsing twice would double the time to open.
struct CleanText {
    std::string json;
    // The lists that were taken out.
    std::string buffers = "[]", images = "[]";
    /// They were given view 0, which must be taken away again.
    std::vector<std::size_t> accessors_without_view;
    /// In glTF 1, lists were objects.
    bool is_version_1 = false;
};

Result<CleanText> clean_text(std::string_view json);

struct Chunks {
    std::string_view json, binary;
    bool is_version_1 = false;
};

/// Of a file that starts with "glTF". Its chunks need not be padded.
Result<Chunks> split_glb(std::string_view bytes);

/// The file's name that a relative URI stands for. Some exporters do not encode it, so a file of that very name wins.
std::string file_named_by(const Path& folder, const std::string& uri);

}  // namespace hitlab::gltf
