#pragma once

#include "core/asset/tree.hpp"

namespace hitlab {

/// Adds the clips of another file to a character, bound by the names of their bones. Letter case and a namespace such
/// as "mixamorig:" are ignored. The files may differ in their unit, their up axis and their proportions, and also in
/// the axes of their bones if they have the same rest pose. A clip without a telling name is named `file_stem`.
///
/// It fails, and names the bones, if `source` has another skeleton. It returns warnings.
Result<std::vector<std::string>> bind_clips(AssetTree& character, const AssetTree& source,
                                            const std::string& file_stem);

}  // namespace hitlab
