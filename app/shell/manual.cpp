#include "app/shell/manual.hpp"

#include "app/ui/imgui_backend.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/io/image_file.hpp"

namespace hitlab {
namespace {

constexpr Color code_color = rgb(0xe8c98a), link_color = rgb(0x7db7ff), body_color = rgb(0xc9ced8);

std::string plain_text(const StyledText& text) {
    std::string plain;
    for (const TextSpan& span : text) plain += span.text;
    return plain;
}

}  // namespace

void ManualDialog::open(const Path& folder) {
    opening_ = true;
    list_pages(folder);
    if (page_.empty()) go_to(pages_[0].second);
}

std::vector<Command> ManualDialog::passages(const Path& folder) {
    list_pages(folder);
    std::vector<Command> found;
    for (const auto& [title, page] : pages_) {
        Command section{title, "Manual > " + title};
        for (const ManualBlock& block : parse_manual_page(read_text(page).value_or(""))) {
            if (block.kind == ManualBlock::Kind::heading) {
                section.label = plain_text(block.text());
                section.run = [this, file = page, anchor = anchor_of(block.text())] {
                    opening_ = true;
                    go_to(file, anchor);
                };
            }
            if (block.kind == ManualBlock::Kind::code || !section.run) continue;
            for (const std::vector<StyledText>& row : block.rows) {
                std::vector<std::string> cells;
                std::ranges::transform(row, std::back_inserter(cells), plain_text);
                section.details = join(cells, ": ");
                // What names a control is most likely what is looked for.
                const bool names_control = std::ranges::count(row.back(), TextSpan::Style::bold, &TextSpan::style) > 0;
                found.insert(names_control ? found.begin() : found.end(), section);
            }
        }
    }
    return found;
}

void ManualDialog::list_pages(const Path& folder) {
    if (!pages_.empty()) return;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "docs", ignored)) {
        const std::vector<ManualBlock> blocks =
            parse_manual_page(entry.path().extension() == ".md" ? read_text(entry).value_or("") : "");
        if (!blocks.empty()) pages_.emplace_back(plain_text(blocks[0].text()), entry.path());
    }
    std::ranges::sort(pages_);
    pages_.insert(pages_.begin(), {"Start here", folder / "README.md"});
}

void ManualDialog::go_to(const Path& page, std::string anchor) {
    const Result<std::string> text = read_text(page);
    page_ = page.lexically_normal();
    blocks_ = parse_manual_page(text ? *text : text.error().message);
    ui::Theme::current().want_glyphs(text.value_or(""));
    pictures_.clear();
    anchor_ = std::move(anchor);
}

void ManualDialog::draw_picture(const std::string& file) {
    const auto [entry, is_new] = pictures_.try_emplace(file);
    Picture& picture = entry->second;
    if (const Result<Image> image = is_new ? read_image(page_.parent_path() / file) : fail("known"))
        picture = {glm::vec2(image->width, image->height), std::make_unique<GpuPicture>(*image)};
    if (!picture.copy) return;
    const glm::vec2 size = picture.size * std::min(ui::px(1), ImGui::GetContentRegionAvail().x / picture.size.x);
    ui::Backend::image(picture.copy->texture(), size.x, size.y);
    ImGui::Dummy({size.x, size.y});
}

void ManualDialog::draw_text(const StyledText& text, bool is_bold) {
    if (!text.empty() && text[0].link.ends_with(".png")) return draw_picture(text[0].link);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float right = corner.x + ImGui::GetContentRegionAvail().x, line = ImGui::GetTextLineHeight() + ui::px(3);
    ImVec2 pen = corner;
    for (const TextSpan& span : text) {
        const bool is_strong = is_bold || span.style == TextSpan::Style::bold,
                   is_link = span.link.find(".md") != std::string::npos || span.link.starts_with('#');
        const Color color = is_link                               ? link_color
                            : span.style == TextSpan::Style::code ? code_color
                            : is_strong                           ? palette::text
                                                                  : body_color;
        ImGui::PushFont(is_strong ? ui::Theme::current().bold : ImGui::GetFont());
        for (std::string_view rest = span.text; !rest.empty();) {
            const std::string word(rest.substr(0, std::min(rest.find(' '), rest.size() - 1) + 1));
            rest.remove_prefix(word.size());
            const float width = ImGui::CalcTextSize(word.c_str()).x;
            // A stop or a comma stays with the span that it follows.
            if (pen.x + width > right && pen.x > corner.x && trim(word).size() > 1) pen = {corner.x, pen.y + line};
            ImGui::GetWindowDrawList()->AddText(pen, ui::packed(color), word.c_str());
            if (is_link && ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(pen, {pen.x + width, pen.y + line})) {
                ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
                if (ImGui::IsMouseClicked(0)) clicked_ = span.link;
            }
            if (is_link && rest.empty()) ui::expose_at("link " + span.text, {pen.x + width / 2, pen.y + line / 2});
            pen.x += width;
        }
        ImGui::PopFont();
    }
    ImGui::Dummy({1, pen.y + line - corner.y});
}

