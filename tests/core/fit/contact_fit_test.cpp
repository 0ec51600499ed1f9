#include <map>
#include <set>

#include "core/base/parallel.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/contact/piece.hpp"
#include "core/fit/goal.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/models/model_file.hpp"
#include "core/mesh/convex_hull.hpp"
#include "tests/core/fit/models.hpp"

namespace hitlab::test {
namespace {

Mesh sample_prop(const std::string& name) {
    return *as_mesh(must(load_asset(source_folder / "assets/models/props" / (name + ".obj")))->surface()->parts()[0]);
}

/// Fails the test unless the result passes the checks.
ColliderPtr passing_fit(const ColliderPtr& model, FitOptions options = {}) {
    options.purpose = FitPurpose::contact;
    options.effort = 0.3;
    ColliderPtr collider = make_collider(must(fit(model, options)));
    const ContactReport report = check_contact(model, collider, options.max_gap);
    EXPECT_TRUE(report.passes()) << report.faults();
    return collider;
}

/// Each part's initial.
std::string types_in(const ColliderPtr& collider) {
    std::string initials;
    for (const Shape& part : collider->parts()) initials += type_name(part)[0];
    return initials;
}

TEST(ContactFit, GivesTheSamplePropsTheirPlainestParts) {
    for (const auto& [name, types] : {std::pair("crate", "b"),
                                      {"barrel", "c"},
                                      {"bottle", "h"},
                                      {"table", "bbbbb"},
                                      {"bench", "bbbb"},
                                      {"doorway", "bbb"}})
        EXPECT_EQ(types_in(passing_fit(model_of(sample_prop(name)))), types) << name;
}

TEST(ContactFit, AnArchedDoorKeepsItsWidthAtEveryHeightBelowTheArch) {
    // A wall 4 wide, 4 high and 0.5 thick, with a door 2 wide whose arch rises from 2 to 2.7.
    Mesh wall = box_mesh(Aabb{{-2, 0, -0.25}, {-1, 4, 0.25}});
    wall.append(box_mesh(Aabb{{1, 0, -0.25}, {2, 4, 0.25}}));
    for (int stone = 0; stone < 8; ++stone) {
        std::vector<Vec3> corners;
        for (const double angle : {pi * stone / 8, pi * (stone + 1) / 8}) {
            for (const double z : {-0.25, 0.25})
                corners.insert(corners.end(),
                               {{std::cos(angle), 2 + 0.7 * std::sin(angle), z}, {std::cos(angle), 4, z}});
        }
        wall.append(must(convex_hull(corners)));
    }
    const ColliderPtr collider = passing_fit(model_of(wall));
    EXPECT_EQ(collider->parts().size(), 3U);
    for (const double height : {0.1, 1.0, 1.9}) {
        for (const double side : {-1, 1})
            EXPECT_NEAR(must(raycast(World(collider), {{0, height, 0}, {side, 0, 0}})).distance, 1, 1e-6) << height;
    }
}

TEST(ContactFit, ARoundBellyStandsOnItsSmallFlatSpot) {
    Random random(3);
    std::vector<Vec3> points;
    for (int i = 0; i < 3000; ++i) {
        Vec3 point = normalize(random.in_ball(1)) * Vec3(1, 0.6, 0.8);
        point.y = std::max(point.y, -0.595);
        points.push_back(point);
    }
    const ColliderPtr pebble = model_of(must(convex_hull(points)));
    const ColliderPtr collider = passing_fit(pebble, {.hull_vertices = 32});
    EXPECT_EQ(check_contact(pebble, collider).stands, true);
    ASSERT_EQ(types_in(collider), "h");
    EXPECT_LE(surface_mesh(collider->parts()[0]).vertices.size(), 32U);
}

TEST(ContactFit, CutsARoomAlongItsFacesWhereverItLies) {
    const Quat turn = angleAxis(0.6, Vec3(0, 1, 0));
    for (const Transform& place :
         {Transform{}, {{250000, -40, 250000}, turn}, {Vec3(0), Random(1).rotation(), Vec3(1e-3)}}) {
        const ColliderPtr model = model_of(room(), place.affine());
        const ColliderPtr collider = passing_fit(model, {.max_gap = 0.25 * place.scale.x});
        EXPECT_EQ(types_in(collider), "bbbbbbbb");
        EXPECT_LT(check_contact(model, collider).gap, 1e-3 * place.scale.x);
    }
}

TEST(ContactFit, NeedsNoCleanMesh) {
    Mesh dirty = table();
    dirty.append(table());
    for (std::size_t i = 0; i < dirty.triangles.size(); i += 3) std::swap(dirty.triangles[i][0], dirty.triangles[i][1]);
    dirty.triangles.push_back({0, 0, 1});
    EXPECT_EQ(types_in(passing_fit(model_of(dirty))), "bbbbb");

    const ColliderPtr sheet = passing_fit(model_of(floor_mesh()));
    EXPECT_EQ(types_in(sheet), "b");
    EXPECT_EQ(sheet->bounds().max.y, 0);
    EXPECT_LT(sheet->bounds().min.y, -0.005);

    const World cup(passing_fit(model_of(lathe_mesh(std::array<Vec2, 3>{{{0, 0}, {0.4, 0}, {0.4, 1}}}, 16))));
    EXPECT_LT(must(sphere_cast(cup, {{0, 2, 0}, {0, -1, 0}}, 0.25)).point.y, 0.1);
}

TEST(ContactFit, MakesStairsARampFromTheFloor) {
    const ColliderPtr collider = passing_fit(model_of(sample_prop("stairs")));
    ASSERT_EQ(types_in(collider), "h");
    const World world(collider);
    const Hit toe = must(raycast(world, {{0, 0.01, 5}, {0, 0, -1}}));
    EXPECT_GT(toe.normal.y, std::cos(pi / 4));
    EXPECT_TRUE(close(must(raycast(world, {{0, 5, -0.7}, {0, -1, 0}})).normal, toe.normal));
}

TEST(ContactFit, IgnoresAKnobUnlessItMustEnclose) {
    const ColliderPtr model = model_of(boxes({{Vec3(0), Vec3(1)}, {{0.45, 0.45, 1}, {0.55, 0.55, 1.06}}}));
    EXPECT_TRUE(close(passing_fit(model)->bounds().max, Vec3(1)));
    EXPECT_EQ(check_contact(model, passing_fit(model, {.enclose = true})).uncovered, 0);
    const ColliderPtr barrel = model_of(sample_prop("barrel"));
    EXPECT_EQ(check_contact(barrel, passing_fit(barrel, {.enclose = true})).uncovered, 0);
}

TEST(ContactFit, UsesOnlyTheShapesAndCornersThatItMay) {
    const ColliderPtr drum = model_of(cylinder_mesh(0.5, 1));
    EXPECT_EQ(type_of(passing_fit(drum)->parts().at(0)), ShapeType::cylinder);
    EXPECT_EQ(types_in(passing_fit(drum, {.shapes = {ShapeType::box, ShapeType::hull}})), "h");
    EXPECT_EQ(types_in(passing_fit(drum, {.shapes = {ShapeType::box}})).find_first_not_of('b'), std::string::npos);
    const ColliderPtr coarse = passing_fit(drum, {.hull_vertices = 12, .shapes = {ShapeType::hull}});
    for (const Shape& part : coarse->parts()) EXPECT_LE(surface_mesh(part).vertices.size(), 12U);
    EXPECT_EQ(
        types_in(passing_fit(model_of(sphere_mesh({Vec3(0), 1}, 12)), {.max_gap = 0.1, .shapes = {ShapeType::sphere}})),
        "s");
    EXPECT_EQ(types_in(passing_fit(model_of(capsule_mesh({Vec3(0), {3, 0, 1}, 0.4})))), "c");
    EXPECT_EQ(types_in(passing_fit(drum, {.shapes = {ShapeType::mesh}})), "m");
    EXPECT_TRUE(fails_with(fit(drum, {.enclose = true, .purpose = FitPurpose::contact, .shapes = {ShapeType::mesh}}),
                           "solid shape"));
}

TEST(ContactFit, KeepsLockedPartsAndSymmetry) {
    const Box top{{0, 0.74, 0}, {0.8, 0.04, 0.5}};
    const ColliderPtr collider = passing_fit(model_of(table()), {.locked = {top}});
    EXPECT_EQ(types_in(collider), "bbbbb");
    EXPECT_EQ(bounds(collider->parts()[0]).min, bounds(top).min);

    const World world(passing_fit(model_of(mug()), {.symmetric = true}));
    Random random(1);
    for (int i = 0; i < 300; ++i) {
        const Vec3 point = random.in_ball(1.5);
        ASSERT_NEAR(must(closest_point(world, point)).distance,
                    must(closest_point(world, point * Vec3(1, 1, -1))).distance, 1e-4);
    }
    const ColliderPtr lopsided = model_of(boxes({{Vec3(0), {3, 1, 1}}, {Vec3(0), {1, 2, 0.5}}}));
    EXPECT_TRUE(fails_with(fit(lopsided, {.symmetric = true, .purpose = FitPurpose::contact}), "no mirror"));
}

Mesh hull_through(const std::vector<Vec2>& profile, const Affine& placement, double half_width) {
    std::vector<Vec3> corners;
    for (const Vec2& point : profile)
        corners.insert(corners.end(), {placement({point, -half_width}), placement({point, half_width})});
    return must(convex_hull(corners));
}

TEST(ContactFit, BracesThatCrossAreNoCopiesOfEachOther) {
    Mesh braces = hull_through({{-2, 0}, {-1.8, 0}, {2, 3}, {1.8, 3}}, {}, 0.05);
    braces.append(hull_through({{2, 0}, {1.8, 0}, {-2, 3}, {-1.8, 3}}, {}, 0.05));
    EXPECT_EQ(passing_fit(model_of(braces))->parts().size(), 2U);
}

TEST(ContactFit, AThinRampIsOneHullThatEndsAtItsTile) {
    const Mesh ramp = hull_through({{-0.59, 0}, {-0.59, 0.02}, {0.59, 1.18}, {0.59, 1.2}}, {}, 0.59);
    const ColliderPtr collider = passing_fit(model_of(ramp));
    EXPECT_EQ(types_in(collider), "h");
    EXPECT_NEAR(collider->bounds().max.x, 0.59, 1e-3);
}

TEST(ContactFit, ASixSidedTileIsNoCylinder) {
    std::vector<Vec2> corners;
    for (int i = 0; i < 6; ++i) corners.emplace_back(std::cos(pi * i / 3), std::sin(pi * i / 3));
    const Mesh tile = hull_through(corners, {Mat3({1, 0, 0}, {0, 0, -1}, {0, 1, 0})}, 0.1);
    const ColliderPtr collider = passing_fit(model_of(tile));
    ASSERT_EQ(types_in(collider), "h");
    EXPECT_NEAR(volume_of(collider->parts()[0]), 0.2 * 1.5 * std::sqrt(3), 1e-6);
}

TEST(ContactFit, AFloorUnderARoofKeepsItsHeight) {
    // A deck with a kerb of 15 cm round it, four posts and a roof.
    std::vector<Aabb> parts{{{-2, 0, -2}, {2, 0.2, 2}}, {{-2, 2.6, -2}, {2, 2.8, 2}}};
    for (const double side : {-2.0, 1.8}) {
        parts.push_back({{side, 0.2, -2}, {side + 0.2, 0.35, 2}});
        for (const double end : {-2.0, 1.8}) parts.push_back({{side, 0.35, end}, {side + 0.2, 2.6, end + 0.2}});
    }
    const World fitted(passing_fit(model_of(boxes(parts))));
    for (const double x : {-1.0, 0.0, 1.2})
        EXPECT_NEAR(raycast(fitted, {{x, 2, 0.5}, -upward}).value().point.y, 0.2, 0.01);
}

TEST(ContactFit, FollowsAHollowThatOpensJustAboveTheFloor) {
    // A lid, open below, whose rim is held 6 cm off the floor by a stud.
    const Mesh lid = boxes({{{-0.5, 0.5, -0.5}, {0.5, 0.6, 0.5}},
                            {{-0.5, 0.06, -0.5}, {-0.3, 0.5, 0.5}},
                            {{0.3, 0.06, -0.5}, {0.5, 0.5, 0.5}},
                            {{-0.3, 0.06, -0.5}, {0.3, 0.5, -0.3}},
                            {{-0.3, 0.06, 0.3}, {0.3, 0.5, 0.5}},
                            {{0.4, 0, 0.4}, {0.5, 0.06, 0.5}}});
    EXPECT_GT(passing_fit(model_of(lid), {.shapes = {ShapeType::hull}})->parts().size(), 1U);
}

TEST(ContactFit, ComesAsNearAsTooFewPartsCan) {
    const FitResult result =
        must(fit_to_goal(model_of(table()), {.parts = 3, .effort = 0.3, .purpose = FitPurpose::contact}));
    EXPECT_FALSE(result.meets_goal);
    EXPECT_LE(result.collider->parts().size(), 3U);
    // A top, and a board for each pair of legs, which are 0.6 apart.
    EXPECT_LT(result.contact->gap, 0.31);
    EXPECT_EQ(result.remedy, "It takes 5 parts. Allow that many, or a wider gap.");
}

TEST(ContactFit, IsTheSameOnAnyNumberOfThreadsAndCanBeCancelled) {
    const ColliderPtr model = model_of(mug());
    const FitOptions options{.effort = 0.1, .purpose = FitPurpose::contact};
    std::array<std::string, 2> texts;
    for (const int threads : {1, 2})
        with_threads(threads, [&] { texts[threads - 1] = collider_text(Collider(must(fit(model, options)))); });
    EXPECT_EQ(texts[0], texts[1]);

    Progress progress;
    int previews = 0;
    const auto stop = [&](const std::vector<Shape>&) {
        ++previews;
        progress.cancel();
    };
    EXPECT_TRUE(check_contact(model, make_collider(must(fit(model, options, {&progress, stop})))).passes());
    EXPECT_EQ(previews, 1);
    EXPECT_EQ(must(fit(model, options, {&progress})).size(), 1U);
}

double height_of(const ColliderPtr& collider, double x, double z) {
    return must(raycast(World(collider), {{x, 50, z}, -upward})).point.y;
}

Mesh shape_fixture(const std::string& name) {
    return *as_mesh(must(load_asset(source_folder / "tests/fixtures/shapes" / name))->solid_surface()->parts()[0]);
}

TEST(ContactFit, AFloorKeepsItsHeightUnderStudsAndBesideAKerb) {
    const ColliderPtr platform =
        passing_fit(model_of(boxes({{{-1, 0, -1}, {1, 0.5, 1}}, {{0.2, 0.5, 0.2}, {0.5, 0.55, 0.5}}})));
    EXPECT_EQ(types_in(platform), "b");
    EXPECT_NEAR(height_of(platform, -0.5, 0), 0.5, 1e-9);

    Mesh road = grid_mesh({-5, 0, 5}, {9, 0, 0}, {0, 0, -10});
    road.append(box_mesh(Aabb{{4, 0, -5}, {5, 0.15, 5}}));
    const ColliderPtr tile = passing_fit(model_of(road));
    EXPECT_EQ(types_in(tile), "bb");
    EXPECT_NEAR(height_of(tile, 3.9, 0), 0, 1e-9);
    EXPECT_NEAR(height_of(tile, 4.1, 0), 0.15, 1e-9);
    EXPECT_LT(tile->bounds().min.y, -0.05);
}

TEST(ContactFit, TheSameThingGetsTheSamePartsWhereverItStands) {
    Mesh tree = lathe_mesh(std::array<Vec2, 4>{{{0, 0}, {0.2, 0}, {0.2, 2.2}, {0, 2.2}}}, 7);
    tree.append(lathe_mesh(std::array<Vec2, 3>{{{0, 2.1}, {1.1, 2.1}, {0, 4}}}, 7));
    Mesh forest = box_mesh(Aabb{{-5, -0.2, -5}, {5, 0, 5}});
    for (const double i : {0, 1, 2}) forest.append(tree, {mat3_cast(angleAxis(i, upward)), {3 * i - 3, 0, i}});
    const ColliderPtr collider = passing_fit(model_of(forest));
    std::map<long long, int> volumes;
    for (const Shape& part : collider->parts()) ++volumes[std::llround(1e6 * volume_of(part))];
    ASSERT_EQ(collider->parts().size(), 7U);
    EXPECT_EQ(volumes.size(), 3U);
}

TEST(ContactFit, ACartGetsRoundWheelsThatTouchTheGround) {
    Mesh cart = box_mesh(Aabb{{-0.6, 0.3, -1.2}, {0.6, 0.9, 1.2}});
    for (const Vec3& hub : {Vec3(0.6, 0.3, 0.8), Vec3(0.6, 0.3, -0.8), Vec3(-0.6, 0.3, 0.8), Vec3(-0.6, 0.3, -0.8)})
        cart.append(cylinder_mesh({hub - Vec3(0.1, 0, 0), hub + Vec3(0.1, 0, 0), 0.3}, 12));
    const ColliderPtr collider = passing_fit(model_of(cart));
    ASSERT_EQ(collider->parts().size(), 5U);
    for (const Shape& part : collider->parts()) {
        if (type_of(part) != ShapeType::box) {
            EXPECT_NEAR(std::get<Cylinder>(part).radius, 0.3, 1e-6);
        }
    }
    const ColliderPtr as_hull = passing_fit(model_of(shape_fixture("wheel.obj")), {.shapes = {ShapeType::hull}});
    ASSERT_EQ(types_in(as_hull), "h");
    for (int i = 0; i < 100; ++i) {
        const Vec3 outward(std::cos(i), std::sin(i), 0);
        EXPECT_NEAR(dot(support(as_hull->parts()[0], outward), outward), 0.35, 0.0035);
    }
}

TEST(ContactFit, ThePlayerPassesLowArchesAndClimbsSteepStairs) {
    for (const char* name : {"arch_1x2.obj", "cave_0.8x2.obj", "gothic_0.8x2.obj"}) {
        const World door(passing_fit(model_of(shape_fixture(name))));
        EXPECT_FALSE(shape_cast(door, {{0, 0.9, 2}, {0, 0, -1}}, PlayerCapsule().shape())) << name;
    }
    const ColliderPtr stairs = passing_fit(model_of(shape_fixture("stairs_0.3x0.25.obj")));
    for (int step = 0; step < 8; ++step) EXPECT_NEAR(height_of(stairs, 0.25 * step + 0.1, 0), 0.3 * step + 0.3, 1e-6);

    // This one has to duck, so only its lower door must stay open.
    const PlayerCapsule child{.radius = 0.15, .height = 0.9, .step = 0.2};
    const ColliderPtr small = model_of(shape_fixture("arch_1x2.obj"), {Mat3(0.5)});
    const World door(make_collider(must(fit(small, {.purpose = FitPurpose::contact, .player = child}))));
    EXPECT_FALSE(shape_cast(door, {{0, 0.45, 2}, {0, 0, -1}}, child.shape()));
    const World scaled(make_collider(must(fit(small, {.purpose = FitPurpose::contact, .max_gap = 0.15, .scale = 2}))));
    EXPECT_FALSE(shape_cast(scaled, {{0, 0.45, 2}, {0, 0, -1}}, child.shape()));
}

TEST(ContactFit, RollingGroundIsAMeshUnlessTheShapesForbidIt) {
    Mesh hills = grid_mesh({-15, 0, 15}, {30, 0, 0}, {0, 0, -30}, 90);
    for (Vec3& vertex : hills.vertices) vertex.y = std::sin(vertex.x / 4) * std::cos(vertex.z / 5);
    const ColliderPtr terrain = passing_fit(model_of(hills));
    ASSERT_EQ(types_in(terrain), "m");
    EXPECT_LT(as_mesh(terrain->parts()[0])->triangles.size(), hills.triangles.size() / 2);
    Random random(1);
    for (int i = 0; i < 200; ++i) {
        const Vec3 place = random.in_ball(15);
        ASSERT_NEAR(height_of(terrain, place.x, place.z), std::sin(place.x / 4) * std::cos(place.z / 5), 0.04);
    }
    const ColliderPtr road =
        passing_fit(model_of(shape_fixture("road_lip.obj")), {.shapes = {ShapeType::box, ShapeType::hull}});
    for (int centimetre = 1; centimetre < 1999; ++centimetre)
        ASSERT_NEAR(height_of(road, centimetre / 100.0, 3), height_of(road, (centimetre + 1) / 100.0, 3), 0.015)
            << centimetre;
}

TEST(ContactFit, AWideBowlIsEqualWedgesOnAWholeFoot) {
    std::vector<Vec2> profile{{0, 0}};
    for (int i = 0; i <= 10; ++i)
        profile.emplace_back(0.03 + 0.05 * std::sin(i * pi / 20), 0.06 - 0.06 * std::cos(i * pi / 20));
    for (int i = 11; i > 0; --i) profile.push_back(profile[i] + Vec2(-0.003 * (i - 1) / 10, 0.003 * (11 - i) / 10));
    profile.emplace_back(0, 0.003);
    const ColliderPtr bowl = passing_fit(model_of(lathe_mesh(profile, 48)), {.parts = 128, .max_gap = 0.003});
    EXPECT_EQ(std::ranges::count_if(bowl->parts(), [](const Shape& part) { return bounds(part).min.y < 1e-4; }), 1);
    std::set<long long> volumes;
    for (const Shape& part : bowl->parts()) volumes.insert(std::llround(1e10 * volume_of(part)));
    EXPECT_LE(4 * volumes.size(), bowl->parts().size());
}

TEST(ContactFit, TransparentTexelsAreNoSurface) {
    const World tree(passing_fit(model_of(shape_fixture("foliage_cards.gltf"))));
    EXPECT_FALSE(raycast(tree, {{1.3, 1.2, 5}, {0, 0, -1}}));
    EXPECT_TRUE(raycast(tree, {{0, 1.2, 5}, {0, 0, -1}}));
    EXPECT_TRUE(raycast(tree, {{0.6, 3.8, 5}, {0, 0, -1}}));
}

TEST(RoughHull, MatchesQhullOnPointsThatAreNearlyInPlanes) {
    Random random(5);
    for (int round = 0; round < 200; ++round) {
        const Mat3 stretch = scaling({1, 4, random.uniform(0.01, 1)});
        std::vector<Vec3> points(60);
        for (Vec3& point : points) point = stretch * (glm::round(random.in_ball(2.4)) + random.in_ball(1e-4));
        const double volume = must(convex_hull(points)).signed_volume();
        ASSERT_NEAR(contact::rough_hull(points, 2e-3, 256).volume, volume, 2e-3 * volume);
    }
}

}  // namespace
}  // namespace hitlab::test
