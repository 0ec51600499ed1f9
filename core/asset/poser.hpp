#pragma once

#include "core/asset/pose.hpp"

namespace hitlab {

/// Plays a tree's clips for a few of its nodes, fast enough for a crowd. It gives what TreePose::in_clip() and
/// world_transforms() would, to rounding. Each clip is laid out for that when it first plays. Any number of threads may
/// use it, and copies share their data.
class Poser {
public:
    /// An anchor is a transform that hangs from a node. With node -1, it stays with the model.
    Poser(std::shared_ptr<const AssetTree> tree, std::span<const Skin::Bone> anchors);

    [[nodiscard]] std::size_t size() const;
    /// Sets each of `places` to `root`, times its anchor's node's place in the model, times the anchor's own transform.
    void pose(const ClipTime& at, std::span<Affine> places, const Mat3& root = Mat3(1)) const;
    [[nodiscard]] std::vector<Affine> pose(const ClipTime& at) const;

private:
    struct Data;
    std::shared_ptr<const Data> data_;
};

}  // namespace hitlab
