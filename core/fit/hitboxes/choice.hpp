#pragma once

#include <string>
#include <vector>

namespace hitlab {

/// What of a character its hitboxes stand for. Names are those of its Rig.
struct SkinSelection {
    /// The rigid meshes that count too, such as a helmet. A skinned mesh always does.
    std::vector<std::string> attachments;
    /// Their skin does not count, nor that of the bones below them: a cape's, or a tail's.
    std::vector<std::string> skipped_bones;
    std::vector<std::string> skipped_clips;

    bool operator==(const SkinSelection&) const = default;
};

}  // namespace hitlab
