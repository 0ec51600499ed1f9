#include "core/query/batch.hpp"

#include <bit>

#include "core/base/parallel.hpp"

namespace hitlab {
namespace {

constexpr std::size_t rays_a_task = 2048;
/// Fewer rays than this do not repay the setup of a packet.
constexpr std::size_t min_packet_rays = 16;
constexpr std::size_t tile_side = 8, longest_row = 16'384;

/// Looks at a few neighbours, so that scattered rays lose no time.
bool seem_coherent(std::span<const Ray> rays) {
    for (std::size_t i = 1; rays.size() >= min_packet_rays && i < rays.size(); i += rays.size() / 8) {
        if (rays[i].origin == rays[i - 1].origin || rays[i].direction == rays[i - 1].direction) return true;
    }
    return false;
}

/// A row ends where the rays come back closest to the first one. Returns the number of rays if they never do.
std::size_t row_length(std::span<const Ray> rays) {
    const auto apart = [&, heading = normalize_or(rays[0].direction, Vec3(0))](std::size_t i) {
        return length_squared(rays[i].origin - rays[0].origin) +
               length_squared(normalize_or(rays[i].direction, Vec3(0)) - heading);
    };
    double farthest = 0, farthest_in_a_run = 0, here = 0;
    for (std::size_t i = 0; i < longest_row && 2 * i <= rays.size(); ++i) {
        const double next = apart(i + 1);
        if (i >= tile_side && here <= next && 4 * here < farthest) {
            const std::size_t below = std::min(tile_side, rays.size() / i) - 1;
            return apart(below * i + tile_side - 1) < farthest_in_a_run ? i : rays.size();
        }
        here = next;
        farthest = std::max(farthest, here);
        if (i < RayTiles::rays_in_one) farthest_in_a_run = farthest;
    }
    return rays.size();
}

void cast_apart(const World& world, std::span<const Ray> rays, std::span<const std::size_t> indices,
                const BatchResults& results, const QueryOptions& options) {
    if (results.nearest.empty()) {
        for (const std::size_t i : indices) results.blocked[i] = any_hit(world, rays[i], 0, options).has_value();
        return;
    }
    std::vector<Ray> some(std::min(indices.size(), rays_a_task));
    std::vector<std::optional<Hit>> hits(some.size());
    for (std::size_t first = 0; first < indices.size(); first += some.size()) {
        const std::size_t count = std::min(some.size(), indices.size() - first);
        for (std::size_t i = 0; i < count; ++i) some[i] = rays[indices[first + i]];
        cast_scattered(world, std::span(some).first(count), hits, options);
        for (std::size_t i = 0; i < count; ++i) results.nearest[indices[first + i]] = hits[i];
    }
}

void cast_coherent(const World& world, std::span<const Ray> rays, const BatchResults& results,
                   const QueryOptions& options) {
    const RayTiles tiles(rays);
    parallel_for(tiles.size(), rays_a_task / RayTiles::rays_in_one, [&](std::size_t begin, std::size_t end) {
        cast_apart(world, rays, cast_packets(world, tiles, begin, end, results, options), results, options);
    });
}

}  // namespace

RayTiles::RayTiles(std::span<const Ray> rays)
    : rays_(rays),
      row_(row_length(rays)),
      height_(std::bit_floor(std::min(tile_side, rays.size() / row_))),
      across_((row_ * height_ - 1) / rays_in_one + 1) {}

std::size_t RayTiles::list(std::size_t tile, std::array<std::size_t, rays_in_one>& indices) const {
    const std::size_t width = rays_in_one / height_, left = tile % across_ * width;
    std::size_t count = 0;
    for (std::size_t y = 0, row = tile / across_ * height_ * row_; y < height_; ++y, row += row_) {
        for (std::size_t i = row + left, end = std::min({i + width, row + row_, rays_.size()}); i < end; ++i)
            indices[count++] = i;
    }
    return count;
}

void cast_batch(const World& world, std::span<const Ray> rays, double radius, std::span<std::optional<Hit>> hits,
                const QueryOptions& options) {
    assert(hits.size() == rays.size());
    if (radius == 0 && seem_coherent(rays)) return cast_coherent(world, rays, {.nearest = hits}, options);
    parallel_for(rays.size(), radius > 0 ? 256 : rays_a_task, [&](std::size_t begin, std::size_t end) {
        const std::size_t count = end - begin;
        if (radius == 0) return cast_scattered(world, rays.subspan(begin, count), hits.subspan(begin, count), options);
        for (std::size_t i = begin; i < end; ++i) hits[i] = sphere_cast(world, rays[i], radius, options);
    });
}

void any_hit_batch(const World& world, std::span<const Ray> rays, std::span<std::uint8_t> blocked,
                   const QueryOptions& options) {
    assert(blocked.size() == rays.size());
    if (seem_coherent(rays)) return cast_coherent(world, rays, {.blocked = blocked}, options);
    parallel_for(rays.size(), rays_a_task, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) blocked[i] = any_hit(world, rays[i], 0, options).has_value();
    });
}

}  // namespace hitlab
