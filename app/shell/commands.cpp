#include "app/shell/commands.hpp"

#include <imgui_stdlib.h>

#include "core/base/text.hpp"

namespace hitlab {
namespace {

constexpr std::size_t max_found = 12, max_passages = 5;

/// Returns a label without ImGui's hidden id.
std::string visible_label(std::string_view label) {
    return std::string(trim(label.substr(0, label.find("##"))));
}

/// Ranks a command for a query, the best first: by the start of its label, its label, its place, and its details. It is
/// nothing if a word of the query is in none of them.
std::optional<int> rank_for(const std::string& query, const std::array<std::string, 3>& texts) {
    int rank = lower_case(texts[0]).starts_with(query) ? 0 : 1;
    for (const std::string_view word : split(query, ' ')) {
        const auto* const found = std::ranges::find_if(
            texts, [&](const std::string& text) { return lower_case(text).find(word) != std::string::npos; });
        if (found == texts.end()) return std::nullopt;
        rank += 2 * static_cast<int>(found - texts.begin());
    }
    return rank;
}

}  // namespace

void draw_actions(std::span<const Action> actions) {
    for (const Action& action : actions) {
        if (action.label.empty()) {
            ImGui::Separator();
        } else if (action.run) {
            if (ui::menu_item(action.label, action.shortcut, action.checked, action.enabled)) action.run();
        } else if (ui::begin_menu(action.label.c_str(), action.enabled)) {
            draw_actions(action.submenu);
            ImGui::EndMenu();
        }
    }
}

void run_shortcuts(const Context& context, std::span<const Action> actions) {
    for (const Action& action : actions) {
        if (action.key.key != 0 && action.enabled && context.pressed(action.key)) action.run();
        run_shortcuts(context, action.submenu);
    }
}

void CommandSearch::add_actions(std::vector<Command>& commands, std::span<const Action> actions,
                                const std::string& place) {
    for (const Action& action : actions) {
        if (!action.enabled) continue;
        if (action.run)
            commands.push_back(
                {action.label, action.shortcut ? place + ", " + action.shortcut : place, {}, action.run});
        add_actions(commands, action.submenu, place.empty() ? action.label : place + " > " + action.label);
    }
}

std::vector<Command> CommandSearch::matching(std::span<const Action> menus,
                                             std::span<const SearchedPanel> panels) const {
    std::vector<Command> all;
    add_actions(all, menus, {});
    for (const ui::ControlEntry& control : controls_) {
        const auto panel = std::ranges::find(panels, control.page, &SearchedPanel::name);
        const std::string label = visible_label(control.label), section = visible_label(control.section);
        const std::string place = section.empty() || section == label ? control.page : control.page + " > " + section;
        // A unit or an axis means nothing without a tip, and a vector has three fields of one name.
        if (panel == panels.end() || (label.size() < 3 && control.tip.empty()) ||
            (!all.empty() && all.back().label == label && all.back().place == place))
            continue;
        all.push_back(
            {label.size() < 3 ? label + ". " + control.tip : label, place, control.tip, [control, show = panel->show] {
                 show();
                 ui::Theme::current().summoned = control;
             }});
    }
    std::vector<std::pair<int, std::size_t>> ranked;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (const std::optional<int> rank =
                rank_for(lower_case(trim(query_)), {all[i].label, all[i].place, all[i].details}))
            ranked.emplace_back(*rank, i);
    }
    std::ranges::sort(ranked);
    std::vector<Command> best;
    for (const auto& [rank, index] : std::span(ranked).first(std::min(ranked.size(), max_found)))
        best.push_back(std::move(all[index]));
    // The manual knows the commands that do not apply just now, and other words for them.
    const std::size_t limit = query_.size() < 3 ? 0 : std::min(best.size() + max_passages, max_found);
    for (const Command& passage : passages_) {
        if (best.size() < limit && std::ranges::count(best, passage.label, &Command::label) == 0 &&
            rank_for(lower_case(trim(query_)), {passage.label, {}, passage.details}))
            best.push_back(passage);
    }
    return best;
}

std::optional<std::size_t> CommandSearch::draw_list(std::span<const Command> commands, bool entered) {
    if (commands.empty()) ui::note("No command and no page of the manual has those words.");
    highlighted_ = std::clamp(highlighted_, 0, std::max(0, static_cast<int>(commands.size()) - 1));
    std::optional<std::size_t> chosen;
    for (int i = 0; i < std::ssize(commands); ++i) {
        ImGui::PushID(i);
        const float width = ImGui::GetContentRegionAvail().x;
        const std::string place = ui::shortened(commands[i].place, 0.5F * width);
        if (ui::selectable(ui::shortened(commands[i].label, width - ImGui::CalcTextSize(place.c_str()).x - ui::px(10)),
                           i == highlighted_) ||
            (entered && i == highlighted_))
            chosen = i;
        ui::tooltip(commands[i].details);
        ImGui::SameLine(ui::px(20));
        ui::text_right(place, palette::muted);
        ImGui::PopID();
    }
    return chosen;
}

void CommandSearch::draw(Context& context, std::span<const Action> menus, std::span<const SearchedPanel> panels) {
    if (patience_ > 0 && --patience_ == 0) ui::Theme::current().summoned.reset();
    if (patience_ > 0) context.keep_moving();

    const float width = ui::px(190), right = ImGui::GetWindowWidth() - ui::px(10);
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), right - width));
    ImGui::PushStyleColor(ImGuiCol_Text, ui::packed(palette::muted));
    opening_ |=
        ui::button("Search commands   F3", "Find any menu item or button by its name.", ui::Emphasis::plain, width);
    ImGui::PopStyleColor();
    if (std::exchange(opening_, false)) {
        controls_ = ui::controls_of([&] {
            for (const SearchedPanel& panel : panels) ui::searchable(panel.name, panel.content);
        });
        if (passages_.empty()) passages_ = read_manual_();
        query_.clear();
        highlighted_ = 0;
        ImGui::OpenPopup("search");
    }
    if (!ImGui::IsPopupOpen("search")) return;
    ImGui::SetNextWindowPos({right, 0}, ImGuiCond_Always, {1, 0});
    ImGui::SetNextWindowSize({std::min(ui::px(460), right), 0});
    if (!ImGui::BeginPopup("search")) return;

    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    const auto step = [](ImGuiInputTextCallbackData* data) {
        *static_cast<int*>(data->UserData) += data->EventKey == ImGuiKey_UpArrow ? -1 : 1;
        return 0;
    };
    const std::string before = query_;
    const bool entered = ImGui::InputTextWithHint(
        "##query", "Type what you want to do", &query_,
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackHistory, step, &highlighted_);
    ui::Theme::current().want_glyphs(query_);
    if (query_ != before) highlighted_ = 0;
    const std::vector<Command> commands = matching(menus, panels);
    const std::optional<std::size_t> chosen = draw_list(commands, entered);
    if (chosen) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    if (!chosen) return;
    commands[*chosen].run();
    patience_ = 5;
}

}  // namespace hitlab
