#pragma once

#include "core/geometry/convex.hpp"

namespace hitlab {

/// The moves of one core that make it touch or overlap another: their Minkowski difference, which is convex.
struct Difference {
    const Convex& mover;
    const Convex& fixed;

    struct Point {
        Vec3 move;
        Vec3 on_fixed;
    };
    [[nodiscard]] Point support(const Vec3& direction) const {
        const Vec3 on_fixed = fixed.support(direction);
        return {on_fixed - mover.support(-direction), on_fixed};
    }
    [[nodiscard]] double radius() const { return mover.radius() + fixed.radius(); }
};

/// Up to four points of a Difference.
class Simplex {
public:
    /// False, and it stays as it is, if it has that point already or is full.
    bool add(const Difference::Point& point);
    /// Keeps only the points that span its nearest point to `target`, and returns the way from there to `target`.
    /// That is exactly zero if four points surround it.
    Vec3 approach(const Vec3& target);
    /// What that nearest point is on the fixed core.
    [[nodiscard]] Vec3 on_fixed() const;

private:
    std::array<Difference::Point, 4> points_;
    std::array<double, 4> weights_;
    int size_ = 0;
};

/// The unit direction in which the surface of the difference is nearest to a move of zero, which lies inside it or
/// nearly so, and how far that is. It is right to within `tolerance`.
Touch shallowest_side(const Difference& difference, double tolerance);

}  // namespace hitlab
