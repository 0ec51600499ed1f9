#pragma once

#include <imgui.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/view/draw/palette.hpp"

namespace hitlab::ui {

/// A control of a panel, as the search for commands knows it.
struct ControlEntry {
    std::string page, section, label, tip;
};

/// The look of the panels: colours, sizes and fonts. Widgets reach it through the ImGui context.
class Theme {
public:
    /// `scale` is ImGui units per point, and `density` is pixels per ImGui unit.
    Theme(float scale, float density);
    Theme(const Theme&) = delete;
    Theme& operator=(const Theme&) = delete;

    static Theme& current() { return *static_cast<Theme*>(ImGui::GetIO().UserData); }

    /// Call it between frames.
    void set_scale(float ui_scale, float density);

    /// Notes the characters of a text that is about to be shown. Only those in use are baked into the fonts.
    void want_glyphs(std::string_view text);
    [[nodiscard]] bool fonts_are_stale() const { return stale_; }
    /// Call it between frames.
    void bake_fonts();

    static constexpr double tooltip_delay = 0.45;
    /// The seconds since the mouse last moved.
    double mouse_rest = 0;
    /// Whether Escape was pressed in this frame. It closes dialogs.
    bool escape_pressed = false;
    /// The rectangle of the last clicked control, until the mouse leaves it.
    ImVec4 last_clicked;
    /// The text typed so far into the length field that has keyboard focus.
    std::string typed_length;
    float scale = 1;
    ImFont* bold = nullptr;
    /// While this is set, each frame's controls and texts are listed, for programs that drive the window.
    bool records = false;
    std::vector<std::pair<std::string, ImVec2>> controls;
    std::vector<std::string> texts;
    /// The page and the section that are being drawn. See searchable().
    std::string page, section;
    /// While this is set, controls add themselves to it, and every section is open.
    std::vector<ControlEntry>* census = nullptr;
    /// This control is used, as if by a click, when it is next drawn.
    std::optional<ControlEntry> summoned;

private:
    float density_ = 1;
    std::set<char32_t> extra_characters_;
    std::vector<ImWchar> ranges_;
    bool stale_ = true;
};

inline constexpr Color panel_color = rgb(0x1a1d24);
inline constexpr Color bar_color = rgb(0x13151b);
inline constexpr Color field_color = rgb(0x282d38);
inline constexpr Color line_color = rgb(0x323845);

inline ImU32 packed(Color color) {
    return IM_COL32(color.r, color.g, color.b, color.a);
}
inline ImVec4 unpacked(Color color) {
    return ImGui::ColorConvertU32ToFloat4(packed(color));
}
/// Converts points to ImGui units.
inline float px(double points) {
    return static_cast<float>(points) * Theme::current().scale;
}

}  // namespace hitlab::ui
