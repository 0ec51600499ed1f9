#pragma once

#include "core/asset/rig.hpp"
#include "core/view/draw/render_mesh.hpp"

namespace hitlab {

/// The levels of a rig's baked model, for the GPU to skin. Their bones are the rig's anchors.
DetailLevels skinned_levels(const DetailLevels& at_rest, const Rig& rig);

/// Those levels with other unskinned positions, as a clip with morphs has in every frame.
DetailLevels morphed_levels(const DetailLevels& skinned, std::span<const Vec3> unskinned);

/// A skinned mesh in two: the triangles between the vertices that `triangles` use, and the rest.
std::pair<RenderMeshPtr, RenderMeshPtr> divided_mesh(const RenderMesh& mesh, std::span<const Triangle> triangles);

/// What the GPU does to a vertex.
Affine blended_bones(const SkinVertex& vertex, std::span<const Affine> bones);

}  // namespace hitlab
