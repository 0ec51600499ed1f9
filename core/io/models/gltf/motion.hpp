#pragma once

#include "core/asset/tree.hpp"
#include "core/io/models/gltf/data.hpp"

// In both, `tree_nodes` has the index in our tree of each of the file's nodes, or -1.

namespace hitlab::gltf {

Result<Skin> read_skin(Data& data, const tinygltf::Skin& skin, std::span<const int> tree_nodes);

/// Channels of anything but the nodes of the tree are left out.
Result<Clip> read_clip(Data& data, const tinygltf::Animation& animation, std::span<const int> tree_nodes);

}  // namespace hitlab::gltf
