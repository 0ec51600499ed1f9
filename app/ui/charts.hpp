#pragma once

#include <functional>

#include "app/ui/widgets.hpp"
#include "core/experiment/report.hpp"

namespace hitlab::ui {

/// A scatter plot with a logarithmic x axis and a y axis from 0 to 1.
struct ScatterPlot {
    struct Point {
        Vec2 value;
        Color color;
        std::string tip;
        /// The label is drawn beside the point if there is room.
        std::string label;
        bool is_ringed = false;
    };

    std::vector<Point> points;
    /// Indices of the points to join, in order.
    std::vector<std::size_t> line;
    std::function<std::string(double)> format_x;

    /// Returns the point that was clicked.
    [[nodiscard]] std::optional<std::size_t> draw(const ImVec2& size) const;
};

/// Draws an experiment's medians and quartiles across the width, as bars, or as lines if its rows are series.
void timing_chart(const Report& report, float height);

}  // namespace hitlab::ui
