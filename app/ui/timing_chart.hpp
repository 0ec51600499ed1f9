#pragma once

#include "app/ui/widgets.hpp"
#include "core/experiment/report.hpp"

namespace hitlab::ui {

/// Draws an experiment's medians and quartiles across the width, as bars, or as lines if its rows are series.
void timing_chart(const Report& report, float height);

}  // namespace hitlab::ui
