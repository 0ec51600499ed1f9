#pragma once

#include "app/document/readings.hpp"
#include "core/view/paint/sketch.hpp"

// Shows measurements in the viewport and in the panel.

namespace hitlab {

/// The current measurement also shows its straight line or tape, and its plane.
void draw_measurement(Sketch& sketch, const Readings::Entry& entry, const LengthUnit& unit, bool is_current);
/// Draws a ruler preview from a fixed point to the point under the mouse.
void draw_open_ruler(Sketch& sketch, const Vec3& from, const Vec3& to, const LengthUnit& unit);
/// Draws the shortest attempt of each leg. While `progress` is below 1, it animates through the attempts instead.
void draw_sweeps(Sketch& sketch, std::span<const PlaneSweep> sweeps, double progress);

/// Returns a path's straight distance, which exists even if no surface path does, or a girth's taut tape length.
std::optional<double> shortcut_of(const Readings::Entry& entry);
void describe_reading(const Readings::Entry& entry, const LengthUnit& unit);
void describe_sweeps(const Readings::Entry& entry, const LengthUnit& unit);

}  // namespace hitlab
