#pragma once

#include "app/document/editor.hpp"
#include "app/shell/commands.hpp"
#include "app/shell/manual.hpp"
#include "app/shell/samples.hpp"
#include "app/shell/viewport.hpp"

namespace hitlab {

/// The menu bar, its shortcuts, and the dialogs that they open.
class Menus {
public:
    Menus(Editor& editor, std::function<void(const Path&)> open_folder);
    Menus(const Menus&) = delete;
    Menus& operator=(const Menus&) = delete;

    /// Returns the bar's height. `tools` are the items of the Tools menu, and the search also looks into `panels`.
    float draw(Context& context, Viewport& viewport, std::vector<Action> tools, std::span<const SearchedPanel> panels);
    /// Call it last in a frame. ImGui 1.86 aborts if a tooltip or any other window appears after a dialog in the frame
    /// that opens it.
    void draw_dialogs(Context& context);

    /// Runs `action` once the user has saved or discarded any unsaved changes.
    void leave_scene(std::function<void()> action);
    void ask_to_quit() {
        leave_scene([this] { wants_quit = true; });
    }
    /// Calls Editor::open_generated once the user has saved or discarded any unsaved changes.
    void open_generated(std::string name, std::function<Result<Scene>(Progress&)> make) {
        leave_scene([this, name = std::move(name), make = std::move(make)] { editor_.open_generated(name, make); });
    }

    void offer(std::shared_ptr<Recovery> lost) {
        lost_ = std::move(lost);
        offering_ = lost_ != nullptr;
    }

    bool wants_quit = false;

private:
    std::vector<Action> file_actions(Context& context);
    std::vector<Action> godot_actions(Context& context);
    std::vector<Action> open_actions(const std::vector<Path>& paths, bool are_samples);
    static std::vector<Action> edit_actions(Context& context);
    std::vector<Action> help_actions();
    void save(Context& context, bool ask_for_name, const std::function<void()>& then = {});
    void draw_leaving_dialog(Context& context);
    void draw_conflict_dialog(Context& context);
    void draw_write_back_dialog();
    void draw_help_dialogs(const Context& context);

    Editor& editor_;
    std::function<void(const Path&)> open_folder_;
    std::vector<Path> samples_ = sample_scenes();
    std::function<void()> after_leaving_;
    std::shared_ptr<Recovery> lost_;
    /// The file that another program changed before a save, and the callback that overwrites it.
    Path contested_;
    std::function<void()> replace_contested_;
    bool has_new_conflict_ = false, asking_ = false, helping_ = false, introducing_ = false, offering_ = false;
    CommandSearch search_{[this] { return manual_.passages(manual_folder()); }};
    ManualDialog manual_;
};

}  // namespace hitlab
