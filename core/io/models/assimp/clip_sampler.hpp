#pragma once

#include <functional>

#include "core/asset/tree.hpp"
#include "core/io/models/assimp/curve.hpp"

namespace hitlab::assimp {

/// The exact motion of one node in one clip, in the file's time. It has a transform or morph weights.
struct NodeMotion {
    int node = -1;
    /// The curves that the result depends on. It is smooth between their keys.
    std::vector<const Curve*> curves;
    std::function<Transform(double)> transform;
    std::function<std::vector<double>(double)> morph_weights;
};

/// Turns exact motions into linear channels, with a key wherever a straight line or an arc would stray from them.
class ClipSampler {
public:
    /// The tree must be in its final rest pose. All clips share one limit of keys, which grows with `file_bytes`.
    ClipSampler(const AssetTree& tree, std::size_t file_bytes);

    /// The clip's time 0 is the file's `start`. The motions are called from several threads.
    Result<Clip> sample(std::span<const NodeMotion> motions, double start, double end);

private:
    /// For each node, the model's size in the unit of that node's position.
    std::vector<double> sizes_;
    std::int64_t max_keys_, keys_left_;
};

}  // namespace hitlab::assimp
