#pragma once

#include "app/ui/tooltip.hpp"
#include "core/base/math.hpp"

// Text in panels. It is always shown as it is, whatever characters it holds.

namespace hitlab::ui {

void text(std::string_view text, Color color = palette::text);
/// Draws wrapped text.
void note(std::string_view text, Color color = palette::muted);
void strong(std::string_view text, Color color = palette::text);
/// Draws text at the right edge of the line or cell.
void text_right(std::string_view text, Color color = palette::text);
/// Draws a title with a separator above it, unless it comes first.
void heading(std::string_view title);
/// Draws a collapsible heading. Returns true while it is open.
bool section(const char* title, bool open_at_first = false);
void figure(std::string_view label, std::string_view value, std::string_view tip = {});
void swatch(Color color);

/// Returns `text`, cut short with an ellipsis if it is wider than `width`.
std::string shortened(std::string_view text, float width);

/// Formats a point as "(1.25, 0, -3.5)", with as many digits as suit an object of this size.
std::string format_point(const Vec3& point, double size = 1);

}  // namespace hitlab::ui
