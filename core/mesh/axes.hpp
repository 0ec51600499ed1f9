#pragma once

#include "core/mesh/mesh.hpp"

namespace hitlab {

/// Returns the axes along which most of a surface faces. They are the coordinate axes unless others fit clearly better.
/// The second is the one nearest to Y.
Mat3 dominant_axes(std::span<const SurfaceSample> surface);

/// Returns whether most of a surface faces along three axes, as that of a building or a piece of furniture does.
bool is_blocky(const Mesh& mesh);

/// Returns the smallest angle, in radians, that aligns the axes with X, Y and Z in any order.
double turn_from_upright(const Mat3& axes);

/// Returns whether the axes are rotated so little that it looks like a mistake.
inline bool is_crooked(const Mat3& axes) {
    const double turn = turn_from_upright(axes);
    return turn > 1e-6 && turn < 2 * pi / 180;
}

/// Returns the axes reordered and negated to lie nearest to X, Y and Z.
Mat3 nearest_upright(const Mat3& axes);

}  // namespace hitlab
