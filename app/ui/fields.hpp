#pragma once

#include <span>

#include "app/ui/labels.hpp"
#include "core/query/world.hpp"

// Controls that edit a value. One with a label takes a row, with the label on the left. Each returns whether the user
// changed it.

namespace hitlab::ui {

/// Starts a row: the next control fills the rest of it.
void row_label(std::string_view label, std::string_view tip = {});

struct Range {
    double low = -1e15;
    double high = 1e15;
};

/// Draws a number to drag, or to double-click and type. Without a `step` per pixel, it moves in proportion to its
/// value.
bool number(const char* label, double& value, std::string_view unit, Range range, std::string_view tip = {},
            double step = 0);
bool integer(const char* label, int& value, int low, int high, std::string_view tip = {}, float step = 0);
bool slider(const char* label, int& value, int low, int high, std::string_view tip = {}, bool logarithmic = false);
bool slider(const char* label, double& value, Range range, const char* format, std::string_view tip = {});
/// As in ImGui, what follows "##" in the label is a hidden id.
bool vector(const char* label, Vec3& value, double step, std::string_view tip = {});
bool text_field(const char* label, std::string& value, const char* placeholder = "");
bool toggle(const char* label, bool& value, std::string_view tip = {});
bool layer_mask(const char* label, LayerMask& mask, std::span<const std::string> names);
bool layer(const char* label, int& value, std::span<const std::string> names);
/// Draws a drop-down list of names. An empty name is shown as `blank`.
bool pick(const char* label, std::string& value, std::span<const std::string> names, std::string_view blank = {});
/// Draws a drop-down list of names without a row or a visible label.
bool bare_pick(const char* id, std::string& value, std::span<const std::string> names, std::string_view blank,
               std::string_view tip = {});
/// Draws a checkbox whose label is user data, and so may contain any character.
bool named_toggle(std::string_view name, bool& value);

}  // namespace hitlab::ui
