#include <gtest/gtest.h>

#include "core/base/random.hpp"
#include "core/io/engines/godot/scene_text.hpp"

namespace hitlab::writers {
namespace {

/// Returns a scene in which every gap is filled at random, as people and tools might.
std::string untidy_scene(Random& random) {
    const std::string eol = random.uniform() < 0.5 ? "\n" : "\r\n";
    const auto any_of = [&](std::initializer_list<std::string> texts) {
        return texts.begin()[random.index(texts.size())];
    };
    const auto blank = [&] { return any_of({"", " ", "\t "}); };
    const auto line_end = [&] {
        return any_of({"", " ", " ; a \"remark ["}) + eol + any_of({"", eol, "; [node] = (" + eol});
    };
    std::string text =
        any_of({"", "\xEF\xBB\xBF", "; first" + eol}) + "[gd_scene" + blank() + " format=3" + blank() + "]";
    for (const char* heading : {"sub_resource type=\"BoxShape3D\" id=\"a\"", "node name=\"A]\" groups=[\"x\", \"y\"]",
                                "editable path=\".\""}) {
        text += fmt::format("{}[{}{}]", line_end(), heading, blank());
        for (const char* key : {"first", "\"quoted = key\""}) {
            const std::string value =
                any_of({"1e-3", "SubResource( \"a\" )", fmt::format("\"two{}[lines] \\\" ;\"", eol),
                        fmt::format("{{{0}\"a\": [1, 2]{0}}}", eol)});
            text += fmt::format("{}{}{}{}={}{}", line_end(), blank(), key, blank(), blank(), value);
        }
    }
    return text + any_of({"", line_end()});
}

TEST(GodotText, AFileIsPrintedToTheByteButForTheValueThatIsSet) {
    Random random(1);
    for (int round = 0; round < 300; ++round) {
        const std::string text = untidy_scene(random);
        Result<TscnFile> file = TscnFile::parse(text);
        ASSERT_TRUE(file) << file.error().message << "\n" << text;
        ASSERT_EQ(file->text(), text);

        const std::string value = file->nodes.at(0).properties.get("first");
        file->nodes[0].properties.set("first", "<new>");
        std::string changed = file->text();
        EXPECT_EQ(changed.replace(changed.find("<new>"), 5, value), text);

        file->nodes[0].properties.set("added", "2");
        const Result<TscnFile> again = TscnFile::parse(file->text());
        ASSERT_TRUE(again);
        EXPECT_EQ(again->nodes.at(0).properties.items.size(), 3);
        EXPECT_NE(file->text().find(file->has_crlf ? "\r\nadded = 2" : "\nadded = 2"), std::string::npos);
        EXPECT_EQ(file->has_crlf, text.find('\r') != std::string::npos);
    }
}

}  // namespace
}  // namespace hitlab::writers
