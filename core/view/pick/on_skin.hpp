#pragma once

#include "core/scene/stage.hpp"

// What is placed on a model is stored where it lies at rest. On a character in a pose, each point goes with the
// triangle that is nearest to it.

namespace hitlab {

/// From an object's model into the world, as it is shown.
Measurement shown_on(const Stage& stage, ObjectId id, const Measurement& stored);
/// The way back.
Measurement stored_on(const Stage& stage, ObjectId id, const Measurement& shown);

}  // namespace hitlab
