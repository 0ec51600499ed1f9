#pragma once

#include "core/geometry/convex.hpp"

namespace hitlab {

/// The Minkowski difference of two cores: the translations of the mover that make it touch or overlap the other.
struct Difference {
    const Convex& mover;
    const Convex& stationary;

    struct Point {
        Vec3 move;
        Vec3 on_stationary;
    };
    [[nodiscard]] Point support(const Vec3& direction) const {
        const Vec3 on_stationary = stationary.support(direction);
        return {on_stationary - mover.support(-direction), on_stationary};
    }
    [[nodiscard]] double radius() const { return mover.radius() + stationary.radius(); }
};

/// The GJK simplex, of up to four points of a Difference.
class Simplex {
public:
    /// Returns false, and changes nothing, if the simplex is full or has that point already.
    bool add(const Difference::Point& point);
    /// Reduces the simplex to the feature that is nearest to `target`, and returns the vector from there to `target`.
    /// That is exactly zero if a tetrahedron contains it.
    Vec3 approach(const Vec3& target);
    /// Returns the witness point of the last approach() on the stationary core.
    [[nodiscard]] Vec3 on_stationary() const;

private:
    std::array<Difference::Point, 4> points_;
    std::array<double, 4> weights_;
    int size_ = 0;
};

/// Returns the direction and depth of the minimum penetration, by EPA, to within `tolerance`. The origin must lie
/// inside the difference, or nearly so.
Touch min_penetration(const Difference& difference, double tolerance);

}  // namespace hitlab
