#include "core/base/parallel.hpp"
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
                                      {"barrel", "h"},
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
    EXPECT_EQ(types_in(passing_fit(drum)), "h");
    EXPECT_EQ(type_of(passing_fit(drum, {.shapes = {ShapeType::hull, ShapeType::cylinder}})->parts().at(0)),
              ShapeType::cylinder);
    EXPECT_EQ(types_in(passing_fit(drum, {.shapes = {ShapeType::box}})).find_first_not_of('b'), std::string::npos);
    const ColliderPtr coarse = passing_fit(drum, {.hull_vertices = 12});
    for (const Shape& part : coarse->parts()) EXPECT_LE(surface_mesh(part).vertices.size(), 12U);
    EXPECT_EQ(
        types_in(passing_fit(model_of(sphere_mesh({Vec3(0), 1}, 12)), {.max_gap = 0.1, .shapes = {ShapeType::sphere}})),
        "s");
    EXPECT_EQ(types_in(passing_fit(model_of(capsule_mesh({Vec3(0), {3, 0, 1}, 0.4})))), "c");
    EXPECT_TRUE(fails_with(fit(drum, {.purpose = FitPurpose::contact, .shapes = {ShapeType::mesh}}), "solid parts"));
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

TEST(ContactFit, ComesAsNearAsTooFewPartsCan) {
    const FitResult result =
        must(fit_to_goal(model_of(table()), {.parts = 3, .effort = 0.3, .purpose = FitPurpose::contact}));
    EXPECT_FALSE(result.meets_goal);
    EXPECT_LE(result.collider->parts().size(), 3U);
    // A top, and a board for each pair of legs, which are 0.6 apart.
    EXPECT_LT(result.contact->gap, 0.31);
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
