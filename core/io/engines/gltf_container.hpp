#pragma once

#include <map>

#include "core/asset/rig.hpp"
#include "core/io/files.hpp"

// Whole glTF files, and how their bytes are packed.

namespace hitlab::writers {

std::string data_uri(std::string_view type, std::string_view bytes);
/// `binary` may be empty.
std::string glb_bytes(std::string json, std::string_view binary);

/// A glTF 2 file as a GLB, with the buffers and images that it names inside it, and all else as it was. `names` has a
/// new name for some of its nodes, by their indices.
Result<std::string> packed_glb(std::string_view bytes, const Path& folder, const std::map<int, std::string>& names);

/// The name of the one node that rig_glb() adds above all others, for the file's unit and axes.
inline constexpr const char* rig_glb_top = "character";

/// A character of another format as a GLB, with its skins, morphs and clips. Its nodes keep their indices, and have
/// the rig's names.
std::string rig_glb(const Rig& rig);

}  // namespace hitlab::writers
