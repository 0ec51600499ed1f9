#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The manual's pages as blocks of styled text. Only the Markdown that the manual itself uses is read.

namespace hitlab {

struct TextSpan {
    enum class Style : std::uint8_t { plain, bold, code };

    std::string text;
    Style style = Style::plain;
    /// The target of a link or the file of a picture, or empty.
    std::string link;

    bool operator==(const TextSpan&) const = default;
};

using StyledText = std::vector<TextSpan>;

struct ManualBlock {
    enum class Kind : std::uint8_t { heading, paragraph, item, code, table };

    Kind kind = Kind::paragraph;
    /// A table has rows of cells, of which the first is its head. Any other block has one cell. An item's first span is
    /// its bullet or number.
    std::vector<std::vector<StyledText>> rows;

    [[nodiscard]] const StyledText& text() const { return rows[0][0]; }
};

std::vector<ManualBlock> parse_manual_page(std::string_view markdown);

/// Returns the name by which links refer to a heading, such as "by-hand".
std::string anchor_of(const StyledText& heading);

}  // namespace hitlab
