#pragma once

#include "app/document/readings.hpp"
#include "core/paint/sketch.hpp"

// How a measurement looks in the viewport and in the panel.

namespace hitlab {

/// The current one also shows its straight line or tape, and its plane.
void draw_measurement(Sketch& sketch, const Readings::Entry& entry, const LengthUnit& unit, bool is_current);
/// The shortest attempt of each leg, or while `progress` is below 1, the attempt that far through the turn.
void draw_sweeps(Sketch& sketch, std::span<const PlaneSweep> sweeps, double progress);

void describe_reading(const Readings::Entry& entry, const LengthUnit& unit);
void describe_sweeps(const Readings::Entry& entry, const LengthUnit& unit);

}  // namespace hitlab
