#pragma once

#include <functional>
#include <span>

#include "app/system/desktop.hpp"

namespace hitlab::ui {

/// Chooses a file in the system's dialog where there is one, and else inside the window.
class FileDialog {
public:
    using Answer = std::function<void(const Path&)>;

    void ask(desktop::FileQuestion question, Answer on_chosen);
    void set_folder(const Path& folder);
    /// Call it every frame. The dialog lists the user's usual folders, then `samples`, then those of `recent_files`.
    void draw(const Path& samples, std::span<const Path> recent_files);

private:
    struct Entry {
        bool is_file;
        std::string name;
    };

    void open();
    void list_places(const Path& samples, std::span<const Path> recent_files);
    void draw_places();
    void draw_top_row();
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
    std::vector<std::pair<std::string, Path>> places_;
    std::string name_, problem_;
    /// The name of the folder to make, while the user types it.
    std::optional<std::string> new_folder_;
    bool opening_ = false, focus_name_ = false, entry_chosen_ = false;
};

}  // namespace hitlab::ui
