#pragma once

#include "core/base/math.hpp"
#include "core/fit/common/distance.hpp"
#include "core/fit/contact/bores.hpp"
#include "core/fit/contact/checks.hpp"
#include "core/fit/contact/resting.hpp"
#include "core/mesh/mesh.hpp"

namespace hitlab {

/// Everything that the checks need to know about one model, at one gap.
struct ContactChecker::Analysis {
    Analysis(const ColliderPtr& triangles, double allowed_gap, Footing footing);

    DistanceTarget model;
    /// The model's triangles, without degenerate ones.
    Mesh mesh;
    Aabb bounds;
    /// The diagonal of the bounds.
    double size;
    double max_gap;
    /// The floor's height, or minus infinity for Footing::afloat.
    double floor;
    /// The model's dominant axes, which differ from the coordinate axes if it was saved at an angle.
    Mat3 frame;
    Air air;
    contact::SupportPolygon base;
    contact::LevelTop top;
    std::vector<contact::Bore> bores;
};

}  // namespace hitlab
