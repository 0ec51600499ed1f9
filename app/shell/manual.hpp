#pragma once

#include <map>

#include "app/shell/commands.hpp"
#include "core/io/documents/manual_page.hpp"
#include "core/io/files.hpp"
#include "render/renderer.hpp"

namespace hitlab {

/// Shows the manual in a dialog, with a list of its pages.
class ManualDialog {
public:
    /// `folder` holds README.md and docs/.
    void open(const Path& folder);
    /// Returns each paragraph and each row of a table, as a command that opens its section.
    std::vector<Command> passages(const Path& folder);
    /// Call it every frame.
    void draw();

private:
    struct Picture {
        glm::vec2 size{0};
        std::unique_ptr<GpuPicture> copy;
    };

    void list_pages(const Path& folder);
    void go_to(const Path& page, std::string anchor = {});
    void draw_block(const ManualBlock& block);
    void draw_table(const ManualBlock& table);
    /// Draws wrapped text in the rest of the row. A link that is clicked is left in `clicked_`.
    void draw_text(const StyledText& text, bool is_bold = false);
    void draw_picture(const std::string& file);

    bool opening_ = false;
    std::vector<std::pair<std::string, Path>> pages_;
    Path page_;
    std::vector<ManualBlock> blocks_;
    std::map<std::string, Picture> pictures_;
    /// The heading to scroll to, which is empty for the top.
    std::optional<std::string> anchor_;
    std::string clicked_;
};

}  // namespace hitlab
