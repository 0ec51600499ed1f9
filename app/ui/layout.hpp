#pragma once

#include <functional>

#include "core/view/draw/screen_shapes.hpp"

// Places for widgets. Rectangles are in ImGui's units.

namespace hitlab::ui {

using Content = std::function<void()>;

enum class Side : std::uint8_t { left, top, right, bottom };

/// Takes a strip off one side of `area`.
Rect cut(Rect& area, Side side, float size);
/// The same, with a bar that drags `points`. The strip takes at most `largest_share` of the area.
Rect split(Rect& area, Side side, double& points, const char* id, double largest_share);

/// A fixed part of the window. `padding` is in points.
void pane(const char* id, const Rect& area, const glm::vec2& padding, Color background, const Content& content);

enum class Mouse : std::uint8_t {
    ignored,  ///< Clicks go through to what is below.
    hovers,   ///< The same, but its tooltips show.
    taken,
};

/// A see-through box over the viewport, as high as its content. `pivot` says which of its points is at `place`.
/// A `width` of 0 fits the content.
void overlay(const char* id, const glm::vec2& place, const glm::vec2& pivot, float width, Mouse mouse,
             const Content& content);

struct Tab {
    const char* title;
    Content content;
    bool bring_forward = false;
};

/// The tabs stay in place while their content scrolls. Returns the height at which it would not have to.
float tabs(const std::vector<Tab>& pages);

/// Wrapped content with a button to close it. True if that was pressed.
bool dismissible(const Content& content);

}  // namespace hitlab::ui
