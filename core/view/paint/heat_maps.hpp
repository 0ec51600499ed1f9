#pragma once

#include "core/query/query.hpp"
#include "core/view/paint/sketch.hpp"

// Pictures over the whole view. Each casts a ray for every `cell` x `cell` pixels, on all cores, and has a legend.

namespace hitlab {

/// A heat map of the work that the raycast through each pixel does.
class CostMap {
public:
    CostMap(const World& world, const View& view, int cell);

    /// Returns the number of node visits plus shape tests for a cell.
    [[nodiscard]] int work_at(const glm::ivec2& cell) const {
        return work_[static_cast<std::size_t>(cell.y) * picture_->width + cell.x];
    }
    void draw(Sketch& sketch) const;

private:
    std::vector<int> work_;
    /// The work that gets the brightest colour.
    int top_ = 8;
    double mean_ = 0;
    std::shared_ptr<Image> picture_;
};

/// Tints the places where the colliders and the visible surfaces differ.
class GapMap {
public:
    struct Gap {
        /// Above 0, a collider is in front here, and this is its distance from the nearest visible surface. Below 0, a
        /// visible surface is in front, at minus its distance from the nearest collider.
        double size = 0;
        Vec3 point{0};
    };

    GapMap(const World& surfaces, const World& colliders, const View& view, int cell);

    [[nodiscard]] Gap gap_at(const Vec2& pixel) const;
    /// Also labels the widest gap of each kind, and the one under `pointer`.
    void draw(Sketch& sketch, const std::optional<Vec2>& pointer) const;

private:
    std::vector<Gap> gaps_;
    Vec2 cells_per_pixel_{1};
    /// Smaller gaps are rounding.
    double noise_ = 0;
    /// The sizes that get the strongest colour, where the model sticks out and where the collider does.
    std::array<double, 2> tops_{};
    Gap bulge_, uncovered_;
    std::shared_ptr<Image> picture_;
};

/// Returns the smallest number of the form 1, 2 or 5 times a power of ten that is at least `value`.
double round_up_nicely(double value);

}  // namespace hitlab
