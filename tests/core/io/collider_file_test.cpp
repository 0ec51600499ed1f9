#include "core/convert/collider_import.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

TEST(ColliderFile, VersionTwoOpensWholeAndIsWrittenBackTheSame) {
    const std::string text = must(read_text(source_folder / "tests/fixtures/collider_v2.json"));
    const ColliderFile file = must(parse_collider_file(text));
    EXPECT_EQ(type_of(file.collider->parts().at(0)), ShapeType::cylinder);
    EXPECT_EQ(each_name(*file.collider), (std::vector<std::string>{"drum \"模型\"", ""}));
    EXPECT_EQ(file.import, (ImportOptions{0.001, UpAxis::z}));
    EXPECT_TRUE(file.warnings.empty());
    EXPECT_EQ(collider_file_text(*file.collider, file.import), text);
}

TEST(ColliderFile, NamesAndAnImportStayAtVersionOne) {
    const std::string text =
        collider_file_text(Collider(std::vector{Part{unit_cube, "lid"}}), ImportOptions{2, UpAxis::z});
    EXPECT_NE(text.find("\"version\": 1,"), std::string::npos);
}

TEST(ColliderFile, KnowsItsModelHoweverThatIsRead) {
    const ScratchFolder scratch;
    const auto model = [&](const std::string& text, const ImportOptions& import = {}) {
        return must(load_asset(scratch.write("model.obj", text), import));
    };
    const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 0.3 0\nv 0 0 0.7\n", faces = "f 1 3 2\nf 1 2 4\n";
    const std::string text = collider_file_text(Collider(std::vector{Part{unit_cube}}), *model(corners + faces));
    EXPECT_NE(text.find("\"version\": 1"), std::string::npos);
    const ColliderFile file = must(parse_collider_file(text));
    EXPECT_EQ(file.warnings, std::vector<std::string>());
    EXPECT_FALSE(is_for_another_model(file, *model(corners + faces, {0.0254, UpAxis::z})));
    EXPECT_FALSE(is_for_another_model(file, *model(corners + "f 2 4 1\nf 1 3 2\n")));
    EXPECT_TRUE(is_for_another_model(file, *model(corners + "f 1 3 2\nf 2 3 4\n")));
    EXPECT_TRUE(is_for_another_model(file, *model("v 0 0 0\nv 2 0 0\nv 0 0.6 0\nv 0 0 1.4\n" + faces)));
    EXPECT_FALSE(is_for_another_model(ColliderFile(), *model(corners + faces)));
}

TEST(ColliderFile, WarnsOfWhatItIgnores) {
    const ColliderFile file = must(parse_collider_file(R"({"Import": 1, "parts": [
        {"type": "sphere", "centre": [1, 0, 0], "radius": 1, "Name": "a"},
        {"type": "capsule", "center": [1, 0, 0], "a": [0, 0, 0], "b": [0, 1, 0], "radius": 1, "name": 7}]})"));
    EXPECT_EQ(file.warnings,
              (std::vector<std::string>{
                  "parts[0].Name: unknown field, ignored", "parts[0].centre: unknown field, ignored",
                  "parts[1].center: a capsule has no such field, so it is ignored", "Import: unknown field, ignored"}));
    EXPECT_EQ(file.collider->parts()[1].name, "7");
    EXPECT_TRUE(
        fails_with(parse_collider(R"({"parts": [{"type": "cylinder", "a": [1, 1, 1], "b": [1, 1, 1], "radius": 1}]})"),
                   "parts[0]: a cylinder needs"));
}

TEST(ColliderFile, FollowsTheFrameOfItsModel) {
    const Path path = source_folder / "tests/fixtures/collider_v2.json";
    const ColliderFile recorded = must(open_collider(path));
    EXPECT_EQ(recorded.import, (ImportOptions{0.001, UpAxis::z}));
    EXPECT_TRUE(close(recorded.collider->bounds().max, {0.5, 1.5, 0.5}));
    EXPECT_TRUE(close(must(open_collider(path, {0.01})).collider->bounds().max, {5, 15, 5}));
    const ColliderPtr raw = must(open_collider_for(path, {})).collider;
    EXPECT_TRUE(close(raw->bounds().max, {500, 500, 1500}));
    EXPECT_EQ(type_of(raw->parts()[0]), ShapeType::cylinder);
}

}  // namespace
}  // namespace hitlab::test
