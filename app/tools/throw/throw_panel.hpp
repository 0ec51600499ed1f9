#pragma once

#include "app/tools/throw/arc.hpp"
#include "app/tools/tool.hpp"

// The parts of the Throw tool's panel that need nothing but their own numbers.

namespace hitlab {

void edit_arc(ThrowSetup& setup);
void edit_landing(ThrowSetup& setup, std::span<const std::string> layer_names);
void edit_style(ArcStyle& style);

/// Time, apex and range, what a stride costs, and the blast.
void describe_arc(const Scene& scene, const Arc& arc);
void export_buttons(const Context& context, const Arc& arc, const ArcStyle& style);
/// A row for each arc, to compare them.
void arc_table(const Scene& scene, std::span<const Arc* const> arcs);

/// An object that is not in the scene is the tool's own ground.
std::string touched_name(const Scene& scene, ObjectId id);

/// The current arc is number 0.
Color arc_color(std::size_t number);

}  // namespace hitlab
