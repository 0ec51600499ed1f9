#pragma once

#include "core/draw/draw_list.hpp"
#include "core/scene/stage.hpp"

namespace hitlab {

/// Draws objects that are only a few pixels wide, each as one lit patch that faces the eye, with the size, slant and
/// colour of its Speck. Even the coarsest mesh of a solid has six times the triangles. It reorders `ids`.
void draw_specks(DrawList& list, const Stage& stage, std::span<ObjectId> ids);

}  // namespace hitlab
