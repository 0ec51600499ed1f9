
#include "app/ui/widgets.hpp"

namespace hitlab::ui {
namespace {

constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                          ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoCollapse |
                                          ImGuiWindowFlags_NoFocusOnAppearing;

ImVec2 to_imgui(const glm::vec2& v) {
    return {v.x, v.y};
}
int axis_of(Side side) {
    return static_cast<int>(side) % 2;
}
bool is_leading(Side side) {
    return side == Side::left || side == Side::top;
}

}  // namespace

Rect cut(Rect& area, Side side, float size) {
    const int axis = axis_of(side);
    size = std::floor(std::clamp(size, 0.0F, std::max(0.0F, area.size()[axis])));
    Rect strip = area;
    if (is_leading(side)) {
        strip.max[axis] = area.min[axis] += size;
    } else {
        strip.min[axis] = area.max[axis] -= size;
    }
    return strip;
}

Rect split(Rect& area, Side side, double& points, const char* id, double max_share) {
    assert(max_share > 0 && max_share <= 1);
    const int axis = axis_of(side);
    const double largest = area.size()[axis] * max_share / px(1);
    const Rect strip = cut(area, side, px(std::min(points, largest)));
    const Rect bar = cut(area, side, px(4));
    pane(fmt::format("{} splitter", id).c_str(), bar, {0, 0}, bar_color, [&] {
        ImGui::InvisibleButton("bar", to_imgui(max(bar.size(), glm::vec2(1))));
        expose(fmt::format("{} splitter", id));
        if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
        ImGui::SetMouseCursor(axis == 0 ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
        ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(bar.min), to_imgui(bar.max), packed(palette::accent));
        if (!ImGui::IsItemActive()) return;
        const float mouse = axis == 0 ? ImGui::GetMousePos().x : ImGui::GetMousePos().y;
        const double wanted = (is_leading(side) ? mouse - strip.min[axis] : strip.max[axis] - mouse) / px(1) - 2;
        points = std::clamp(wanted, 60.0, std::max(60.0, largest));
    });
    return strip;
}

void pane(const char* id, const Rect& area, const glm::vec2& padding, Color background, const Content& content) {
    ImGui::SetNextWindowPos(to_imgui(area.min));
    ImGui::SetNextWindowSize(to_imgui(max(area.size(), glm::vec2(1))));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, to_imgui(padding * px(1)));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, packed(background));
    const bool scrolls = background == panel_color;
    ImGui::Begin(id, nullptr,
                 fixed_window | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     (scrolls ? 0 : ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse));
    ImGui::PopStyleColor();
    ImGui::PopStyleVar(2);
    content();
    ImGui::End();
}

Rect overlay(const char* id, const glm::vec2& place, const glm::vec2& pivot, float width, Mouse mouse,
             const Content& content) {
    ImGui::SetNextWindowPos(to_imgui(place), ImGuiCond_Always, to_imgui(pivot));
    if (width != 0)
        ImGui::SetNextWindowSizeConstraints({std::max(width, px(60)), 0}, {std::max(width, px(60)), FLT_MAX});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(6));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(9), px(6)});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, packed(faded(palette::ink, mouse == Mouse::taken ? 0.92 : 0.78)));
    ImGui::Begin(id, nullptr,
                 fixed_window | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoScrollbar |
                     (mouse == Mouse::taken ? 0 : ImGuiWindowFlags_NoInputs));
    ImGui::PopStyleColor();
    ImGui::PopStyleVar(2);
    content();
    const glm::vec2 corner(ImGui::GetWindowPos().x, ImGui::GetWindowPos().y);
    const Rect area{corner, corner + glm::vec2(ImGui::GetWindowWidth(), ImGui::GetWindowHeight())};
    ImGui::End();
    return area;
}

bool begin_dialog(const char* title, bool opens, double width, double height) {
    if (opens) ImGui::OpenPopup(title);
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(px(width), screen.x), std::min(px(height), screen.y)});
    return ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

void searchable(std::string_view page, const Content& content) {
    Theme& theme = Theme::current();
    theme.page = page;
    theme.section.clear();
    content();
    theme.page.clear();
}

std::vector<ControlEntry> controls_of(const Content& content) {
    std::vector<ControlEntry> controls;
    Theme& theme = Theme::current();
    theme.census = &controls;
    const bool recorded = std::exchange(theme.records, false);
    const glm::vec2 off_screen(-px(2000));
    pane("Census", {off_screen, off_screen + px(400)}, {0, 0}, rgb(0, 0), content);
    theme.records = recorded;
    theme.census = nullptr;
    return controls;
}

float tabs(const std::vector<Tab>& pages, std::string& wanted) {
    float needed = 0;
    if (!ImGui::BeginTabBar("tabs")) return needed;
    for (const Tab& page : pages) {
        const bool is_wanted = wanted == page.title;
        if (is_wanted) wanted.clear();
        const bool is_open = ImGui::BeginTabItem(page.title, nullptr, is_wanted ? ImGuiTabItemFlags_SetSelected : 0);
        expose(page.title);
        if (!is_open) continue;
        needed = ImGui::GetCursorPosY();
        ImGui::BeginChild("page");
        searchable(page.title, page.content);
        needed += ImGui::GetCursorPosY();
        ImGui::EndChild();
        ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
    return needed;
}

bool dismissible(const Content& content) {
    const float right = ImGui::GetWindowContentRegionMax().x;
    ImGui::BeginGroup();
    ImGui::PushTextWrapPos(right - px(28));
    content();
    ImGui::PopTextWrapPos();
    ImGui::EndGroup();
    ImGui::SameLine(right - px(18));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    const bool pressed = button("×", "Dismiss", Emphasis::plain, px(18));
    ImGui::PopStyleVar();
    return pressed;
}

bool begin_table(const char* id, std::initializer_list<std::pair<const char*, double>> columns, float height) {
    float needed = 0;
    for (const auto& [title, width] : columns)
        needed += px(width > 0 ? width : 70) + 2 * ImGui::GetStyle().CellPadding.x;
    const bool scrolls = needed > ImGui::GetContentRegionAvail().x;
    if (!ImGui::BeginTable(id, static_cast<int>(columns.size()),
                           ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX |
                               (scrolls ? ImGuiTableFlags_ScrollX : 0),
                           {0, height}, scrolls ? needed : 0))
        return false;
    ImGui::TableSetupScrollFreeze(0, 1);
    for (const auto& [title, width] : columns) {
        ImGui::TableSetupColumn(
            title, width > 0 ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch, px(width));
    }
    ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
    // A title that starts with a space belongs to a column of numbers, and is right-aligned.
    for (const auto& [title, width] : columns)
        title[0] == ' ' ? cell_right(title + 1, palette::muted) : cell(title, palette::muted);
    return true;
}

void cell(std::string_view value, Color color) {
    ImGui::TableNextColumn();
    text(value, color);
}

void cell_right(std::string_view value, Color color) {
    ImGui::TableNextColumn();
    text_right(value, color);
}

}  // namespace hitlab::ui
