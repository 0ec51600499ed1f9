#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

TEST(Profiler, NestsScopesAndRecordsNothingWhenOff) {
    { const ProfileScope unseen("off"); }
    Profiler::enable(true);
    {
        const ProfileScope outer("outer");
        const ProfileScope inner("inner");
    }
    Profiler::enable(false);
    const std::vector<ProfileEvent> events = Profiler::instance().collect();
    ASSERT_EQ(events.size(), 2U);
    EXPECT_STREQ(events[0].name, "outer");
    EXPECT_EQ(events[1].depth, 1);
    EXPECT_LE(events[0].start, events[1].start);
    EXPECT_GE(events[0].seconds, events[1].seconds);
}

TEST(Text, DecodesWhatEditorsSave) {
    using namespace std::string_literals;
    for (const std::string& bytes :
         {"\xFF\xFEv\0\x21\x6A\x3D\xD8\x00\xDE"s, "\xFE\xFF\0v\x6A\x21\xD8\x3D\xDE\x00"s,
          "\xFF\xFE\0\0v\0\0\0\x21\x6A\0\0\x00\xF6\x01\0"s, "\0\0\xFE\xFF\0\0\0v\0\0\x6A\x21\0\x01\xF6\x00"s,
          "\xEF\xBB\xBF\xEF\xBB\xBFv模😀"s})
        EXPECT_EQ(must(decode_text(bytes)), "v模😀");
    EXPECT_TRUE(fails_with(decode_text("\0v\0 \0\x31"s), "without a byte-order mark; if it is text, save it as UTF-8"));
    EXPECT_TRUE(fails_with(decode_text("\xFF\xFE\x3D\xD8v\0"s), "damaged"));
    EXPECT_EQ(must(decode_text("ma\xDF\x65 \x80")), "ma\uFFFDe \uFFFD");
    EXPECT_EQ(must(transcode_text("ma\xDF\x65")), "ma\xDF\x65");
    EXPECT_EQ(excerpt("\xE9t\xC3\xA9\n\xF0\x9F\x98\x80\xF0"), "\uFFFDté 😀\uFFFD");
}

TEST(Text, FormatsInTheHandiestUnit) {
    EXPECT_EQ(format_seconds(999.7e-9), "1 µs");
    EXPECT_EQ(format_metres(0.0421), "4.21 cm");
}

}  // namespace
}  // namespace hitlab::test
