#pragma once

#include "core/view/paint/sketch.hpp"

// The world's axes in the lower left corner of the view. A click on one looks along it.

namespace hitlab {

/// Returns the widget's pixels.
Rect axis_widget_area(const View& view);
/// Returns the direction whose knob is at a pixel.
std::optional<Vec3> axis_widget_knob(const View& view, const Vec2& pixel);
/// Returns the pixel at the centre of a direction's knob.
glm::vec2 axis_widget_place(const View& view, const Vec3& direction);
/// The knob under `pointer` is highlighted.
void draw_axis_widget(Sketch& sketch, const std::optional<Vec2>& pointer);

/// Returns "Perspective", "Orthographic", or a side such as "Top".
const char* view_name(const Camera& camera);

}  // namespace hitlab
