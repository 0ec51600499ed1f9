#include "core/io/documents/manual_page.hpp"

#include <ranges>

#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

using Style = TextSpan::Style;

TEST(ManualPage, HasStylesLinksListsCodeAndTables) {
    const std::vector<ManualBlock> blocks = parse_manual_page(
        "# By hand, `too`\r\n\r\nPress **Fit**, and\r\nsee [`fit`](fit.md#gap).\r\n2. Two\r\n   lines\r\n"
        "```\r\na *\r\n  b\r\n```\r\n| A | B |\r\n|---|---|\r\n| `x\\|y` | z |\r\n");
    ASSERT_EQ(blocks.size(), 5U);
    EXPECT_EQ(anchor_of(blocks[0].text()), "by-hand-too");
    EXPECT_EQ(
        blocks[1].text(),
        (StyledText{{"Press "}, {"Fit", Style::bold}, {", and see "}, {"fit", Style::code, "fit.md#gap"}, {"."}}));
    EXPECT_EQ(blocks[2].text(), (StyledText{{"2."}, {"Two lines"}}));
    EXPECT_EQ(blocks[3].text(), (StyledText{{"a *\n  b", Style::code}}));
    ASSERT_EQ(blocks[4].rows.size(), 2U);
    EXPECT_EQ(blocks[4].rows[1], (std::vector<StyledText>{{{"x|y", Style::code}}, {{"z"}}}));
}

TEST(ManualPage, NoPageOfTheManualShowsItsMarkup) {
    for (const auto& entry : std::filesystem::directory_iterator(source_folder / "docs")) {
        if (entry.path().extension() != ".md") continue;
        for (const ManualBlock& block : parse_manual_page(must(read_text(entry)))) {
            for (const std::vector<StyledText>& row : block.rows) {
                EXPECT_EQ(row.size(), block.rows[0].size()) << entry.path();
                for (const TextSpan& span : row | std::views::join) {
                    EXPECT_TRUE(span.style == Style::code ||
                                (span.text.find('`') == std::string::npos && span.text.find("](") == std::string::npos))
                        << entry.path() << ": " << span.text;
                }
            }
        }
    }
}

}  // namespace
}  // namespace hitlab::test
