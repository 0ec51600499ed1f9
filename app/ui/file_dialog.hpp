#pragma once

#include <functional>

#include "app/system/desktop.hpp"

namespace hitlab::ui {

/// Chooses a file in the system's dialog where there is one, and else inside the window.
class FileDialog {
public:
    using Answer = std::function<void(const Path&)>;

    void ask(desktop::FileQuestion question, Answer on_chosen);
    void set_folder(const Path& folder);
    /// Call it every frame.
    void draw();

private:
    struct Entry {
        bool is_file;
        std::string name;
    };

    void open();
    void draw_entries();
    /// Returns true once a file has been chosen.
    bool accept();
    bool accept_folder(const Path& path);
    void finish(const Path& path);
    [[nodiscard]] bool wants_folder() const { return question_.extensions.empty(); }
    [[nodiscard]] bool is_saving() const { return !question_.suggested_name.empty(); }

    desktop::FileQuestion question_;
    Answer on_chosen_;
    Path folder_, confirmed_;
    std::vector<Entry> entries_;
    std::string name_, problem_;
    bool opening_ = false, focus_name_ = false, entry_chosen_ = false;
};

}  // namespace hitlab::ui
