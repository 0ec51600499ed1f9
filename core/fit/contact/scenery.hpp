#pragma once

#include "core/fit/contact/task.hpp"

// Terrain, roads and levels: models that do not move, and for which a triangle mesh can be the right collider.

namespace hitlab::contact {

/// Returns whether a model is large enough to be walked or driven on. A building, a tall tree or a flight of stairs
/// counts too, unless the user has asked for a smaller gap or fewer parts than usual, and so wants convex ones.
bool is_scenery(const Analysis& analysis, int max_parts);

/// Returns whether much of a model's ground curves both up and down, which convex parts can only follow in facets.
bool has_rolling_ground(const Analysis& analysis);

/// Returns a number of convex parts that no collider within the gap can go below. The count stops after `enough`.
int fewest_parts_possible(const Analysis& analysis, int enough);

/// Decimates a surface. With a `share` of 1, floors stay within their tolerance, other ground within a tenth of the
/// gap, and the rest within half of it. The borders between the two, and those of an open surface, stay as they are.
Mesh reduced_mesh(const Analysis& analysis, const Mesh& surface, double share);

}  // namespace hitlab::contact
