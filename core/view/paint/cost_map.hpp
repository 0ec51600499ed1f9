#pragma once

#include "core/query/query.hpp"
#include "core/view/paint/sketch.hpp"

namespace hitlab {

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
