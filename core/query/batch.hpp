#pragma once

#include "core/query/query.hpp"

// The two ways in which a batch casts rays. Each works on one thread, and gives the results of single rays.

namespace hitlab {

/// Where a batch puts its results. Exactly one of the two is as long as its rays, and the other is empty.
struct BatchResults {
    std::span<std::optional<Hit>> nearest;
    std::span<std::uint8_t> blocked;
};

/// Finds the nearest hits of rays that have nothing in common.
void cast_scattered(const World& world, std::span<const Ray> rays, std::span<std::optional<Hit>> hits,
                    const QueryOptions& options);

/// Cuts rays into tiles of neighbours.
class RayTiles {
public:
    static constexpr std::size_t rays_in_one = 64;

    /// Of rays that come row by row, as a camera's do, a tile is a rectangle. Otherwise it is a run of consecutive
    /// rays.
    explicit RayTiles(std::span<const Ray> rays);
    /// Sorts rays that share an origin or a direction, and come in any order.
    static RayTiles sorted(std::span<const Ray> rays);

    [[nodiscard]] std::span<const Ray> rays() const { return rays_; }
    [[nodiscard]] std::size_t size() const { return across_ * ((rays_.size() - 1) / (row_ * height_) + 1); }
    /// Lists the indices of a tile's rays. Returns how many there are, which at an edge may be none.
    std::size_t list(std::size_t tile, std::array<std::size_t, rays_in_one>& indices) const;

private:
    RayTiles(std::span<const Ray> rays, std::size_t row);

    std::span<const Ray> rays_;
    /// Empty unless the rays have been sorted.
    std::vector<std::uint32_t> order_;
    std::size_t row_, height_, across_;
};

/// Returns whether cast_packets() would take a good part of the tiles, by a few samples.
bool suit_packets(const World& world, const RayTiles& tiles);

/// Casts the tiles from `begin` to `end` as packets. Returns the indices of the rays that it has left out, because
/// those of their tile share neither an origin nor a direction, or lie too far apart.
std::vector<std::size_t> cast_packets(const World& world, const RayTiles& tiles, std::size_t begin, std::size_t end,
                                      const BatchResults& results, const QueryOptions& options);

}  // namespace hitlab
