#pragma once

#include "core/scene/stage.hpp"
#include "core/view/draw/render_mesh.hpp"

// The render meshes of a scene's models. Each is built on first use, once, from any thread, and freed with its asset.

namespace hitlab {

/// Returns the detail levels of an asset at rest.
const DetailLevels& detail_levels(const Asset& asset);

/// Returns the detail levels of an asset for GPU skinning. It must have a rig, whose anchors are the bones. Given a
/// `figure` of this asset, they have the morph targets of its pose applied.
const DetailLevels& skinned_levels(const Asset& asset, const Figure* figure = nullptr);

/// Returns the detail levels that an object is drawn with. It must have a model.
inline const DetailLevels& detail_levels(const Stage::Placement& placed) {
    assert(placed.model);
    return placed.figure ? skinned_levels(*placed.model, placed.figure) : detail_levels(*placed.model);
}

/// Builds what the window needs of an asset, so that a frame does not have to wait for it.
void prepare_for_display(const Asset& asset);
/// Prepares all models of a scene, in parallel.
void prepare_for_display(const Scene& scene);

/// Splits a skinned mesh in two: the triangles between the vertices that `triangles` use, and the rest.
std::pair<RenderMeshPtr, RenderMeshPtr> divided_mesh(const RenderMesh& mesh, std::span<const Triangle> triangles);

/// Returns the transform that linear blend skinning gives a vertex, as the vertex shader computes it.
Affine blended_bones(const SkinVertex& vertex, std::span<const Affine> bones);

}  // namespace hitlab
