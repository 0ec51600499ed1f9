#pragma once

#include "core/asset/tree.hpp"

// Finds the animated figures in a file: skinned, made of rigid nodes, or both.

namespace hitlab {

/// Returns the nodes that a skin uses, and those that a clip moves with a mesh at or below them. They are sorted.
std::vector<int> animated_bones(const AssetTree& tree);

/// The nodes of one figure.
struct FigureNodes {
    int root = -1;
    /// All below the root, and then its skinned meshes that are elsewhere in the file.
    std::vector<int> members;
};

/// Returns each skeleton with a skin, and each group of at least three moving rigid nodes. A door is no figure.
std::vector<FigureNodes> figures_in(const AssetTree& tree);

/// Whether a file is one figure and nothing else.
bool is_character(const AssetTree& tree);

/// Returns a figure as a tree of its own, with the clips that move it. `into` transforms from the file's world space.
AssetTree figure_tree(const AssetTree& tree, const FigureNodes& figure, const Affine& into);

}  // namespace hitlab
