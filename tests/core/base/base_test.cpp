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
    EXPECT_EQ(decode_text("\xFF\xFEv\0\x21\x6A\x3D\xD8\x00\xDE"s), "v模😀");
    EXPECT_EQ(decode_text("\0v\0 \0\x31"s), "v 1");
    EXPECT_EQ(as_utf8("ma\xDF\x65 \x80"), "maße €");
    EXPECT_EQ(format_seconds(999.7e-9), "1 µs");
    EXPECT_EQ(format_metres(0.0421), "4.21 cm");
}

}  // namespace
}  // namespace hitlab::test
