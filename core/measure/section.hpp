#pragma once

#include "core/measure/surface.hpp"

namespace hitlab {

struct SectionLine {
    std::vector<Vec3> points;  ///< At least two. A closed line ends at its first.
    bool closed = false;
};

/// Returns the cross-section of a surface, without its fins and inner walls. No line branches: loops that share a
/// stretch give their common outline, and a stub on a line is left out. `normal` must have unit length.
std::vector<SectionLine> section(const Surface& surface, const Vec3& at, const Vec3& normal);

}  // namespace hitlab
