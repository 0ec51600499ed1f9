#pragma once

#include "core/geometry/convex.hpp"
#include "core/geometry/plane.hpp"

namespace hitlab {

/// A hull as Jolt has it: its faces are moved in by a convex radius, and what is left is inflated by that radius. Its
/// faces thus stay in place, and its edges are round.
class RoundedHull {
public:
    /// The radius is at most this share of the least half width.
    static constexpr double max_share = 0.08;

    RoundedHull(const Convex& hull, double max_radius);

    /// A flat hull has no room for a radius.
    [[nodiscard]] bool is_round() const { return radius_ > 1e-5; }
    /// The hull must be round, and `point` outside it.
    [[nodiscard]] Touch nearest_surface(const Vec3& point) const;

private:
    /// Returns the nearest point that is at least the radius below every face.
    [[nodiscard]] Vec3 nearest_in_core(const Vec3& point) const;

    std::vector<Plane> faces_;
    double radius_;
};

}  // namespace hitlab
