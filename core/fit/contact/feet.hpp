#pragma once

#include "core/fit/contact/task.hpp"

namespace hitlab::contact {

/// Gives the hulls that reach the floor the model's own feet, flat on it. A round belly with a small flat spot loses
/// those when its hull is cut down to the limit of vertices, as they hold the least volume. Others now go instead.
std::vector<Shape> with_feet(const Task& task, std::vector<Shape> parts);

}  // namespace hitlab::contact
