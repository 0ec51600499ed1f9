#pragma once

#include "app/tools/throw/throw_view.hpp"
#include "app/tools/tool.hpp"

// The parts of the Throw tool's panel that do not depend on the tool's state.

namespace hitlab {

void edit_physics(const Scene& scene, ThrowOptions& options);
void edit_arc(ThrowSetup& setup);
void edit_landing(ThrowSetup& setup, std::span<const std::string> layer_names);
void edit_style(ArcStyle& style);

/// Shows the flight's time, apex and range, the error that its stride causes, and what the blast reaches.
void describe_arc(const Scene& scene, const Arc& arc);
void export_buttons(const Context& context, const Arc& arc, const ArcStyle& style);
/// Shows a table of the current arc, the throws on offer and the pinned arcs. Returns the offer that was clicked.
std::optional<std::size_t> arc_table(const Scene& scene, std::span<const Arc> arcs, std::span<const Landing> offers);

/// Returns an object's name. An id that is not in the scene is the tool's ground plane.
std::string touched_name(const Scene& scene, ObjectId id);

/// Returns the colour of a pinned arc, or of the current arc for 0.
Color arc_color(std::size_t number);

}  // namespace hitlab
