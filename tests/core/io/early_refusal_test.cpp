// Each file has an error at its start, which a full read would report before it reached the limit.

#include "core/base/limits.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/documents/scene_limits.hpp"
#include "core/io/models/flat_readers.hpp"
#include "core/io/models/model_file.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

std::string repeated(std::string_view text, std::size_t times) {
    std::string result(text);
    while (result.size() < text.size() * times) result.append(result, 0, text.size() * times - result.size());
    return result;
}

TEST(EarlyRefusal, OnlyObjectsAreCounted) {
    EXPECT_EQ(count_listed_objects(R"({"camera": {}, "notes": {"objects": [{}]}, "children": [{}], "objects": [
        {"name": "\"{[", "collider": {"parts": [{}, {"children": [{}]}]}, /* {} */ "position": [0, 0, 0]}, // {}
        {"objects": [{}], "children": [{"children": [{}]}, {}]}]})"),
              5U);
}

TEST(EarlyRefusal, OfTooManyObjects) {
    EXPECT_TRUE(fails_with(parse_scene("{\"objects\": [?" + repeated("{},", limits::objects + 1) + "]}", ""),
                           "more objects than"));
    EXPECT_TRUE(
        fails_with(parse_scene("{\"objects\": [?" + repeated("{},", limits::objects) + "]}", ""), "not valid JSON"));
}

TEST(EarlyRefusal, OfTooManyTriangles) {
    const std::string face = "f" + repeated(" 1", 50'002) + "\n";
    EXPECT_TRUE(fails_with(parse_obj("v 0\n" + repeated(face, limits::triangles / 50'000) + "f 1 2 3\n", {}),
                           "more triangles than"));

    const ScratchFolder folder;
    const std::string primitive = R"({"attributes": {"POSITION": 0}})";
    const Path path =
        folder.write("many.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "accessors": [{"bufferView": 7, "componentType": 5126, "type": "VEC3", "count": 90000000}],
        "meshes": [{"primitives": [)" +
                                      primitive + "," + primitive + "]}]}");
    EXPECT_TRUE(fails_with(read_model(path), "more triangles than"));
}

}  // namespace
}  // namespace hitlab::test
