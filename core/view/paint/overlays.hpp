#pragma once

#include "core/asset/rig.hpp"
#include "core/query/query.hpp"
#include "core/scene/stage.hpp"
#include "core/view/draw/draw_list.hpp"
#include "core/view/paint/sketch.hpp"

namespace hitlab {

/// Returns the grid spacing for a view, which is a power of ten.
double grid_spacing(const View& view);

void draw_sky(DrawList& list);
/// Draws a horizontal grid that fades with distance. Every tenth line is stronger, and the X and Z axes have their
/// colours.
void draw_grid(Sketch& sketch, double height);
/// Draws the world's axes in the lower left corner.
void draw_axis_widget(Sketch& sketch);

/// Draws, on top of everything, the bones that have skin weights and those between them. Control bones are left out.
void draw_skeleton(Sketch& sketch, const Rig& rig, const ClipTime& at, const Affine& to_world);

/// Draws objects that are only a few pixels wide, each as one lit patch that faces the eye, with the size, slant and
/// colour of its Speck. Even the coarsest mesh of a solid has six times the triangles. It reorders `ids`.
void draw_specks(DrawList& list, const Stage& stage, std::span<ObjectId> ids);

/// A heat map of the work that the raycast through each pixel does.
class CostMap {
public:
    /// Casts a ray for every `cell` x `cell` pixels, on all cores.
    CostMap(const World& world, const View& view, int cell);

    /// Returns the number of node visits plus shape tests for a cell.
    [[nodiscard]] int work_at(const glm::ivec2& cell) const {
        return work_[static_cast<std::size_t>(cell.y) * picture_->width + cell.x];
    }

    /// Draws the map over the whole view, with a legend.
    void draw(Sketch& sketch) const;

private:
    std::vector<int> work_;
    /// The work that gets the brightest colour.
    int top_ = 8;
    double mean_ = 0;
    std::shared_ptr<Image> picture_;
};

}  // namespace hitlab
