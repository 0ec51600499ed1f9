#pragma once

#include "core/asset/rig.hpp"
#include "core/scene/stage.hpp"
#include "core/view/draw/draw_list.hpp"
#include "core/view/paint/sketch.hpp"

namespace hitlab {

/// Returns the grid spacing for a view, which is a power of ten.
double grid_spacing(const View& view);

void draw_sky(DrawList& list);
/// Draws a grid across the axis `normal`, which fades with distance. Every tenth line is stronger, and the world's axes
/// have their colours.
void draw_grid(Sketch& sketch, int normal, double level);

/// Draws, on top of everything, the bones that have skin weights and those between them. Control bones are left out.
void draw_skeleton(Sketch& sketch, const Rig& rig, std::span<const Affine> places, const Affine& to_world);

/// Draws objects whose radius on screen is under `max_pixels`, each as one lit patch that faces the eye, with the size,
/// slant and colour of its Speck. Even the coarsest mesh of a solid has six times the triangles. It reorders `ids`.
void draw_specks(DrawList& list, const Stage& stage, std::span<ObjectId> ids, double max_pixels);

/// Returns the lines in which a plane cuts the visible meshes, or null if it cuts none.
RenderMeshPtr section_lines(const Stage& stage, const Plane& plane);

}  // namespace hitlab
