#pragma once

#include <string>
#include <vector>

namespace hitlab {

/// Selects the meshes, bones and clips of a character that hitboxes are fitted to. The names are those of its Rig.
struct SkinSelection {
    /// The rigid meshes that count too, such as a helmet. A skinned mesh always does.
    std::vector<std::string> attachments;
    /// The skin of these bones and their descendants is ignored, as for a cape or a tail.
    std::vector<std::string> skipped_bones;
    std::vector<std::string> skipped_clips;

    bool operator==(const SkinSelection&) const = default;
};

}  // namespace hitlab
