#pragma once

#include "core/asset/tree.hpp"

// A pose is stored apart from its tree, which is immutable. Every tree here must have passed check().

namespace hitlab {

/// A moment of one of a tree's clips, or its rest pose.
struct ClipTime {
    int clip = -1;  ///< -1 at rest.
    double seconds = 0;

    bool operator==(const ClipTime&) const = default;
};

/// The state of each node of one tree.
struct TreePose {
    std::vector<NodePlace> places;
    std::vector<std::vector<double>> morph_weights;

    /// Returns the pose in which no clip plays.
    static TreePose at_rest(const AssetTree& tree);
    /// Before a channel's first key and after its last, that key holds.
    static TreePose in_clip(const AssetTree& tree, const Clip& clip, double seconds);
    /// Takes a value for each of the tree's joints, and clamps it to the joint's range.
    static TreePose at_joints(const AssetTree& tree, std::span<const double> values);
};

/// Samples `channel` into the property of `transform` that it animates. It must not animate morph weights.
void apply_channel(const Channel& channel, double seconds, Transform& transform);

/// Returns each node's local-to-world transform, including the tree's conversions.
std::vector<Affine> world_transforms(const AssetTree& tree, const TreePose& pose);

/// Returns the bounds of all meshes in the rest pose, ignoring morphs and skins.
Aabb rough_bounds(const AssetTree& tree);

/// Whether a node shows its mesh without skinning or morphing, and so can share it with other nodes.
bool is_rigid(const AssetTree& tree, const TreePose& pose, int node);

/// Returns a node's mesh after morphing and skinning, in world space. `world` comes from world_transforms().
Model posed_mesh(const AssetTree& tree, const TreePose& pose, std::span<const Affine> world, int node);

}  // namespace hitlab
