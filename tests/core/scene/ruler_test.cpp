#include "core/io/documents/scene_file.hpp"
#include "core/view/pick/picking.hpp"
#include "core/view/pick/rulers.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

using Feature = SnappedPoint::Feature;

Stage two_cubes() {
    return Stage(
        must(parse_scene(R"({"objects": [{"model": "cube"}, {"model": "cube", "position": [3, 0, 0], "scale": 2}]})",
                         ""))
            .scene);
}

TEST(Snapping, TakesAVertexThenAnEdgeThenTheFace) {
    const Stage stage = two_cubes();
    for (const int scale : {1, 2}) {
        const View view({{1.5, 2, 5}, {1, 0, 0}}, glm::ivec2(900, 600) * scale, scale);
        const auto snap = [&](const Vec3& point, const Vec2& off, SnapTo wanted = SnapTo::both) {
            return snap_to_surface(stage, view, must(view.pixel(point)) + off * static_cast<double>(scale), wanted);
        };
        // The cursor comes from all sides, and so also from outside the outline.
        const Vec3 corner(-0.5, -0.5, 0.5);
        for (int i = 0; i < 12; ++i) {
            const SnappedPoint found = must(snap(corner, Vec2(std::cos(i), std::sin(i)) * 8.0));
            EXPECT_EQ(found.feature, Feature::vertex);
            EXPECT_TRUE(close(found.hit.point, corner, 1e-15));
        }
        EXPECT_FALSE(snap(corner, {-9, 9}));
        EXPECT_FALSE(snap(corner, {-4, 4}, SnapTo::nothing));

        const SnappedPoint on_edge = must(snap({3.3, 1, 1}, {0, 6}));
        EXPECT_EQ(on_edge.feature, Feature::edge);
        EXPECT_EQ(on_edge.hit.object, 1U);
        EXPECT_TRUE(close(on_edge.hit.point * Vec3(0, 1, 1), {0, 1, 1}, 1e-15));
        EXPECT_NEAR(distance(on_edge.edge.first, on_edge.edge.second), 2, 1e-15);
        EXPECT_EQ(must(snap({3.3, 1, 1}, {0, 6}, SnapTo::vertices)).feature, Feature::face);
        EXPECT_EQ(must(snap(corner, {3, -6}, SnapTo::edges)).feature, Feature::edge);
        // Neither a face's diagonal nor a hidden corner attracts the cursor.
        EXPECT_EQ(must(snap({3, 0, 1}, {2, 1})).feature, Feature::face);
        EXPECT_EQ(must(snap({4, -1, -1}, {0, 0})).feature, Feature::face);
    }
}

TEST(Ruler, EachEndGoesWithItsObjectThroughEditsAndSaving) {
    Stage stage = two_cubes();
    const auto lengths = [](const Stage& of) {
        std::vector<double> found;
        for (const PlacedMeasurement& each : measurements_of(of))
            found.push_back(distance(each.measurement.points.front(), each.measurement.points.back()));
        std::ranges::sort(found);
        return found;
    };
    using Lengths = std::vector<double>;
    stage.apply({with_ruler(stage, {}, "gap", std::array<RulerEnd, 2>{{{1, {2, 0, 0}}, {0, {0.5, 0, 0}}}})});
    stage.apply({with_ruler(stage, {}, "side", std::array<RulerEnd, 2>{{{0, Vec3(0.5)}, {0, {0.5, -0.5, 0.5}}}})});
    EXPECT_EQ(lengths(stage), (Lengths{1, 1.5}));

    Object moved = stage.scene()[1];
    moved.transform.position.x = 5;
    stage.apply({{{1, moved}}});
    EXPECT_EQ(lengths(stage), (Lengths{1, 3.5}));

    const std::string text = scene_text(stage.scene(), {}, "");
    EXPECT_NE(text.find("\"version\": 1"), std::string::npos);
    EXPECT_EQ(text.find("measurements"), std::string::npos);
    const LoadedScene opened = must(parse_scene(text, ""));
    EXPECT_TRUE(opened.warnings.empty());
    EXPECT_EQ(lengths(Stage(opened.scene)), (Lengths{1, 3.5}));

    const Stage::Edit undo_copies = stage.apply({copies_of(stage.scene(), std::array<ObjectId, 2>{0, 1}, 2)});
    EXPECT_EQ(lengths(stage), (Lengths{1, 1, 3.5, 3.5}));
    stage.apply(undo_copies);

    const Stage::Edit undo_deleting = stage.apply({{{1, std::nullopt}}});
    EXPECT_EQ(lengths(stage), (Lengths{0, 1}));
    stage.apply(undo_deleting);

    const auto all = measurements_of(stage);
    const auto gap = std::ranges::find(all, "gap", [](const PlacedMeasurement& each) { return each.measurement.name; });
    stage.apply({without_measurements(stage, {gap->place, must(gap->other_end)})});
    EXPECT_EQ(lengths(stage), (Lengths{1}));
}

}  // namespace
}  // namespace hitlab::test
