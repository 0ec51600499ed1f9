#pragma once

#include "core/fit/contact/piece.hpp"

// The structure that an artist sees in a model: a slab, the things that stand on it, and a vehicle's wheels.

namespace hitlab::contact {

/// Something that gets its own parts. Its faces say which of its bodies they belong to.
struct Thing {
    ModelPiece piece;
    /// Whether it is the slab or the ground that the others stand on.
    bool is_ground = false;
    /// The cylinder that it rolls as, if it is a vehicle's wheel.
    std::optional<Cylinder> wheel;
};

/// Divides a model into things. With `as_one`, it only tells the bodies apart.
std::vector<Thing> things_of(const Task& task, const ModelPiece& whole, bool as_one);

/// Returns the transform that makes `copy` of `original`, if one does: a turn about the vertical, a mirror and a scale.
std::optional<Affine> likeness(const ModelPiece& original, const ModelPiece& copy, double tolerance);

}  // namespace hitlab::contact
