#pragma once

#include "core/asset/tree.hpp"

// A pose is a value beside a tree, which never changes. Every tree here must have passed check().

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

    /// As the file shows it when nothing plays.
    static TreePose at_rest(const AssetTree& tree);
    /// Before a channel's first key and after its last, that key holds.
    static TreePose in_clip(const AssetTree& tree, const Clip& clip, double seconds);
    /// With a value for each of the tree's joints, which is held within its range.
    static TreePose at_joints(const AssetTree& tree, std::span<const double> values);
};

/// Gives the property of a transform that `channel` moves its value at a time. It must not be one of morph weights.
void apply_channel(const Channel& channel, double seconds, Transform& transform);

/// For each node, the way from its coordinates into ours, with the tree's conversions.
std::vector<Affine> world_transforms(const AssetTree& tree, const TreePose& pose);

/// Round every mesh at its node's place of rest, without morphs and skins.
Aabb rough_bounds(const AssetTree& tree);

/// Whether a node shows its mesh as it is stored, and so shares it with every other node that does.
bool is_rigid(const AssetTree& tree, const TreePose& pose, int node);

/// A node's mesh after morphing and skinning, in our coordinates. `world` is from world_transforms().
Model posed_mesh(const AssetTree& tree, const TreePose& pose, std::span<const Affine> world, int node);

}  // namespace hitlab
