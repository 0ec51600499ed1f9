#include "core/query/batch.hpp"

#include <bit>
#include <numeric>

#include "core/base/parallel.hpp"

namespace hitlab {
namespace {

constexpr std::size_t rays_a_task = 2048;
/// Fewer rays than this do not repay the setup of a packet, or sorting.
constexpr std::size_t min_packet_rays = 16, min_sorted_rays = 4096;
constexpr std::size_t tile_side = 8, longest_row = 16'384;

/// Looks at a few neighbours, so that scattered rays lose no time.
bool seem_coherent(std::span<const Ray> rays) {
    for (std::size_t i = 1; rays.size() >= min_packet_rays && i < rays.size(); i += rays.size() / 8) {
        if (rays[i].origin == rays[i - 1].origin || rays[i].direction == rays[i - 1].direction) return true;
    }
    return false;
}

/// Returns a squared distance between two rays that share an origin or a direction.
double rays_apart(const Ray& a, const Ray& b) {
    return length_squared(a.origin - b.origin) +
           length_squared(normalize_or(a.direction, Vec3(0)) - normalize_or(b.direction, Vec3(0)));
}

/// Returns whether a ray mostly lies much nearer to the next than to any other.
bool seem_in_order(std::span<const Ray> rays) {
    constexpr std::size_t samples = 15;
    std::size_t near = 0;
    for (std::size_t i = 0; i < samples; ++i) {
        const std::size_t own = i * (rays.size() - 1) / samples, other = (own + rays.size() * 3 / 7) % rays.size();
        near +=
            static_cast<std::size_t>(!(9 * rays_apart(rays[own], rays[own + 1]) > rays_apart(rays[own], rays[other])));
    }
    return 2 * near > samples;
}

/// A row ends where the rays come back closest to the first one. Returns the number of rays if they never do.
std::size_t row_length(std::span<const Ray> rays) {
    const auto apart = [&](std::size_t i) { return rays_apart(rays[i], rays[0]); };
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

/// Returns false, having done nothing, if the rays had better go one by one.
bool cast_coherent(const World& world, std::span<const Ray> rays, const BatchResults& results,
                   const QueryOptions& options) {
    if (!seem_coherent(rays)) return false;
    const bool is_in_order = seem_in_order(rays);
    if (!is_in_order && (rays.size() < min_sorted_rays || rays.size() > std::numeric_limits<std::uint32_t>::max()))
        return false;
    const RayTiles tiles = is_in_order ? RayTiles(rays) : RayTiles::sorted(rays);
    if (!suit_packets(world, tiles)) return false;
    parallel_for(tiles.size(), rays_a_task / RayTiles::rays_in_one, [&](std::size_t begin, std::size_t end) {
        cast_apart(world, rays, cast_packets(world, tiles, begin, end, results, options), results, options);
    });
    return true;
}

/// Returns each ray's point in a picture: where it starts if they are parallel, and else its direction, by the
/// octahedral map.
std::vector<glm::vec2> picture_points(std::span<const Ray> rays) {
    const bool is_parallel = rays[0].origin != rays[1].origin;
    const Mat3 axes = basis_around(normalize_or(rays[0].direction, upward));
    std::vector<glm::vec2> points(rays.size());
    std::ranges::transform(rays, points.begin(), [&](const Ray& ray) {
        const Vec3 own = (is_parallel ? ray.origin - rays[0].origin : ray.direction) * axes;
        const Vec2 flat = Vec2(own) / (is_parallel ? 1 : std::abs(own.x) + std::abs(own.y) + std::abs(own.z));
        const Vec2 folded(std::copysign(1 - std::abs(flat.y), flat.x), std::copysign(1 - std::abs(flat.x), flat.y));
        const glm::vec2 point = is_parallel || own.z >= 0 ? flat : folded;
        return std::abs(point.x) + std::abs(point.y) < 1e30F ? point : glm::vec2(0);
    });
    return points;
}

}  // namespace

RayTiles::RayTiles(std::span<const Ray> rays) : RayTiles(rays, row_length(rays)) {}

RayTiles::RayTiles(std::span<const Ray> rays, std::size_t row)
    : rays_(rays),
      row_(row),
      height_(std::bit_floor(std::min(tile_side, rays.size() / row_))),
      across_((row_ * height_ - 1) / rays_in_one + 1) {}

/// A counting sort by the cells of a grid. It runs up and down strips that are as wide as a tile, so it never jumps.
RayTiles RayTiles::sorted(std::span<const Ray> rays) {
    const std::vector<glm::vec2> points = picture_points(rays);
    glm::vec2 low = points[0], high = low;
    for (const glm::vec2& point : points) {
        low = min(low, point);
        high = max(high, point);
    }
    const auto strips = static_cast<std::uint32_t>(std::sqrt(static_cast<double>(rays.size()) / rays_in_one)) + 1;
    const std::uint32_t steps = 4 * strips;
    const glm::vec2 scale = glm::vec2(strips, steps) * 0.999F / (high - low + 1e-30F);
    const auto cell_of = [&](const glm::vec2& point) {
        const glm::uvec2 cell((point - low) * scale);
        return cell.x * steps + (cell.x % 2 == 0 ? cell.y : steps - 1 - cell.y);
    };
    std::vector<std::uint32_t> starts(std::size_t{strips} * steps + 1);
    for (const glm::vec2& point : points) ++starts[cell_of(point) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    RayTiles tiles(rays, rays.size());
    tiles.order_.resize(rays.size());
    for (std::uint32_t i = 0; i < rays.size(); ++i) tiles.order_[starts[cell_of(points[i])]++] = i;
    return tiles;
}

std::size_t RayTiles::list(std::size_t tile, std::array<std::size_t, rays_in_one>& indices) const {
    const std::size_t width = rays_in_one / height_, left = tile % across_ * width;
    std::size_t count = 0;
    for (std::size_t y = 0, row = tile / across_ * height_ * row_; y < height_; ++y, row += row_) {
        for (std::size_t i = row + left, end = std::min({i + width, row + row_, rays_.size()}); i < end; ++i)
            indices[count++] = i;
    }
    for (std::size_t i = 0; i < count && !order_.empty(); ++i) indices[i] = order_[indices[i]];
    return count;
}

void cast_batch(const World& world, std::span<const Ray> rays, double radius, std::span<std::optional<Hit>> hits,
                const QueryOptions& options) {
    assert(hits.size() == rays.size());
    if (radius == 0 && cast_coherent(world, rays, {.nearest = hits}, options)) return;
    parallel_for(rays.size(), radius > 0 ? 256 : rays_a_task, [&](std::size_t begin, std::size_t end) {
        const std::size_t count = end - begin;
        if (radius == 0) return cast_scattered(world, rays.subspan(begin, count), hits.subspan(begin, count), options);
        for (std::size_t i = begin; i < end; ++i) hits[i] = sphere_cast(world, rays[i], radius, options);
    });
}

void any_hit_batch(const World& world, std::span<const Ray> rays, std::span<std::uint8_t> blocked,
                   const QueryOptions& options) {
    assert(blocked.size() == rays.size());
    if (cast_coherent(world, rays, {.blocked = blocked}, options)) return;
    parallel_for(rays.size(), rays_a_task, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) blocked[i] = any_hit(world, rays[i], 0, options).has_value();
    });
}

}  // namespace hitlab
