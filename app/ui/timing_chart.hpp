#pragma once

#include "app/ui/widgets.hpp"
#include "core/experiment/report.hpp"

namespace hitlab::ui {

/// An experiment's medians and quartiles, as bars, or as lines if its rows are series. It fills the width.
void timing_chart(const Report& report, float height);

}  // namespace hitlab::ui
