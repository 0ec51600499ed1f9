#pragma once

#include <vector>

#include "core/io/files.hpp"

namespace hitlab::gltf {

/// A glTF file's JSON, preprocessed for tinygltf, which refuses some valid files and overlooks some errors.
///
/// tinygltf refuses a meshopt fallback buffer and the indices of a Draco mesh, reads every image file, ignores "1.0" as
/// an index, and ignores a malformed node transform. We therefore take out the buffers and images and read them
/// ourselves. This is a single scan, as parsing twice would double the loading time.
struct CleanText {
    std::string json;
    // The lists that were taken out.
    std::string buffers = "[]", images = "[]";
    /// These accessors got view 0 as a placeholder, which must be removed after parsing.
    std::vector<std::size_t> accessors_without_view;
    /// In glTF 1, lists were objects.
    bool is_version_1 = false;
};

Result<CleanText> clean_text(std::string_view json);

struct Chunks {
    std::string_view json, binary;
    bool is_version_1 = false;
};

/// Splits a file that starts with "glTF". Its chunks need not be padded.
Result<Chunks> split_glb(std::string_view bytes);

/// Returns the file name for a relative URI. Some exporters do not percent-encode it, so the literal name is tried too.
std::string file_named_by(const Path& folder, const std::string& uri);

}  // namespace hitlab::gltf
