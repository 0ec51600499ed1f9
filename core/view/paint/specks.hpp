#pragma once

#include "core/scene/stage.hpp"
#include "core/view/draw/draw_list.hpp"

namespace hitlab {

/// Draws objects that are only a few pixels wide, each as one lit patch that faces the eye, with the size, slant and
/// colour of its Speck. Even the coarsest mesh of a solid has six times the triangles. It reorders `ids`.
void draw_specks(DrawList& list, const Stage& stage, std::span<ObjectId> ids);

}  // namespace hitlab
