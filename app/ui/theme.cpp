#include "app/ui/theme.hpp"

#include "app/ui/imgui_backend.hpp"
#include "core/base/text.hpp"
#include "core/view/draw/font.hpp"

namespace hitlab::ui {
namespace {

void set_colors(ImGuiStyle& style) {
    const auto set = [&](Color color, std::initializer_list<ImGuiCol> slots) {
        for (const ImGuiCol slot : slots) style.Colors[slot] = unpacked(color);
    };
    set(palette::text, {ImGuiCol_Text});
    set(palette::muted, {ImGuiCol_TextDisabled});
    set(panel_color, {ImGuiCol_WindowBg, ImGuiCol_Tab, ImGuiCol_TabUnfocused});
    set(rgb(0x20242d), {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg});
    set(bar_color, {ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    set(rgb(0, 0), {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_TableRowBg, ImGuiCol_ResizeGrip});
    set(field_color, {ImGuiCol_FrameBg, ImGuiCol_Button});
    set(line_color, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong,
                     ImGuiCol_TabActive, ImGuiCol_TabUnfocusedActive});
    set(rgb(0x384050), {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered,
                        ImGuiCol_ScrollbarGrab});
    set(rgb(0x445066), {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive,
                        ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
    set(rgb(0x27456f), {ImGuiCol_Header, ImGuiCol_TextSelectedBg});
    set(rgb(0x2f6cc0), {ImGuiCol_SliderGrab, ImGuiCol_PlotHistogram});
    set(palette::accent,
        {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_DragDropTarget, ImGuiCol_NavHighlight});
    set(rgb(0xffffff, 6), {ImGuiCol_TableRowBgAlt});
    set(rgb(0, 120), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

Theme::Theme(float ui_scale, float density) {
    ImGui::GetIO().UserData = this;
    set_scale(ui_scale, density);
    want_glyphs("…×·°µ²³–−→←≤≥±“”");
}

void Theme::set_scale(float ui_scale, float density) {
    assert(ui_scale > 0);
    scale = ui_scale;
    density_ = density;
    stale_ = true;
    ImGuiStyle& style = ImGui::GetStyle();
    style = {};
    set_colors(style);
    style.WindowPadding = {10, 8};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {6, 5};
    style.CellPadding = {6, 2};
    style.ScrollbarSize = 10;
    style.WindowBorderSize = 0;
    style.WindowMinSize = {8, 8};
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.PopupRounding = 4;
    style.ScaleAllSizes(scale);
}

void Theme::want_glyphs(std::string_view text) {
    while (!text.empty()) {
        const char32_t character = take_character(text);
        if (character > 0xFF && character < 0xFFFF && extra_characters_.insert(character).second) stale_ = true;
    }
}

void Theme::bake_fonts() {
    ranges_ = {0x20, 0xFF};
    for (const char32_t character : extra_characters_)
        ranges_.insert(ranges_.end(), 2, static_cast<ImWchar>(character));
    ranges_.push_back(0);

    ImGuiIO& io = ImGui::GetIO();
    const float size = Backend::clear_fonts(15 * scale, density_);
    const bool needs_fallback = !extra_characters_.empty() && *extra_characters_.rbegin() >= 0x2E80;
    for (const Typeface face : {Typeface::regular, Typeface::bold}) {
        ImFontConfig config;
        config.SizePixels = size;
        config.OversampleH = 3;
        const std::string path = find_font(face).string();
        bold = path.empty() ? io.Fonts->AddFontDefault(&config)
                            : io.Fonts->AddFontFromFileTTF(path.c_str(), config.SizePixels, &config, ranges_.data());
        config.MergeMode = true;
        const std::string fallback = find_font(Typeface::cjk).string();
        if (needs_fallback && !fallback.empty())
            io.Fonts->AddFontFromFileTTF(fallback.c_str(), config.SizePixels, &config, ranges_.data());
    }
    Backend::upload_fonts();
    stale_ = false;
}

}  // namespace hitlab::ui
