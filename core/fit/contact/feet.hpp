#pragma once

#include "core/fit/contact/task.hpp"

namespace hitlab::contact {

/// Adds the corners of the model's support polygon to the hulls that reach the floor. A round model with a small flat
/// base loses them to the vertex limit, as they add the least volume. Other vertices are dropped instead.
std::vector<Shape> with_feet(const Task& task, std::vector<Shape> parts);

}  // namespace hitlab::contact
