#pragma once

#include "core/fit/contact/constraints/landings.hpp"
#include "core/fit/contact/constraints/openings.hpp"
#include "core/fit/contact/constraints/passage.hpp"
#include "core/fit/contact/constraints/resting.hpp"
#include "core/fit/contact/constraints/rolling.hpp"
#include "core/fit/contact/constraints/tiles.hpp"

namespace hitlab {

/// Everything that the checks need to know about one model, at one gap.
struct ContactChecker::Analysis {
    Analysis(const ColliderPtr& triangles, double allowed_gap, Footing on, const PlayerCapsule& player);

    /// Returns the checks between the gap and the crooked boxes, in the order of a report.
    [[nodiscard]] std::array<const contact::Constraint*, 7> constraints() const {
        return {&stance, &top, &openings, &floors, &tile, &passage, &rolling};
    }

    DistanceTarget model;
    /// The model's triangles, without degenerate ones.
    Mesh mesh;
    Aabb bounds;
    /// The diagonal of the bounds.
    double size;
    double max_gap;
    Footing footing;
    /// The height of what the model stands on, or minus infinity for Footing::afloat.
    double ground;
    /// The model's dominant axes, which differ from the coordinate axes if it was saved at an angle.
    Mat3 frame;
    Air air;
    /// It is null for Footing::afloat.
    std::unique_ptr<const contact::Overhead> overhead;

    contact::Floors floors;
    contact::Stance stance;
    contact::LevelTop top;
    contact::Openings openings;
    contact::Tile tile;
    contact::Passage passage;
    contact::Rolling rolling;
    contact::Landings landings;
};

}  // namespace hitlab
