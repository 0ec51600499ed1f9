#pragma once

#include "core/mesh/mesh.hpp"

namespace hitlab {

struct SurfaceSample {
    Vec3 point{0};
    Vec3 normal{0};
    std::size_t triangle = 0;
};

/// Returns about `count` points, distributed uniformly by area. They are the same on every call.
std::vector<SurfaceSample> sample_surface(const Mesh& mesh, std::size_t count);

}  // namespace hitlab
