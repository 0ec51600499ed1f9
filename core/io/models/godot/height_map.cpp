#include "core/base/limits.hpp"
#include "core/io/models/godot/description.hpp"

namespace hitlab::godot {
namespace {

bool is_hole(float height) {
    return !(std::abs(height) <= limits::coordinate);
}

/// Jolt compresses a square map, which moves a point by up to a five-hundredth of the rise around it. It keeps the
/// range of each block of 2 x 2 squares in 16 bits, and a point's place in the range of its block in 8. Its rows run
/// backwards.
std::vector<float> as_jolt_stores(std::span<const float> heights, std::size_t side) {
    constexpr float range_steps = 0xfffe, block_steps = 255;
    float low = std::numeric_limits<float>::max(), high = -low;
    for (const float height : heights) {
        if (!is_hole(height)) std::tie(low, high) = std::pair(std::min(low, height), std::max(high, height));
    }
    std::vector<float> stored(heights.begin(), heights.end());
    if (high <= low) return stored;
    const float scale = range_steps / (high - low);
    const auto index = [&](std::size_t x, std::size_t row) { return (side - 1 - row) * side + x; };
    for (std::size_t i = 0; i < heights.size(); ++i) {
        const std::size_t x = i % side, row = i / side;
        float& height = stored[index(x, row)];
        if (is_hole(height)) continue;
        float first = range_steps, last = 0;
        for (std::size_t corner = 0; corner < 9; ++corner) {
            const std::size_t near_x = x / 2 * 2 + corner % 3, near_row = row / 2 * 2 + corner / 3;
            if (near_x >= side || near_row >= side || is_hole(heights[index(near_x, near_row)])) continue;
            const float step = std::min(std::floor(scale * (heights[index(near_x, near_row)] - low)), range_steps - 1);
            std::tie(first, last) = std::pair(std::min(first, step), std::max(last, step + 1));
        }
        const float start = low - 0.5F / (scale * block_steps) + first / scale, size = (last - first) / scale;
        const float step = std::clamp(std::floor((height - start) * block_steps / size), 0.0F, block_steps - 1);
        height = start + (step + 0.5F) * size / block_steps;
    }
    return stored;
}

}  // namespace

Mesh height_map_mesh(std::vector<float> heights, std::uint32_t width, bool has_jolt) {
    assert(width > 0);
    const auto depth = static_cast<std::uint32_t>(heights.size() / width);
    constexpr std::uint32_t smallest_compressed = 4;
    if (has_jolt && width == depth && width >= smallest_compressed)
        heights = as_jolt_stores(std::span(heights).first(std::size_t{width} * depth), width);
    Mesh mesh;
    for (std::uint32_t z = 0; z < depth; ++z) {
        for (std::uint32_t x = 0; x < width; ++x) {
            const std::uint32_t here = z * width + x;
            mesh.vertices.emplace_back(x - (width - 1) / 2.0, heights[here], z - (depth - 1) / 2.0);
            if (x + 1 == width || z + 1 == depth) continue;
            for (const Triangle& t :
                 {Triangle{here, here + width, here + 1}, Triangle{here + 1, here + width, here + width + 1}}) {
                if (!is_hole(heights[t[0]]) && !is_hole(heights[t[1]]) && !is_hole(heights[t[2]]))
                    mesh.triangles.push_back(t);
            }
        }
    }
    return compacted(mesh);
}

}  // namespace hitlab::godot
