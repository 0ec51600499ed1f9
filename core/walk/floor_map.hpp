#pragma once

#include <unordered_map>

#include "core/walk/walker.hpp"

namespace hitlab {

inline std::uint64_t key_of(const glm::ivec2& cell) {
    return std::uint64_t{static_cast<std::uint32_t>(cell.x)} << 32 | static_cast<std::uint32_t>(cell.y);
}

/// All that lies above, below or within a margin of some boxes.
class Columns {
public:
    Columns(std::span<const Aabb> boxes, double margin);

    [[nodiscard]] bool touch(const Aabb& box) const {
        return all_.overlaps(box) && std::ranges::any_of(boxes_, [&](const Aabb& each) { return each.overlaps(box); });
    }
    [[nodiscard]] bool touch(const Vec3& point) const { return touch({point, point}); }

private:
    std::vector<Aabb> boxes_;
    Aabb all_;
};

/// Returns the walkable ground on the vertical line through a point that has room for the player above it, from the top
/// down. It asks only rays and balls, so the player may not quite fit.
std::vector<double> floors_under(const CharacterController& controller, const Vec3& point);

/// The heights of floors_under() the cells of a grid, for those squares of cells that have been added.
class FloorMap {
public:
    static constexpr int side = 16;
    struct Square {
        Aabb bounds;
        /// The heights of cell i are those from `first[i]` to `first[i + 1]`.
        std::array<std::uint32_t, std::size_t{side} * side + 1> first{};
        std::vector<double> heights;
    };

    FloorMap(const Vec3& origin, double cell_size) : origin_(origin), cell_size_(cell_size) {}

    /// Adds the squares within `range` cells of any of the cells, on all cores.
    void add_around(const CharacterController& controller, std::span<const glm::ivec2> cells, int range);
    [[nodiscard]] std::shared_ptr<const FloorMap> without(const Columns& columns) const;

    [[nodiscard]] std::span<const double> heights_in(const glm::ivec2& cell) const;
    [[nodiscard]] Vec3 point_in(const glm::ivec2& cell, double height) const {
        return {origin_.x + cell.x * cell_size_, height, origin_.z + cell.y * cell_size_};
    }
    /// Returns the first cell of each square, in order.
    [[nodiscard]] std::vector<glm::ivec2> corners() const;

private:
    Vec3 origin_;
    double cell_size_;
    std::unordered_map<std::uint64_t, std::shared_ptr<const Square>> squares_;
};

}  // namespace hitlab
