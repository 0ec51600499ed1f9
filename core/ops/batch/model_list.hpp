#pragma once

#include <functional>
#include <span>

#include "core/io/files.hpp"

// Lists the files that a batch reads, and names their outputs.

namespace hitlab::ops {

struct FileList {
    /// The files, sorted and relative to the folder.
    std::vector<Path> files;
    /// Warnings that say what was left out, and why.
    std::vector<std::string> warnings;
    /// Every file that the warnings are about. The warnings name only a few.
    std::vector<Path> left_out;
    /// The number of files that are skipped silently: textures, buffers, notes, hidden files and batch output.
    std::size_t others = 0;
};

/// Lists every file below a folder that is not hidden. It follows links to folders, but lists no folder twice. `skips`
/// returns true for a folder that is not to be entered.
Result<FileList> files_below(const Path& folder, const std::function<bool(const Path&)>& skips);

/// Lists the models below a folder, except for the output of earlier batches and `out_folder`, which may be empty.
/// Fails if there are none.
Result<FileList> models_below(const Path& folder, const Path& out_folder);

/// Returns each model's output path without the extension: "chair.collider" for "chair.obj". The paths are unique, even
/// on a case-insensitive file system.
std::vector<Path> output_stems(std::span<const Path> models);

}  // namespace hitlab::ops
