#pragma once

#include "core/fit/common/distance.hpp"
#include "core/fit/contact/bores.hpp"
#include "core/fit/contact/checks.hpp"
#include "core/fit/contact/resting.hpp"
#include "core/geometry/upright.hpp"
#include "core/mesh/sampling.hpp"

namespace hitlab {

/// What the checks ask of any collider for one model, at one gap.
struct ContactChecker::Study {
    Study(const ColliderPtr& triangles, double allowed_gap, Footing footing);

    DistanceTarget model;
    /// Without triangles that have no area.
    Mesh mesh;
    Aabb bounds;
    /// The diagonal of the bounds.
    double size;
    double max_gap;
    /// Its level. Minus infinity for a model that is afloat.
    double floor;
    /// The model's own axes, which differ from those of its file if it was saved at an angle.
    Mat3 frame;
    Air air;
    contact::Stance stance;
    contact::LevelTop top;
    std::vector<contact::Bore> bores;
};

}  // namespace hitlab
