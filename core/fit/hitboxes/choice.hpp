#pragma once

#include <string>
#include <vector>

namespace hitlab {

/// Selects the meshes, bones and clips of a character that hitboxes are fitted to. The names are those of its Rig.
struct SkinSelection {
    /// The meshes that it carries and that count too, such as a helmet. Those of its body count by default.
    std::vector<std::string> attachments;
    /// The skin of these bones and their descendants is ignored, as for a cape or a tail.
    std::vector<std::string> skipped_bones;
    std::vector<std::string> skipped_clips;
    /// The meshes of its body that do not count.
    std::vector<std::string> skipped_meshes;

    bool operator==(const SkinSelection&) const = default;
};

}  // namespace hitlab
