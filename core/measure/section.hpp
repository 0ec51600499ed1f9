#pragma once

#include "core/measure/surface.hpp"

namespace hitlab {

struct SectionLine {
    std::vector<Vec3> points;  ///< At least two. A closed line ends at its first.
    bool closed = false;
};

/// The lines in which a plane cuts a surface, without its fins and inner walls. None branches: loops that share a
/// stretch give the outline of them all, and a stub on a line is left out. `normal` has unit length.
std::vector<SectionLine> section(const Surface& surface, const Vec3& at, const Vec3& normal);

}  // namespace hitlab
