#include "core/io/documents/manual_page.hpp"

#include "core/base/text.hpp"

namespace hitlab {
namespace {

StyledText styled_text(std::string_view text, const std::string& link = {}) {
    StyledText spans;
    const auto add = [&](std::string_view piece, TextSpan::Style style) {
        if (!spans.empty() && spans.back().style == style && spans.back().link == link)
            return void(spans.back().text += piece);
        spans.push_back({std::string(piece), style, link});
    };
    for (bool is_bold = false; !text.empty();) {
        const std::size_t code_end = text[0] == '`' ? text.find('`', 1) : std::string_view::npos;
        const std::size_t label_end = text[0] == '[' ? text.find("](") : std::string_view::npos;
        std::size_t taken = 1;
        if (code_end != std::string_view::npos) {
            add(replace_all(std::string(text.substr(1, code_end - 1)), "\\|", "|"), TextSpan::Style::code);
            taken = code_end + 1;
        } else if (label_end != std::string_view::npos && text.find(')', label_end) != std::string_view::npos) {
            taken = text.find(')', label_end) + 1;
            const std::string target(text.substr(label_end + 2, taken - label_end - 3));
            std::ranges::move(styled_text(text.substr(1, label_end - 1), target), std::back_inserter(spans));
        } else if (text.starts_with("**")) {
            is_bold = !is_bold;
            taken = 2;
        } else if (text[0] != '*' && !text.starts_with("![")) {
            taken = text[0] == '\\' && text.size() > 1 ? 2 : 1;
            add(text.substr(taken - 1, 1), is_bold ? TextSpan::Style::bold : TextSpan::Style::plain);
        }
        text.remove_prefix(taken);
    }
    return spans;
}

std::vector<StyledText> table_cells(std::string_view row) {
    std::vector<StyledText> cells;
    for (std::size_t start = 1, i = 1; i < row.size(); ++i) {
        if (row[i] != '|' || row[i - 1] == '\\') continue;
        cells.push_back(styled_text(trim(row.substr(start, i - start))));
        start = i + 1;
    }
    return cells;
}

/// Returns the length of the "- " or "12. " that a line starts with, or 0.
std::size_t bullet_length(std::string_view line) {
    const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
    return line.starts_with("- ") ? 2 : digits > 0 && line.substr(digits).starts_with(". ") ? digits + 2 : 0;
}

/// Takes the lines that continue a paragraph, and returns them joined to its first.
std::string whole_paragraph(std::string_view first, std::string_view& rest) {
    std::string text(first);
    for (std::string_view ahead = rest; !ahead.empty(); rest = ahead) {
        const std::string_view line = trim(take_line(ahead));
        if (line.empty() || bullet_length(line) > 0 || line.starts_with("```") || line.starts_with('|')) break;
        text += ' ';
        text += line;
    }
    return text;
}

}  // namespace

std::vector<ManualBlock> parse_manual_page(std::string_view markdown) {
    using Kind = ManualBlock::Kind;
    std::vector<ManualBlock> blocks;
    const auto add = [&](Kind kind, StyledText text) {
        blocks.emplace_back(ManualBlock{kind}).rows.emplace_back().push_back(std::move(text));
    };
    for (bool in_table = false; !markdown.empty();) {
        const std::string_view line = trim(take_line(markdown));
        if (!std::exchange(in_table, line.starts_with('|')) && in_table) blocks.push_back({Kind::table});
        if (in_table) {
            if (!line.starts_with("|-") || blocks.back().rows.empty()) blocks.back().rows.push_back(table_cells(line));
        } else if (line.starts_with("```")) {
            std::string code;
            for (std::string_view next; !markdown.empty() && !trim(next = take_line(markdown)).starts_with("```");)
                code += std::string(code.empty() ? "" : "\n") + std::string(next);
            add(Kind::code, {{code, TextSpan::Style::code}});
        } else if (line.starts_with('#')) {
            add(Kind::heading, styled_text(trim(line.substr(std::min(line.find(' '), line.size())))));
        } else if (const std::size_t bullet = bullet_length(line); bullet > 0) {
            StyledText text = styled_text(whole_paragraph(line.substr(bullet), markdown));
            text.insert(text.begin(), {line[0] == '-' ? "·" : std::string(line.substr(0, bullet - 1))});
            add(Kind::item, std::move(text));
        } else if (!line.empty()) {
            add(Kind::paragraph, styled_text(whole_paragraph(line, markdown)));
        }
    }
    return blocks;
}

std::string anchor_of(const StyledText& heading) {
    std::string anchor;
    for (const TextSpan& span : heading) anchor += replace_all(lower_case(span.text), " ", "-");
    std::erase_if(anchor,
                  [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-' && letter != '_'; });
    return anchor;
}

}  // namespace hitlab
