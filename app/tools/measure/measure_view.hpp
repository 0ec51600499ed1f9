#pragma once

#include "app/document/readings.hpp"
#include "core/view/paint/sketch.hpp"

// How a measurement looks in the viewport and in the panel.

namespace hitlab {

/// The current one also shows its straight line or tape, and its plane.
void draw_measurement(Sketch& sketch, const Readings::Entry& entry, const LengthUnit& unit, bool is_current);
/// From a point that is set to one that is about to be.
void draw_open_ruler(Sketch& sketch, const Vec3& from, const Vec3& to, const LengthUnit& unit);
/// The shortest attempt of each leg, or while `progress` is below 1, the attempt that far through the turn.
void draw_sweeps(Sketch& sketch, std::span<const PlaneSweep> sweeps, double progress);

/// A path's straight distance, which it has also without a way over the surface, or a girth's taut tape.
std::optional<double> shortcut_of(const Readings::Entry& entry);
void describe_reading(const Readings::Entry& entry, const LengthUnit& unit);
void describe_sweeps(const Readings::Entry& entry, const LengthUnit& unit);

}  // namespace hitlab
