#include "core/fit/bounding.hpp"
#include "core/fit/hand/part_set.hpp"
#include "core/fit/hand/reshaping.hpp"
#include "tests/core/fit/models.hpp"

namespace hitlab::test {
namespace {

::testing::AssertionResult spans(const Shape& part, const Aabb& expected) {
    const ::testing::AssertionResult low = close(bounds(part).min, expected.min, 1e-6);
    return low ? close(bounds(part).max, expected.max, 1e-6) : low;
}

Part cube_at(double x, std::string name = {}) {
    return {Box{{x, 0, 0}, Vec3(0.5)}, std::move(name)};
}

std::vector<double> places_along_x(const PartSet& set) {
    std::vector<double> places;
    for (const Part& part : set.parts) places.push_back(bounds(part).center().x);
    return places;
}

TEST(PartFace, MovesAloneUnlessItIsARadius) {
    const Box box{Vec3(0), {1, 2, 3}};
    EXPECT_TRUE(spans(with_face_moved(box, box, {1, -1}, 0.5, false), {{-1, -2.5, -3}, {1, 2, 3}}));
    EXPECT_TRUE(spans(with_face_moved(box, box, {1, -1}, 0.5, true), {{-1, -2.5, -3}, {1, 2.5, 3}}));
    const Aabb crushed = bounds(with_face_moved(box, box, {0, 1}, -9, false));
    EXPECT_NEAR(crushed.min.x, -1, 1e-12);
    EXPECT_GT(crushed.size().x, 0);

    const Shape capsule = Capsule{{0, 0, 0}, {0, 2, 0}, 0.5};
    EXPECT_TRUE(
        spans(with_face_moved(capsule, placement_of(capsule), {1, 1}, 1, false), {Vec3(-0.5), {0.5, 3.5, 0.5}}));
    EXPECT_TRUE(spans(with_face_moved(capsule, placement_of(capsule), {0, 1}, 0.25, false),
                      {{-0.75, -0.5, -0.75}, {0.75, 2.5, 0.75}}));
}

TEST(PartSet, AChangeKeepsTheOrderAndPassesOnTheLock) {
    PartSet before{{cube_at(0), cube_at(2), cube_at(4)}, {0}};
    before.parts[1].is_locked = true;
    const PartSet after =
        changed(before, {{0}, {1, {cube_at(1), cube_at(3)}}, {std::nullopt, {cube_at(9)}}}, std::nullopt);
    EXPECT_EQ(places_along_x(after), (std::vector<double>{1, 3, 4, 9}));
    EXPECT_EQ(after.selected, (std::set<std::size_t>{0, 1, 3}));
    EXPECT_EQ(places_along_x({parts_by_lock(collider_of(after.parts), true)}), (std::vector<double>{1, 3}));
}

TEST(PartSet, SymmetryAddsMovesAndDeletesTwins) {
    const Symmetry mirror{0, {1, 0, 0}};
    PartSet set = changed({}, {{std::nullopt, {cube_at(4, "left leg")}}, {std::nullopt, {cube_at(1.1)}}}, mirror);
    EXPECT_EQ(places_along_x(set), (std::vector<double>{4, 1, -2}));
    EXPECT_EQ(set.parts[2].name, "right leg");
    set = changed(set, {{2, {cube_at(-5, "right leg")}}}, mirror);
    EXPECT_EQ(places_along_x(set), (std::vector<double>{7, 1, -5}));
    EXPECT_EQ(set.selected, std::set<std::size_t>{2});
    EXPECT_EQ(places_along_x(changed(set, {{0}}, mirror)), std::vector<double>{1});
}

TEST(PartSet, ALockedHitboxReplacesTheFittedOnesOfItsBone) {
    const std::vector<Part> locked{{unit_cube, "mine", "head"}};
    const std::vector<Part> fitted{{unit_cube, "a", "spine"}, {unit_cube, "b", "head"}};
    EXPECT_EQ(each_name(*collider_of(with_locked_hitboxes(locked, fitted))), (std::vector<std::string>{"mine", "a"}));
}

TEST(Reshaping, WrapsEachShapeInItsOwnType) {
    const std::vector<std::pair<Mesh, ShapeType>> pieces{
        {box_mesh(Box{{1, 2, 3}, {1, 0.2, 3}, mat3_cast(Random(1).rotation())}), ShapeType::box},
        {cylinder_mesh(0.3, 2, 8), ShapeType::cylinder},
        {sphere_mesh({Vec3(0), 2}), ShapeType::sphere},
        {capsule_mesh({{0, 0, 0}, {1, 1, 0}, 0.4}), ShapeType::capsule},
        {lathe_mesh(std::array<Vec2, 3>{{{0, 0}, {1, 0}, {0, 2}}}, 12), ShapeType::hull}};
    for (const auto& [mesh, type] : pieces) {
        const Shape part = must(wrapped(mesh.vertices, {}));
        EXPECT_EQ(type_of(part), type);
        for (const Vec3& vertex : mesh.vertices) {
            const Vec3 outward = normalize_or(vertex - mesh.bounds().center(), upward);
            ASSERT_GE(dot(support(part, outward), outward), dot(vertex, outward) - 1e-6) << type_name(part);
        }
    }
}

TEST(Reshaping, TheHalvesOfASplitFillThePartAndStayOnTheirSides) {
    Random random(4);
    for (int round = 0; round < 20; ++round) {
        const Box box{random.in_ball(3), {0.5, 1, 2}, mat3_cast(random.rotation())};
        const Vec3 normal = round % 2 == 0 ? box.axes[round % 3] : random.direction();
        const Plane plane = Plane::through(box.center + random.in_ball(0.4), normal);
        const auto [below, above] = must(split_part(box, plane));
        EXPECT_EQ(type_of(below), round % 2 == 0 ? ShapeType::box : ShapeType::hull);
        EXPECT_NEAR(volume_of(below) + volume_of(above), 8, 1e-9);
        EXPECT_NEAR(plane.height(support(below, normal)), 0, 1e-9);
        EXPECT_NEAR(plane.height(support(above, -normal)), 0, 1e-9);
    }
    const auto [lower, upper] = must(split_part(Capsule{{0, 0, 0}, {0, 4, 0}, 0.5}, {upward, 1}));
    EXPECT_TRUE(spans(lower, {Vec3(-0.5), {0.5, 1.5, 0.5}}));
    EXPECT_TRUE(spans(upper, {{-0.5, 0.5, -0.5}, {0.5, 4.5, 0.5}}));
    EXPECT_TRUE(fails_with(split_part(unit_cube, {upward, 0.5}), "misses the box"));
}

TEST(Reshaping, AnotherTypeKeepsThePlaceAndTheSize) {
    const Box beam{{1, 2, 3}, {2, 0.5, 0.5}};
    for (const ShapeType type : {ShapeType::capsule, ShapeType::cylinder, ShapeType::hull}) {
        const Shape other = must(retyped(beam, type, nullptr, 64));
        EXPECT_EQ(type_of(other), type);
        EXPECT_TRUE(spans(other, bounds(beam)));
        EXPECT_TRUE(spans(must(retyped(other, ShapeType::box, nullptr, 64)), bounds(beam)));
    }
}

TEST(Reshaping, TighteningLeavesOutWhatOnlyTouchesThePart) {
    const WorkSurface model(model_of(table()));
    // The box reaches up to the underside of the top.
    EXPECT_TRUE(
        spans(must(tightened(Box{{0.6, 0.3, 0.3}, {0.3, 0.4, 0.3}}, model, 64)), {{0.6, 0, 0.3}, {0.7, 0.7, 0.4}}));
    EXPECT_TRUE(fails_with(tightened(Sphere{{0, 0.3, 0}, 0.1}, model, 64), "none of the model"));
    const std::vector<int> labels = model.piece_labels();
    EXPECT_EQ(std::set(labels.begin(), labels.end()).size(), 5U);
}

TEST(WorkSurface, ABoxThatIsDrawnOnAWallIsAsThickAsTheWall) {
    const WorkSurface model(model_of(room()));
    const std::array<Ray, 3> rays{{{{9, 5, 0}, {-1, 0, 0}}, {{9, 1, 1}, {-1, 0, 0}}, {{9, 2, -1}, {-1, 0, 0}}}};
    const Plane wall = must(model.plane_under(rays));
    EXPECT_EQ(wall, (Plane{{1, 0, 0}, 2}));
    EXPECT_TRUE(spans(model.box_behind(axes_on(wall.normal), {2, 0.5, -1}, {2, 2, 1}), {{1.8, 0.5, -1}, {2, 2, 1}}));
    EXPECT_TRUE(
        spans(model.box_behind(axes_on(-wall.normal), {1.8, 0.5, -1}, {1.8, 2, 1}), {{1.8, 0.5, -1}, {2, 2, 1}}));
}

TEST(SnapStops, AreThoseThatTheFacePasses) {
    const Mesh steps = welded(stairs());
    const SnapStops over_third(steps, {{0.75, 0, 0.5}, {0.1, 0.1, 0.1}}, 1);
    EXPECT_NEAR(must(over_third.nearest(0.63, 0.05)).offset, 0.6, 1e-12);
    EXPECT_EQ(must(over_third.nearest(0.63, 0.05)).feature, SnapStops::Feature::face);
    EXPECT_FALSE(over_third.nearest(0.98, 0.05));

    const Mesh cone = welded(lathe_mesh(std::array<Vec2, 4>{{{0, 0}, {1, 0}, {0.5, 1}, {0, 2}}}, 12));
    const SnapStops rising(cone, {Vec3(0), Vec3(2)}, 1);
    EXPECT_EQ(must(rising.nearest(1.9, 0.2)).feature, SnapStops::Feature::vertex);
    EXPECT_FALSE(rising.nearest(1, 0.2)) << "the surface goes straight on there";
}

}  // namespace
}  // namespace hitlab::test
