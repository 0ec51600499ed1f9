#pragma once

#include "core/asset/pose.hpp"

namespace hitlab {

/// Plays a tree's clips for a few of its nodes, fast enough for a crowd. The results equal those of TreePose::in_clip()
/// and world_transforms(), up to rounding. Each clip gets its ClipTable when it first plays. A Poser is thread-safe,
/// and copies share their data.
class Poser {
public:
    /// An anchor is a transform that is attached to a node. With node -1, it is attached to the model.
    Poser(std::shared_ptr<const AssetTree> tree, std::span<const Skin::Bone> anchors);

    [[nodiscard]] std::size_t size() const;
    /// Sets each of `places` to `root` * the model-space transform of the anchor's node * the anchor's own transform.
    void pose(const ClipTime& at, std::span<Affine> places, const Mat3& root = Mat3(1)) const;
    [[nodiscard]] std::vector<Affine> pose(const ClipTime& at) const;

private:
    struct Data;
    std::shared_ptr<const Data> data_;
};

}  // namespace hitlab
