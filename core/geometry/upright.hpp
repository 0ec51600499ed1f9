#pragma once

#include "core/base/math.hpp"

namespace hitlab {

inline constexpr Vec3 upward{0, 1, 0};

/// Returns the horizontal part of a vector.
inline Vec3 level_part(const Vec3& v) {
    return {v.x, 0, v.z};
}

}  // namespace hitlab
