#pragma once

#include "core/fit/contact/task.hpp"

namespace hitlab::contact {

/// Gives openings their width back, with the same number of parts. A hull that takes in the haunch of an arch leans
/// into the door all the way from the floor. Sliding its seam with the lintel out to the jamb's foot stands it upright,
/// and gives up only the haunch. `is_acceptable` judges each such change.
std::vector<Shape> with_upright_jambs(const Task& task, std::vector<Shape> parts,
                                      const std::function<bool(const std::vector<Shape>&)>& is_acceptable);

}  // namespace hitlab::contact
