#pragma once

#include <functional>
#include <span>

#include "core/io/files.hpp"

// Which files of a folder a batch takes, and what it names their outputs.

namespace hitlab::ops {

struct FileList {
    /// Relative to the folder, in order.
    std::vector<Path> files;
    /// What was left out, and why.
    std::vector<std::string> warnings;
    /// All files that those warnings are about, of which they name only a few.
    std::vector<Path> left_out;
    /// How many more there are that need no word: textures, buffers, notes, hidden files and the output of batches.
    std::size_t others = 0;
};

/// Every file below a folder that is not hidden. Links to folders are followed, and no folder is listed twice.
/// `skips` says which folders are not to be entered.
Result<FileList> files_below(const Path& folder, const std::function<bool(const Path&)>& skips);

/// The models among those, but for what batches wrote: `out_folder`, which may be empty, and the output of earlier
/// ones. Fails if there are none.
Result<FileList> models_below(const Path& folder, const Path& out_folder);

/// For each model, the path of its output up to the extension: "chair.collider" for "chair.obj". No two are the same,
/// even on a disk that ignores letter case.
std::vector<Path> output_stems(std::span<const Path> models);

}  // namespace hitlab::ops
