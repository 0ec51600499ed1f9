#pragma once

#include "app/document/fitter.hpp"

// The controls that choose a collider, wherever one is chosen.

namespace hitlab {

/// Two rows, with the fit for contact first. `current` is shown as chosen. Returns what was pressed.
std::optional<ColliderChoice> pick_collider(const std::optional<ColliderChoice>& current);

/// The picker for the fitter's scope, which shows what the active object has.
std::optional<ColliderChoice> pick_collider(const Document& document, const Fitter& fitter);
void pick_scope(FitScope& scope);

/// The length under which detail is ignored, in metres; 0 stands for `default_gap`, which may be 0 if it is not known.
/// True once the user has settled on another.
bool edit_gap(double& gap, double default_gap, const char* id = "Ignore detail under");

/// The limit on parts or triangles of a fit for shots. True if it changed.
bool edit_size_limit(FitOptions& options);

/// The colours of the types of parts, in as many lines as they need.
void draw_shape_legend();

}  // namespace hitlab
