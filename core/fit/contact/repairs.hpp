#pragma once

#include "core/fit/contact/task.hpp"

// Repairs to the parts that a search has found.

namespace hitlab::contact {

/// Adds the corners of the model's support polygon to the hulls that reach the floor. A round model with a small flat
/// base loses them to the vertex limit, as they add the least volume. Other vertices are dropped instead.
std::vector<Shape> with_feet(const Task& task, std::vector<Shape> parts);

/// Widens narrowed openings without adding parts. A hull that covers both a door's jamb and the curve of its arch leans
/// into the door from the floor up. Sliding its seam with the lintel out to the jamb's foot makes it upright, and
/// uncovers only the curve. `is_acceptable` judges each such change.
std::vector<Shape> with_upright_jambs(const Task& task, std::vector<Shape> parts,
                                      const std::function<bool(const std::vector<Shape>&)>& is_acceptable);

/// Returns a solid part inflated by at least `margin`. A flat bottom or top stops at the model's bounds.
Shape grown(const Shape& part, double margin, const Aabb& model, int max_corners);

}  // namespace hitlab::contact
