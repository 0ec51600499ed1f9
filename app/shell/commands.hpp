#pragma once

#include "app/tools/tool.hpp"
#include "app/ui/widgets.hpp"

namespace hitlab {

/// A menu item. An item without a label is a separator.
struct Action {
    std::string label;
    const char* shortcut = nullptr;
    KeyPress key;
    std::function<void()> run;
    bool enabled = true;
    bool checked = false;
    std::vector<Action> submenu;

    /// Returns an item that turns `value` on and off.
    static Action toggle(const char* label, const char* shortcut, KeyPress key, bool& value) {
        return {label, shortcut, key, [&value] { value = !value; }, true, value};
    }
};

void draw_actions(std::span<const Action> actions);
/// Runs the actions whose keys were pressed, at any depth.
void run_shortcuts(const Context& context, std::span<const Action> actions);

/// A panel whose controls the search finds.
struct SearchedPanel {
    std::string name;
    ui::Content content;
    /// Brings the panel into view.
    std::function<void()> show;
};

/// What the search can find. It is also found by the words of its `place` and `details`.
struct Command {
    std::string label, place, details;
    std::function<void()> run;
};

/// The search box in the menu bar. It finds every menu item, every control of the panels, and the manual's passages.
class CommandSearch {
public:
    explicit CommandSearch(std::function<std::vector<Command>()> read_manual) : read_manual_(std::move(read_manual)) {}

    void open() { opening_ = true; }
    /// Draws the box at the right end of the menu bar, and its list while that is open.
    void draw(Context& context, std::span<const Action> menus, std::span<const SearchedPanel> panels);

private:
    static void add_actions(std::vector<Command>& commands, std::span<const Action> actions, const std::string& place);
    [[nodiscard]] std::vector<Command> matching(std::span<const Action> menus,
                                                std::span<const SearchedPanel> panels) const;
    /// Returns the index of the command that was chosen.
    std::optional<std::size_t> draw_list(std::span<const Command> commands, bool entered);

    std::function<std::vector<Command>()> read_manual_;
    std::vector<Command> passages_;
    bool opening_ = false;
    std::string query_;
    int highlighted_ = 0;
    /// The panels' controls, as they were when the list opened.
    std::vector<ui::ControlEntry> controls_;
    /// A chosen control has this many more frames to appear.
    int patience_ = 0;
};

}  // namespace hitlab
