#pragma once

#include "core/fit/common/distance.hpp"

namespace hitlab::contact {

/// Returns the highest surface over a point, from either side.
std::optional<Hit> seen_from_above(const DistanceTarget& target, const Vec3& point);

/// The cosine of 5 degrees. A surface is level if its normal is at least this upright.
inline constexpr double level_normal = 0.9962;

/// A model as seen from above: one ray in each cell of a grid over its bounds.
struct Overhead {
    explicit Overhead(const DistanceTarget& model);

    struct Sample {
        /// The height is minus infinity where the ray misses.
        Vec3 point{0};
        Vec3 normal{0};

        [[nodiscard]] bool is_hit() const { return point.y > -infinity; }
    };

    static constexpr std::array<glm::ivec2, 4> steps{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

    /// Returns the sample that is some cells away, or nothing beyond the grid.
    [[nodiscard]] std::optional<std::size_t> beside(std::size_t sample, const glm::ivec2& step) const;
    /// Returns the share of the model's outline that so many samples fill.
    [[nodiscard]] double share_of(std::size_t count) const {
        return static_cast<double>(count) / static_cast<double>(std::max<std::size_t>(hits, 1));
    }
    [[nodiscard]] double area_of(std::size_t count) const { return static_cast<double>(count) * cell.x * cell.y; }

    glm::ivec2 cells;
    Vec2 cell;
    std::vector<Sample> samples;
    std::size_t hits = 0;
};

/// The share of some points at which a collider has their height, seen from above.
struct HeightMatch {
    double share = 1;
    /// The most central point at which it does not.
    Vec3 miss{0};
    /// How far above that point the collider is. It is minus infinity if the collider is missing there.
    double error = 0;
};

/// `points` must not be empty.
HeightMatch match_heights(std::span<const Vec3> points, const DistanceTarget& collider, double tolerance);

}  // namespace hitlab::contact
