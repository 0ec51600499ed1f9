#include "core/geometry/half_spaces.hpp"

#include <array>

namespace hitlab {
namespace {

/// Seidel's algorithm: when the best point so far violates the next constraint, the new best lies on that plane, and
/// the search recurses there with the earlier constraints. `fixed` holds orthonormal directions in which it may not
/// move.
std::optional<Vec3> nearest_on_flat(std::span<const Plane> planes, const Vec3& wanted, double tolerance,
                                    std::array<Vec3, 3>& fixed, std::size_t fixed_count) {
    Vec3 best = wanted;
    for (std::size_t i = 0; i < planes.size(); ++i) {
        if (dot(planes[i].normal, best) >= planes[i].offset - tolerance) continue;
        Vec3 free = planes[i].normal;
        for (std::size_t k = 0; k < fixed_count; ++k) free -= fixed[k] * dot(fixed[k], free);
        const double freedom = length(free);
        if (fixed_count == fixed.size() || freedom < 1e-9) return std::nullopt;
        fixed[fixed_count] = free / freedom;
        const Vec3 on_plane =
            wanted + fixed[fixed_count] * ((planes[i].offset - dot(planes[i].normal, wanted)) / freedom);
        const std::optional<Vec3> found = nearest_on_flat(planes.first(i), on_plane, tolerance, fixed, fixed_count + 1);
        if (!found) return std::nullopt;
        best = *found;
    }
    return best;
}

}  // namespace

std::optional<Vec3> nearest_within(std::span<const Plane> planes, const Vec3& wanted, double tolerance) {
    std::array<Vec3, 3> fixed{};
    return nearest_on_flat(planes, wanted, tolerance, fixed, 0);
}

}  // namespace hitlab
