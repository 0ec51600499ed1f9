#pragma once

#include "core/scene/stage.hpp"

// Measurements are stored in the model's rest pose. On a posed character, each point follows its nearest triangle.

namespace hitlab {

/// Transforms a stored measurement to world space, in the object's current pose.
Measurement shown_on(const Stage& stage, ObjectId id, const Measurement& stored);
/// Transforms a measurement from world space to the model's rest pose. It is the inverse of shown_on().
Measurement stored_on(const Stage& stage, ObjectId id, const Measurement& shown);

}  // namespace hitlab
