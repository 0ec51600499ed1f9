#pragma once

#include <functional>

#include "core/view/draw/screen_shapes.hpp"

// Layout of the window's regions. Rectangles are in ImGui's units.

namespace hitlab::ui {

using Content = std::function<void()>;

enum class Side : std::uint8_t { left, top, right, bottom };

/// Takes a strip off one side of `area`.
Rect cut(Rect& area, Side side, float size);
/// Takes a strip off `area`, with a splitter that drags `points`. The strip takes at most `max_share` of the area.
Rect split(Rect& area, Side side, double& points, const char* id, double max_share);

/// Draws a fixed region of the window. `padding` is in points.
void pane(const char* id, const Rect& area, const glm::vec2& padding, Color background, const Content& content);

enum class Mouse : std::uint8_t {
    ignored,  ///< Clicks go through to what is below.
    hovers,   ///< Clicks go through, but tooltips show.
    taken,
};

/// Draws a translucent box over the viewport, as high as its content. `pivot` says which of its points is at `place`. A
/// `width` of 0 fits the content.
void overlay(const char* id, const glm::vec2& place, const glm::vec2& pivot, float width, Mouse mouse,
             const Content& content);

struct Tab {
    const char* title;
    Content content;
    bool bring_forward = false;
};

/// Draws tabs that stay in place while their content scrolls. Returns the height that would need no scrolling.
float tabs(const std::vector<Tab>& pages);

/// Draws wrapped content with a close button. Returns true if that was pressed.
bool dismissible(const Content& content);

}  // namespace hitlab::ui
