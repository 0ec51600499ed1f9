#pragma once

#include "core/fit/contact/task.hpp"

namespace hitlab::contact {

/// Widens narrowed openings without adding parts. A hull that covers both a door's jamb and the curve of its arch leans
/// into the door from the floor up. Sliding its seam with the lintel out to the jamb's foot makes it upright, and
/// uncovers only the curve. `is_acceptable` judges each such change.
std::vector<Shape> with_upright_jambs(const Task& task, std::vector<Shape> parts,
                                      const std::function<bool(const std::vector<Shape>&)>& is_acceptable);

}  // namespace hitlab::contact
