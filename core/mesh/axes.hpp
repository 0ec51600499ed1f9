#pragma once

#include "core/mesh/sampling.hpp"

namespace hitlab {

/// The axes along which most of a surface faces. They are those of its file unless others fit clearly better. The
/// second is the one that is nearest to Y.
Mat3 dominant_axes(std::span<const SurfaceSample> surface);

/// Whether most of a surface faces along three axes, as that of a building or a piece of furniture does.
bool is_blocky(const Mesh& mesh);

/// In radians: the smallest turn that lines some axes up with X, Y and Z, in any order.
double turn_from_upright(const Mat3& axes);

/// Turned so little that it looks like a mistake.
inline bool is_crooked(const Mat3& axes) {
    const double turn = turn_from_upright(axes);
    return turn > 1e-6 && turn < 2 * pi / 180;
}

/// The same three lines, in the order and with the signs that are nearest to X, Y and Z.
Mat3 nearest_upright(const Mat3& axes);

}  // namespace hitlab
