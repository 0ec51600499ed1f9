#include <fstream>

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

TEST(Layers, IncludesPointOneWay) {
    const std::vector<std::string> order{
        "core/base/",     "core/geometry/", "core/bvh/",     "core/mesh/",       "core/collider/",   "core/query/",
        "core/asset/",    "core/fit/",      "core/robot/",   "core/measure/",    "core/trajectory/", "core/walk/",
        "core/dynamics/", "core/draw/",     "core/hud/",     "core/scene/",      "core/paint/",      "core/pick/",
        "core/io/",       "core/convert/",  "core/batch/",   "core/experiment/", "render/",          "app/experiments/",
        "app/launcher/",  "app/system/",    "app/document/", "app/ui/",          "app/tools/",       "app/shell/",
        "app/cli/",       "app/main"};
    const auto rank = [&](const std::string& path) {
        return std::ranges::find_if(order, [&](const std::string& folder) { return path.starts_with(folder); }) -
               order.begin();
    };
    int includes = 0;
    for (const char* top : {"core", "render", "app"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder / top)) {
            const std::string file = entry.path().lexically_relative(source_folder).generic_string();
            std::ifstream text(entry.path());
            for (std::string line; entry.is_regular_file() && std::getline(text, line);) {
                if (!line.starts_with("#include ")) continue;
                ++includes;
                const bool is_windowed =
                    line.find("SDL") != std::string::npos || line.find("imgui") != std::string::npos;
                EXPECT_TRUE(line[9] == '<' || rank(line.substr(10)) <= rank(file)) << file << ": " << line;
                EXPECT_TRUE(!is_windowed || rank(file) >= rank("app/ui/")) << file << ": " << line;
                EXPECT_TRUE(line.find("glad") == std::string::npos || file.starts_with("render"))
                    << file << ": " << line;
            }
        }
    }
    EXPECT_GT(includes, 100);
}

}  // namespace
}  // namespace hitlab::test
