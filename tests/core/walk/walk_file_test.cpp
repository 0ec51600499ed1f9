#include "core/io/documents/scene_fields.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

TEST(SceneNotes, KeepThePlayerAndPinnedShapesWhereAnOlderHitlabDoesNotMisreadThem) {
    const Quat turn = angleAxis(0.7, Vec3(0, 0.6, 0.8));
    SceneNotes notes;
    notes.walk = {{0.25, 1.5, 0.1, 50, 0b101, 1.2, 6, 20, 0.9, false},
                  Vec3(1, 2, 3),
                  {{FindingKind::trap, {4, 5, 6}}},
                  {{FindingKind::fall}, {std::nullopt, "Grass \"*", 3}},
                  std::array{Vec3(-1), Vec3(2)}};
    notes.pinned_casts = {{.radius = 0.5},
                          {.kind = QueryKind::all, .shape = QueryShape::capsule(0.25, 2, turn)},
                          {.kind = QueryKind::overlap, .shape = QueryShape::box({1, 0, 3}, turn)},
                          {.kind = QueryKind::penetration, .radius = 2}};
    const JsonDocument document = must(JsonDocument::parse(Json::object(notes_json(notes)).text()));
    EXPECT_EQ(document.root()["pinned_casts"].items().size(), 1U);
    const SceneNotes read = read_notes(document.root());
    must(document.status());
    EXPECT_EQ(read.walk, notes.walk);
    ASSERT_EQ(read.pinned_casts.size(), 4U);
    for (std::size_t i = 0; i < 4; ++i) {
        const QueryShape before = notes.pinned_casts[i].swept(), after = read.pinned_casts[i].swept();
        EXPECT_EQ(read.pinned_casts[i].kind, notes.pinned_casts[i].kind);
        EXPECT_EQ(after.half, before.half);
        EXPECT_EQ(after.radius, before.radius);
        EXPECT_TRUE(close(after.axes * Vec3(1, 2, 3), before.axes * Vec3(1, 2, 3)));
    }
}

}  // namespace
}  // namespace hitlab::test
