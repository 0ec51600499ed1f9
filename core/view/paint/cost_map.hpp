#pragma once

#include "core/query/query.hpp"
#include "core/view/paint/sketch.hpp"

namespace hitlab {

/// A picture of how much work the ray through each pixel does.
class CostMap {
public:
    /// Casts a ray for every `cell` x `cell` pixels, on all cores.
    CostMap(const World& world, const View& view, int cell);

    /// Node visits plus shape tests.
    [[nodiscard]] int work_at(const glm::ivec2& cell) const {
        return work_[static_cast<std::size_t>(cell.y) * picture_->width + cell.x];
    }

    /// Over the whole view, with a legend.
    void draw(Sketch& sketch) const;

private:
    std::vector<int> work_;
    /// The work that gets the brightest colour.
    int top_ = 8;
    double mean_ = 0;
    std::shared_ptr<Image> picture_;
};

}  // namespace hitlab
