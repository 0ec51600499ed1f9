#pragma once

#include "core/io/models/assimp/fbx_graph.hpp"

namespace hitlab::assimp {

/// A slider that blends a mesh's shapes in.
struct ShapeChannel {
    /// One of its shapes, which has its full weight at `percent`.
    struct Stage {
        double percent = 0;
        int morph = -1;
    };

    /// The object and its property that hold the slider's percentage.
    int object = -1;
    std::string_view property;
    double rest_percent = 0;
    /// Sorted, and with a stage for the mesh itself at 0.
    std::vector<Stage> stages{{}};

    /// The channel blends from each stage to the next, and carries on beyond the outer ones.
    void set_weights(double percent, std::span<double> weights) const;
};

/// Returns the channels of a Model, and gives its mesh their morph targets unless it has them from another instance.
/// Assimp drops a shape that has no normals, and those of FBX 7.1. `mesh` must be the one that it made of the Model.
Result<std::vector<ShapeChannel>> read_blend_shapes(const FbxGraph& graph, int model, AssetMesh& mesh);

}  // namespace hitlab::assimp
