#pragma once

#include <functional>

#include "core/io/files.hpp"

namespace hitlab::ui {

/// Chooses a file inside the window, so it needs nothing from the desktop.
class FileDialog {
public:
    struct Request {
        std::string title;
        /// With their dots. When saving, the first is added to a name that has none of them. With none at all, a
        /// folder is chosen, which need not exist yet if it is for saving.
        std::vector<std::string> extensions;
        /// Given for saving, and empty for opening.
        std::string suggested_name;
        std::function<void(const Path&)> on_chosen;
    };

    void ask(Request request);
    void set_folder(const Path& folder);
    /// Call it every frame.
    void draw();

private:
    struct Entry {
        bool is_file;
        std::string name;
    };

    void draw_entries();
    /// True once a file is settled on.
    bool accept();
    bool accept_folder(const Path& path);
    void finish(const Path& path);
    [[nodiscard]] bool wants_folder() const { return request_.extensions.empty(); }
    [[nodiscard]] bool is_saving() const { return !request_.suggested_name.empty(); }

    Request request_;
    Path folder_, confirmed_;
    std::vector<Entry> entries_;
    std::string name_, problem_;
    bool opening_ = false, focus_name_ = false, entry_chosen_ = false;
};

}  // namespace hitlab::ui
