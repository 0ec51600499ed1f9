#include "core/mesh/axes.hpp"

#include "core/base/math.hpp"

namespace hitlab {
namespace {

/// The cosine of half a degree.
constexpr double same_facing = 0.99996;
/// Other axes must align with this much more of the surface to replace the coordinate axes.
constexpr double clear_gain = 0.15;
constexpr double blocky_share = 0.6;

double share_along(std::span<const SurfaceSample> surface, const Mat3& axes) {
    const auto is_along = [&](const SurfaceSample& at) { return max_magnitude(at.normal * axes) > same_facing; };
    return static_cast<double>(std::ranges::count_if(surface, is_along)) / static_cast<double>(surface.size());
}

/// Returns the most common normals, ignoring their sign.
std::vector<Vec3> common_normals(std::span<const SurfaceSample> surface, std::size_t count) {
    std::vector<std::pair<Vec3, int>> tallies;
    for (const SurfaceSample& at : surface) {
        const auto same = std::ranges::find_if(
            tallies, [&](const auto& tally) { return std::abs(dot(tally.first, at.normal)) > same_facing; });
        if (same == tallies.end()) {
            tallies.emplace_back(at.normal, 1);
        } else {
            ++same->second;
        }
    }
    std::ranges::stable_sort(tallies, std::greater(), &std::pair<Vec3, int>::second);
    std::vector<Vec3> normals;
    for (std::size_t i = 0; i < std::min(count, tallies.size()); ++i) normals.push_back(tallies[i].first);
    return normals;
}

}  // namespace

Mat3 dominant_axes(std::span<const SurfaceSample> surface) {
    Mat3 best(1);
    if (surface.empty()) return best;
    double best_share = share_along(surface, best) + clear_gain;
    const std::vector<Vec3> normals = common_normals(surface, 8);
    std::vector<Vec3> seconds{upward, {1, 0, 0}};
    seconds.insert(seconds.end(), normals.begin(), normals.end());
    for (const Vec3& first : normals) {
        for (const Vec3& second : seconds) {
            if (std::abs(dot(first, second)) > 0.8) continue;
            const Vec3 third = normalize(cross(first, second));
            const Mat3 axes(first, cross(third, first), third);
            const double share = share_along(surface, axes);
            if (share <= best_share || is_crooked(axes)) continue;
            best = axes;
            best_share = share;
        }
    }
    return nearest_upright(best);
}

bool is_blocky(const Mesh& mesh) {
    const std::vector<SurfaceSample> samples = sample_surface(mesh, 600);
    return !samples.empty() && share_along(samples, dominant_axes(samples)) >= blocky_share;
}

Mat3 nearest_upright(const Mat3& axes) {
    const int y = largest_axis(absolute(upward * axes));
    const bool is_next_x = std::abs(axes[(y + 1) % 3].x) >= std::abs(axes[(y + 2) % 3].x);
    const Vec3& x = axes[(y + (is_next_x ? 1 : 2)) % 3];
    const Vec3 right = x * std::copysign(1.0, x.x);
    const Vec3 up = axes[y] * std::copysign(1.0, axes[y].y);
    return {right, up, cross(right, up)};
}

double turn_from_upright(const Mat3& axes) {
    const Quat turn = quat_cast(nearest_upright(axes));
    return 2 * std::asin(std::min(1.0, length(Vec3(turn.x, turn.y, turn.z))));
}

}  // namespace hitlab