void ManualDialog::draw_table(const ManualBlock& table) {
    const std::size_t columns = table.rows[0].size();
    if (columns == 0 ||
        !ImGui::BeginTable("table", static_cast<int>(columns),
                           ImGuiTableFlags_RowBg | ImGuiTableFlags_BordersInnerH | ImGuiTableFlags_PadOuterX))
        return;
    for (std::size_t column = 0; column < columns; ++column) {
        std::size_t longest = 4;
        for (const std::vector<StyledText>& row : table.rows)
            longest = std::max(longest, column < row.size() ? plain_text(row[column]).size() : 0);
        ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, std::sqrt(static_cast<float>(longest)));
    }
    for (const std::vector<StyledText>& row : table.rows) {
        ImGui::TableNextRow();
        for (const StyledText& cell : std::span(row).first(std::min(row.size(), columns))) {
            ImGui::TableNextColumn();
            draw_text(cell, &row == table.rows.data());
        }
    }
    ImGui::EndTable();
}

void ManualDialog::draw_block(const ManualBlock& block) {
    switch (block.kind) {
        case ManualBlock::Kind::heading:
            if (&block != blocks_.data()) ImGui::Dummy({1, ui::px(8)});
            if (anchor_ == anchor_of(block.text())) ImGui::SetScrollHereY(0);
            ui::strong(plain_text(block.text()), palette::selection);
            return ImGui::Separator();
        case ManualBlock::Kind::paragraph: return draw_text(block.text());
        case ManualBlock::Kind::item:
            ui::text(block.text()[0].text, palette::muted);
            ImGui::SameLine(ui::px(30));
            return draw_text({block.text().begin() + 1, block.text().end()});
        case ManualBlock::Kind::code:
            ImGui::Indent();
            ui::note(block.text()[0].text, code_color);
            if (ImGui::IsItemClicked()) ImGui::SetClipboardText(block.text()[0].text.c_str());
            ui::tooltip("Click to copy.");
            return ImGui::Unindent();
        case ManualBlock::Kind::table: return draw_table(block);
    }
}

void ManualDialog::draw() {
    const double height = ImGui::GetIO().DisplaySize.y / ui::px(1);
    if (!ui::begin_dialog("Manual", std::exchange(opening_, false), 1080, 0.92 * height)) return;
    // A link is followed in the next frame, since this one's draw data refers to the page's pictures.
    if (const std::string link = std::exchange(clicked_, {}); !link.empty()) {
        const std::size_t hash = std::min(link.find('#'), link.size());
        go_to(hash == 0 ? page_ : page_.parent_path() / link.substr(0, hash),
              link.substr(std::min(hash + 1, link.size())));
    }
    ImGui::BeginGroup();
    ImGui::BeginChild("pages", {ui::px(250), -ImGui::GetFrameHeightWithSpacing()});
    for (const auto& [title, page] : pages_) {
        if (ui::selectable(title, page.lexically_normal() == page_, ImGuiSelectableFlags_DontClosePopups)) go_to(page);
    }
    ImGui::EndChild();
    const bool closes =
        ui::button("Close", {}, ui::Emphasis::chosen, ui::px(250)) || ui::Theme::current().escape_pressed;
    ImGui::EndGroup();
    ImGui::SameLine();
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::packed(ui::panel_color));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::px(18), ui::px(12)});
    ImGui::BeginChild("page", {0, 0}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
    if (anchor_ == "") ImGui::SetScrollY(0);
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        draw_block(blocks_[i]);
        ImGui::PopID();
    }
    anchor_.reset();
    ImGui::EndChild();
    ImGui::PopStyleColor();
    if (closes) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace hitlab
