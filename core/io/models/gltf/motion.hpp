#pragma once

#include "core/asset/tree.hpp"
#include "core/io/models/gltf/data.hpp"

// `tree_nodes` maps each of the file's nodes to its index in our tree, or to -1.

namespace hitlab::gltf {

Result<Skin> read_skin(Data& data, const tinygltf::Skin& skin, std::span<const int> tree_nodes);

/// Leaves out channels that do not animate a node of the tree.
Result<Clip> read_clip(Data& data, const tinygltf::Animation& animation, std::span<const int> tree_nodes);

}  // namespace hitlab::gltf
