#include "core/mesh/triangulate.hpp"

namespace hitlab {
namespace {

/// Ear clipping, on a counter-clockwise outline.
class EarClipper {
public:
    explicit EarClipper(std::vector<Vec2> outline)
        : points_(std::move(outline)), next_(points_.size()), previous_(points_.size()) {
        const auto count = static_cast<std::uint32_t>(points_.size());
        for (std::uint32_t i = 0; i < count; ++i) {
            next_[i] = (i + 1) % count;
            previous_[next_[i]] = i;
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            if (turn(i) <= 0) dents_.push_back(i);
        }
    }

    void clip(std::vector<Triangle>& triangles) {
        std::uint32_t corner = 1;
        std::size_t refused = 0;
        for (std::size_t left = points_.size(); left >= 3;) {
            // After a lap without an ear, a corner without area may go. After two the outline crosses itself, and
            // any corner will do.
            const bool clipped =
                left == 3 || is_ear(corner) || (refused > left && turn(corner) == 0) || refused > 2 * left;
            if (clipped) {
                triangles.push_back({previous_[corner], corner, next_[corner]});
                next_[previous_[corner]] = next_[corner];
                previous_[next_[corner]] = previous_[corner];
                std::erase_if(dents_, [&](std::uint32_t dent) { return dent == corner || turn(dent) > 0; });
                --left;
            }
            if (refused <= 2 * left + 2) refused = clipped ? 0 : refused + 1;
            corner = next_[corner];
        }
    }

private:
    [[nodiscard]] double turn(std::uint32_t corner) const {
        return cross(points_[corner] - points_[previous_[corner]], points_[next_[corner]] - points_[corner]);
    }

    /// Only a corner that does not turn left can be the first thing to poke into an ear.
    [[nodiscard]] bool is_ear(std::uint32_t corner) const {
        if (turn(corner) <= 0) return false;
        const Vec2 a = points_[previous_[corner]];
        const Vec2 b = points_[corner];
        const Vec2 c = points_[next_[corner]];
        // A dent that lies on the cut blocks it, whichever way its coordinates were rounded.
        const double on_cut = -1e-9 * dot(a - c, a - c);
        return std::ranges::none_of(dents_, [&](std::uint32_t dent) {
            const Vec2 p = points_[dent];
            if (p == a || p == b || p == c) return false;
            return cross(b - a, p - a) >= 0 && cross(c - b, p - b) >= 0 && cross(a - c, p - c) >= on_cut;
        });
    }

    std::vector<Vec2> points_;
    std::vector<std::uint32_t> next_, previous_, dents_;
};

}  // namespace

void triangulate(std::span<const Vec3> polygon, std::vector<Triangle>& triangles) {
    const auto count = static_cast<std::uint32_t>(polygon.size());
    Vec3 normal(0);
    for (std::uint32_t i = 2; i < count; ++i) normal += area_normal({polygon[0], polygon[i - 1], polygon[i]});

    // Most polygons are a fan from their first corner, which is also how other programs cut them.
    bool is_fan = true;
    for (std::uint32_t i = 2; i < count && is_fan; ++i)
        is_fan = dot(area_normal({polygon[0], polygon[i - 1], polygon[i]}), normal) > 0;
    if (is_fan || normal == Vec3(0)) {
        for (std::uint32_t i = 2; i < count; ++i) triangles.push_back({0, i - 1, i});
        return;
    }
    const int z = largest_axis(absolute(normal));
    std::vector<Vec2> outline;
    outline.reserve(count);
    for (const Vec3& corner : polygon) {
        const Vec3 p = corner - polygon[0];
        outline.emplace_back(p[(z + 1) % 3], p[(z + 2) % 3] * std::copysign(1.0, normal[z]));
    }
    EarClipper(std::move(outline)).clip(triangles);
}

}  // namespace hitlab
