#include "core/fit/common/symmetry.hpp"
#include "core/fit/contact/checks.hpp"
#include "core/geometry/nearest.hpp"
#include "tests/core/fit/models.hpp"

namespace hitlab::test {
namespace {

Box box_between(const Vec3& low, const Vec3& high) {
    return {(low + high) / 2.0, (high - low) / 2.0};
}

ContactReport report_on(const Mesh& model, std::vector<Shape> parts, double max_gap = 0) {
    return check_contact(model_of(model), make_collider(std::move(parts)), max_gap);
}

const Aabb unit_block{Vec3(0), Vec3(1)};

TEST(ContactChecks, MeasureKnownGapsAtAnyPlaceAndScale) {
    for (const Transform& place : placements()) {
        const ContactChecker checker(model_of(box_mesh(unit_cube), place.affine()));
        const auto report_of = [&](const Shape& part) {
            return checker.check(make_collider({transformed(part, place.affine())}));
        };
        const ContactReport wider = report_of(Box{Vec3(0), Vec3(0.6)});
        EXPECT_NEAR(wider.bulge / place.scale.x, 0.1 * std::sqrt(3), 1e-6);
        EXPECT_EQ(wider.uncovered, 0);
        const ContactReport ball = report_of(Sphere{Vec3(0), 0.4});
        EXPECT_NEAR(ball.uncovered / place.scale.x, std::sqrt(0.75) - 0.4, 1e-6);
        EXPECT_NEAR(ball.bulge / place.scale.x, 0.5 - 0.4 / std::sqrt(3), 0.003);
    }
}

TEST(ContactChecks, AgreeWithDenseSamples) {
    Random random(3);
    for (int round = 0; round < 4; ++round) {
        const Mesh mesh = table();
        std::vector<Box> parts(3);
        for (Box& box : parts)
            box = {random.in_ball(0.4) + Vec3(0, 0.9, 0), random.in_box({Vec3(0.1), Vec3(0.4)}),
                   mat3_cast(random.rotation())};
        const World model(model_of(mesh));
        double bulge = 0;
        for (int i = 0; i < 30'000; ++i) {
            const Box& box = parts[i % 3];
            const Vec3 outside = box.center + box.axes * (random.in_box({Vec3(-1.3), Vec3(1.3)}) * box.half);
            const Touch touch = nearest_surface(box, outside);
            const Vec3 point = outside - touch.normal * touch.distance;
            const auto hides = [&](const Box& other) {
                return &other != &box && nearest_surface(other, point).distance < 0.005 * mesh.bounds().diagonal();
            };
            if (std::ranges::none_of(parts, hides)) bulge = std::max(bulge, must(closest_point(model, point)).distance);
        }
        const ContactReport report = report_on(mesh, {parts.begin(), parts.end()});
        EXPECT_GE(report.bulge, bulge * 0.996);
        EXPECT_LE(report.bulge, bulge + 0.015);
    }
}

TEST(ContactChecks, HideOnlyFacesThatTouchAPartOrTheFloor) {
    const auto split_by = [&](double crack) {
        return report_on(box_mesh(unit_block),
                         {box_between(Vec3(0), {0.5, 1, 1}), box_between({0.5 + crack, 0, 0}, Vec3(1))})
            .bulge;
    };
    EXPECT_LT(split_by(0.008), 0.001);
    EXPECT_NEAR(split_by(0.01), 0.5, 0.003);

    Mesh bottomless = box_mesh(unit_block);
    std::erase_if(bottomless.triangles, [&](const Triangle& t) {
        return bottomless.vertices[t[0]].y + bottomless.vertices[t[1]].y + bottomless.vertices[t[2]].y == 0;
    });
    EXPECT_TRUE(report_on(bottomless, {box_between(Vec3(0), Vec3(1))}).passes());
    EXPECT_NEAR(report_on(bottomless, {box_between({0, 0.02, 0}, Vec3(1))}).bulge, 0.5, 0.003);
}

TEST(ContactChecks, TellWhatStandsAndKeepsItsTop) {
    const Mesh cube = box_mesh(unit_block);
    const ContactReport exact = report_on(cube, {box_between(Vec3(0), Vec3(1))});
    EXPECT_EQ(std::tuple(exact.gap, exact.stands, exact.top, exact.openings), std::tuple(0, true, true, std::nullopt));
    EXPECT_EQ(report_on(cube, {box_between({0, 0.004, 0}, Vec3(1))}).stands, false);
    EXPECT_EQ(report_on(cube, {box_between({0.24, 0, 0}, Vec3(1))}).stands, true);
    EXPECT_EQ(report_on(cube, {box_between({0.26, 0, 0}, Vec3(1))}).stands, false);
    EXPECT_EQ(report_on(cube, {Capsule{{0.5, 0.5, 0.5}, {0.5, 0.6, 0.5}, 0.5}}).stands, false);
    EXPECT_EQ(report_on(cube, {box_between(Vec3(0), {1, 1.008, 0.92})}).top, true);
    EXPECT_EQ(report_on(cube, {box_between(Vec3(0), {1, 1.01, 1})}).top, false);
    EXPECT_EQ(report_on(cube, {box_between(Vec3(0), {1, 1, 0.88})}).top, false);

    const ContactReport ball =
        report_on(capsule_mesh({{0, 0, 0}, {0, 3, 0}, 0.3}), {Capsule{{0, 0, 0}, {0, 3, 0}, 0.3}});
    EXPECT_EQ(std::tuple(ball.stands, ball.top, ball.passes()), std::tuple(std::nullopt, std::nullopt, true));
}

TEST(ContactChecks, FindADoorThatIsNarrowed) {
    const Mesh model = room();
    const auto with_jamb = [&](double width) {
        return report_on(model, {MeshShape(model), box_between({-0.5, 0.2, 1.8}, {-0.5 + width, 2.1, 2})});
    };
    EXPECT_EQ(with_jamb(0.22).openings, true);
    const ContactReport narrowed = with_jamb(0.28);
    EXPECT_EQ(narrowed.openings, false);
    EXPECT_LE(narrowed.gap, narrowed.max_gap);
    EXPECT_NEAR(narrowed.checks[3].place.x, 0, 0.01);
    EXPECT_NEAR(narrowed.checks[3].place.z, 1.9, 0.3);
    EXPECT_EQ(report_on(model, {MeshShape(model)}, 0.51).openings, std::nullopt);
}

TEST(ContactChecks, HoldAFloorToACentimetreAwayFromWhatStandsOnIt) {
    const Mesh yard = boxes({{{-5, -1, -5}, {5, 0, 5}}, {{-5, 0, -5}, {5, 2, -4}}});
    const Box wall = box_between({-5, 0, -5}, {5, 2, -4});
    const auto with_slab_to = [&](double top) {
        return report_on(yard, {wall, box_between({-5, -1, -5}, {5, top, 5})});
    };
    EXPECT_EQ(with_slab_to(0.009).floors, true);
    EXPECT_EQ(with_slab_to(-0.011).floors, false);
    EXPECT_NE(with_slab_to(0.05).faults().find("5 cm too high"), std::string::npos) << with_slab_to(0.05).faults();
    const Box slab = box_between({-5, -1, -5}, {5, 0, 5});
    EXPECT_EQ(report_on(yard, {slab, box_between({-5, 0, -5}, {5, 2, -3.75})}).floors, true);
    const ContactReport lip = report_on(yard, {slab, wall, box_between({0, -1, 0}, {1, 0.03, 1})});
    EXPECT_NE(lip.faults().find("a lip of 3 cm"), std::string::npos) << lip.faults();

    // A sheet gets its thickness below, and a hollow with a rim is no floor.
    const ContactReport sheet =
        report_on(grid_mesh({-2, 0, 2}, {4, 0, 0}, {0, 0, -4}), {box_between({-2, -0.1, -2}, {2, 0, 2})});
    EXPECT_EQ(std::tuple(sheet.floors, sheet.stands, sheet.passes()), std::tuple(true, std::nullopt, true));
    const Mesh cup = lathe_mesh(std::array<Vec2, 3>{{{0, 0}, {0.4, 0}, {0.4, 1}}}, 16);
    EXPECT_EQ(report_on(cup, {MeshShape(cup)}).floors, std::nullopt);
}

TEST(ContactChecks, HoldATileToItsSides) {
    const Mesh tile = box_mesh(Aabb{Vec3(0), {4, 0.2, 4}});
    EXPECT_EQ(report_on(tile, {box_between(Vec3(0), {4.0009, 0.2, 4})}).tiles, true);
    EXPECT_EQ(report_on(tile, {box_between(Vec3(0), {4.002, 0.2, 4})}).tiles, false);
    EXPECT_EQ(report_on(tile, {box_between({0, 0, 0.002}, {4, 0.2, 4})}).tiles, false);
    EXPECT_EQ(report_on(tile, {box_between(Vec3(0), {1.9, 0.2, 4}), box_between({2.1, 0, 0}, {4, 0.2, 4})}).tiles,
              false);
    EXPECT_EQ(report_on(cylinder_mesh(2, 0.2), {unit_cube}).tiles, std::nullopt);
}

TEST(ContactChecks, FindADoorOrStairsThatStopThePlayer) {
    // There is a way round this wall, which must not count.
    const std::vector<Aabb> wall{
        {{-2, 0, 0}, {-0.4, 3, 0.3}}, {{0.4, 0, 0}, {2, 3, 0.3}}, {{-0.4, 1.9, 0}, {0.4, 3, 0.3}}};
    const auto with_door = [&](double width, double height) {
        return report_on(boxes(wall),
                         {box_between(wall[0].min, {-width / 2, 3, 0.3}), box_between({width / 2, 0, 0}, wall[1].max),
                          box_between({-0.4, height, 0}, wall[2].max)})
            .passage;
    };
    EXPECT_EQ(with_door(0.62, 1.81), true);
    EXPECT_EQ(with_door(0.58, 1.9), false);
    EXPECT_EQ(with_door(0.8, 1.78), false);
    EXPECT_EQ(
        ContactChecker(model_of(boxes(wall)), 0, Footing::floor, {.height = 2}).check(model_of(boxes(wall))).passage,
        std::nullopt);

    const auto with_ramp_for = [&](double rise) {
        std::vector<Aabb> steps;
        for (const double i : {0, 1, 2, 3, 4, 5})
            steps.push_back({{0.25 * i, rise * i, 0}, {2.5, rise * (i + 1), 1.5}});
        return report_on(boxes(steps), {must(Hull::around(boxes(steps).vertices))}).passage;
    };
    EXPECT_EQ(with_ramp_for(0.24), true);
    EXPECT_EQ(with_ramp_for(0.3), false);
}

TEST(ContactChecks, HoldAWheelToItsRadius) {
    for (const double turn : {0.0, 0.7}) {
        const Vec3 half = angleAxis(turn, upward) * Vec3(0, 0, 0.1);
        const Mesh wheel = cylinder_mesh({-half, half, 0.5}, 48);
        const auto prism = [&](int sides) {
            return must(Hull::around(cylinder_mesh({-half, half, 0.5}, sides).vertices));
        };
        EXPECT_EQ(report_on(wheel, {Cylinder{-half, half, 0.503}}).rolls, true);
        EXPECT_EQ(report_on(wheel, {Cylinder{-half, half, 0.506}}).rolls, false);
        EXPECT_EQ(report_on(wheel, {prism(24)}).rolls, true);
        EXPECT_EQ(report_on(wheel, {prism(16)}).rolls, false);
    }
    EXPECT_EQ(report_on(sphere_mesh({Vec3(0), 1}), {Cylinder{{0, 0, -1}, {0, 0, 1}, 1}}).rolls, false);
    EXPECT_EQ(report_on(cylinder_mesh(0.5, 1), {unit_cube}).rolls, std::nullopt);
}

TEST(ContactChecks, FindACrookedBox) {
    for (const auto& [degrees, is_crooked] :
         {std::pair(0.0, false), {0.01, true}, {1.9, true}, {2.1, false}, {90.0, false}, {91.0, true}}) {
        const Box box{Vec3(0), Vec3(0.5), mat3_cast(angleAxis(glm::radians(degrees), Vec3(0, 1, 0)))};
        EXPECT_EQ(report_on(box_mesh(unit_cube), {box}).crooked, is_crooked) << degrees;
    }
}

TEST(ContactChecks, FailWhatHasNoParts) {
    EXPECT_FALSE(check_contact(model_of(table()), nullptr).passes());
    EXPECT_EQ(report_on(table(), {}).uncovered, infinity);
    EXPECT_FALSE(report_on({{Vec3(0), Vec3(1), Vec3(2)}, {{0, 1, 2}}}, {unit_cube}).passes());
}

TEST(Symmetry, TheMirrorPlaneIsFoundAtAnyPlaceAndScale) {
    for (const Transform& place : placements()) {
        const Plane mirror = must(
            find_mirror(model_of(boxes({{{0, 0, -1}, {3, 1, 1}}, {{0, 1, -0.5}, {1, 2.5, 0.5}}}), place.affine())));
        EXPECT_NEAR(std::abs(dot(mirror.normal, place.rotation * Vec3(0, 0, 1))), 1, 1e-6);
        EXPECT_NEAR(mirror.height(place.affine()(Vec3(1, 1, 0))) / place.scale.x, 0, 1e-4);
    }
}

}  // namespace
}  // namespace hitlab::test
