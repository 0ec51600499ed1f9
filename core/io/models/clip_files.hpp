#pragma once

#include "core/asset/tree.hpp"
#include "core/base/progress.hpp"
#include "core/io/files.hpp"

// Clips that come in other files than their character.

namespace hitlab {

class Rig;

/// Like read_tree(), but a file may have clips and no mesh.
Result<AssetTree> read_any_tree(const Path& path, Progress* progress);

/// Binds the clips of a file, or of all files in a folder and below it, to the character that was read from `model`. A
/// folder may also hold that file, and others that have no clips for it. Those get a warning. Errors name the file.
Result<> add_clips(AssetTree& character, const Path& clips, const Path& model, Progress* progress);

/// Guesses what files that a user has dropped are meant as. They are clips if the first has no mesh, or is a folder
/// that has such a file or one whose clips fit the rig. Several files that fit it are clips too, even with a mesh each.
bool are_clips_for(const Rig& rig, std::span<const Path> paths, Progress* progress);

}  // namespace hitlab
