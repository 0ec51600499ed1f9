#include "core/robot/self_collision.hpp"
#include "core/geometry/nearest.hpp"
#include "tests/core/robot/robots.hpp"

namespace hitlab::test {
namespace {

/// Returns the distance from a segment to a triangle. It is convex along the segment, so ternary search finds it.
double segment_to_triangle(const Vec3& a, const Vec3& b, const Corners& triangle) {
    const auto at = [&](double t) { return distance(mix(a, b, t), nearest_on_triangle(triangle, mix(a, b, t))); };
    double low = 0, high = 1;
    for (int i = 0; i < 60; ++i) {
        const double third = (high - low) / 3;
        if (at(low + third) < at(high - third)) {
            high -= third;
        } else {
            low += third;
        }
    }
    return at(low);
}

double distance_by_every_pair(const Mesh& a, const Mesh& b) {
    double nearest = infinity;
    for (const auto& [edges, faces] : {std::pair{&a, &b}, {&b, &a}}) {
        for (std::size_t i = 0; i < 3 * edges->triangles.size(); ++i) {
            const Corners t = edges->corners(i / 3);
            for (std::size_t k = 0; k < faces->triangles.size(); ++k)
                nearest = std::min(nearest, segment_to_triangle(t[i % 3], t[(i + 1) % 3], faces->corners(k)));
        }
    }
    return nearest;
}

Mesh scattered_triangles(Random& random) {
    Mesh mesh;
    for (std::uint32_t i = 0; i < 60; i += 3) {
        const Vec3 center = random.in_ball(1);
        for (int k = 0; k < 3; ++k) mesh.vertices.push_back(center + random.in_ball(0.4));
        mesh.triangles.push_back({i, i + 1, i + 2});
    }
    return mesh;
}

const PairFinding& finding_for(const Robot& robot, const SelfCollision& survey, std::string_view a,
                               std::string_view b) {
    const auto [first, second] = std::minmax({link_named(robot, a), link_named(robot, b)});
    return *std::ranges::find(survey.pairs, LinkPair{first, second}, &PairFinding::links);
}

/// Each link's primitives, larger by `padding`.
SelfCollision survey_of_balls(const Robot& robot, double padding = 0, int poses = 4000) {
    LinkColliders colliders;
    for (const Link& link : robot.links) {
        const Sphere ball = link.visual ? std::get<Sphere>(link.primitives.at(0)) : Sphere{};
        colliders.push_back(link.visual ? make_collider({Sphere{ball.center, ball.radius + padding}}) : nullptr);
    }
    const LinkShapes shapes(robot, colliders);
    return must(survey_self_collision(shapes, must(classify_pairs(shapes)), poses));
}

/// It holds a post still, without bolting it to the base, which would make it adjacent to all that the base carries.
const std::string post_joint = joint_xml("prismatic", "base", "post", "<limit lower='0' upper='0'/>");

TEST(Touch, MeshesAreAsFarApartAsTheirNearestTriangles) {
    Random random(3);
    int touching = 0;
    for (int i = 0; i < 16; ++i) {
        const Mesh first = scattered_triangles(random), second = scattered_triangles(random);
        const Affine here = Transform{random.in_ball(1), random.rotation()}.affine(),
                     there = Transform{random.in_ball(1), random.rotation()}.affine();
        Mesh placed_first, placed_second;
        placed_first.append(first, here);
        placed_second.append(second, there);
        const double expected = distance_by_every_pair(placed_first, placed_second);
        const Touchable a(make_collider({MeshShape(first)})), b(make_collider({MeshShape(second)}));
        EXPECT_NEAR(clearance({a, here}, {b, there}, 10), expected, 1e-8);
        EXPECT_TRUE(are_within({a, here}, {b, there}, expected + 1e-6));
        EXPECT_EQ(are_within({b, there}, {a, here}, 0), expected < 1e-8);
        touching += static_cast<int>(expected < 1e-8);
    }
    EXPECT_TRUE(touching > 2 && touching < 14) << touching;
}

TEST(Touch, EverySolidMeetsAMeshAndABallWhereItsSupportSays) {
    const std::vector<Shape> solids{Sphere{{0, 1, 0}, 0.5}, Capsule{Vec3(0), Vec3(1), 0.3}, Box{Vec3(0), {1, 2, 0.5}},
                                    must(Hull::of({Vec3(0), {0, 0, 2}, 0.7})),
                                    must(Hull::around(sphere_mesh({Vec3(0), 1}, 8).vertices))};
    const Touchable floor(make_collider({MeshShape(grid_mesh({-9, 0, -9}, {0, 0, 18}, {18, 0, 0}, 7))}));
    const Touchable slab(make_collider({Sphere{{50, 0, 0}, 1}, Box{{0, -1, 0}, {9, 1, 9}}}));
    Random random(4);
    for (const Shape& solid : solids) {
        const Affine place = Transform{{0, 4, 0}, random.rotation()}.affine();
        const double lowest = place(support(solid, Vec3(0, -1, 0) * place.linear)).y;
        const Touchable shape(make_collider({solid}));
        const Affine unmoved;
        EXPECT_NEAR(clearance({shape, place}, {floor, unmoved}, 9), lowest, 1e-7) << type_name(solid);
        EXPECT_NEAR(clearance({slab, unmoved}, {shape, place}, 9), lowest, 1e-7) << type_name(solid);
    }
}

TEST(SelfCollision, SharesOfPosesAreThoseOfTheClosedForm) {
    // A ball circles at 1 past a post at 1. They touch within an angle whose chord is the sum of their radii.
    const Robot robot = must(robot_of(ball_link_xml("base", 0.1) + ball_link_xml("post", 0.2, "-1 0 0") +
                                      ball_link_xml("ball", 0.2, "1 0 0") + post_joint +
                                      joint_xml("continuous", "base", "ball", "<axis xyz='0 0 1'/>")));
    const auto share_within = [](double chord) { return 2 * std::asin(chord / 2) / pi; };
    const SelfCollision padded = survey_of_balls(robot, 0.1);
    const PairFinding& pair = finding_for(robot, padded, "post", "ball");
    // Three standard errors of 4,000 poses.
    EXPECT_NEAR(pair.touching, share_within(0.6), 0.019);
    EXPECT_NEAR(pair.false_contacts, share_within(0.6) - share_within(0.4), 0.012);
    EXPECT_NEAR(pair.widest_false_contact, 0.2, 0.005);
    EXPECT_EQ(pair.missed, 0);
    EXPECT_EQ(padded.disagreement(), pair.false_contacts);
    EXPECT_NEAR(survey_of_balls(robot, -0.1).missed, share_within(0.4) - share_within(0.2), 0.012);
}

TEST(SelfCollision, PairsFallIntoFourClasses) {
    const std::string turns = "<axis xyz='0 0 1'/>";
    const Robot robot =
        must(robot_of(ball_link_xml("base", 0.3) + link_xml("frame") + ball_link_xml("hub", 0.3, "0 0 0.2") +
                      ball_link_xml("cap", 0.3, "0 0 0.4") + ball_link_xml("far", 0.1, "2 0 0") +
                      ball_link_xml("post", 0.1, "0 2 0") + ball_link_xml("drone", 0.1, "9 9 9") +
                      joint_xml("continuous", "base", "frame", turns) + joint_xml("continuous", "frame", "hub", turns) +
                      joint_xml("continuous", "hub", "cap", turns) + joint_xml("fixed", "cap", "far") +
                      joint_xml("fixed", "base", "post") + joint_xml("floating", "base", "drone")));
    const SelfCollision survey = survey_of_balls(robot, 0, 500);
    EXPECT_EQ(finding_for(robot, survey, "base", "hub").verdict, PairClass::adjacent);
    EXPECT_EQ(finding_for(robot, survey, "base", "cap").verdict, PairClass::always);
    EXPECT_EQ(finding_for(robot, survey, "base", "far").verdict, PairClass::never);
    EXPECT_EQ(finding_for(robot, survey, "far", "post").verdict, PairClass::sometimes);
    EXPECT_EQ(finding_for(robot, survey, "base", "drone").verdict, PairClass::sometimes);
}

TEST(SelfCollision, JawsAreIgnoredOnlyIfTheyMeetWhereTheirJointEnds) {
    const auto verdict_with = [](double lower) {
        const std::string range = fmt::format("<limit lower='{}' upper='1'/>", lower);
        const Robot robot = must(
            robot_of(ball_link_xml("palm", 0.1, "0 0 9") + ball_link_xml("left", 0.1, "0.1 0 0") +
                     ball_link_xml("right", 0.1, "-0.1 0 0") + joint_xml("prismatic", "palm", "left", range) +
                     joint_xml("prismatic", "palm", "right", range + "<axis xyz='-1 0 0'/><mimic joint='jleft'/>")));
        return finding_for(robot, survey_of_balls(robot, 0, 300), "left", "right").verdict;
    };
    EXPECT_EQ(verdict_with(-0.002), PairClass::closing);
    EXPECT_EQ(verdict_with(-0.15), PairClass::sometimes);
    EXPECT_EQ(verdict_with(0.05), PairClass::never);
}

TEST(SelfCollision, ALinkWhollyInsideAnotherTouchesIt) {
    const Robot robot = must(robot_of(ball_link_xml("base", 0.1, "0 0 9") + ball_link_xml("large", 1) +
                                      ball_link_xml("small", 0.1) + joint_xml("fixed", "base", "large") +
                                      joint_xml("prismatic", "base", "small", "<limit lower='0' upper='0.8'/>")));
    EXPECT_EQ(finding_for(robot, survey_of_balls(robot, 0, 50), "large", "small").false_contacts, 0);
}

TEST(SelfCollision, AContactThatNoSampleFindsIsSearchedFor) {
    // The tip meets the post only with all three slides within about 3% of their ends: in one pose of 100,000.
    const auto slide = [](const char* axis) {
        return fmt::format("<axis xyz='{}'/><limit lower='0' upper='1'/>", axis);
    };
    const auto robot_with_post_at = [&](const char* place) {
        return must(robot_of(ball_link_xml("base", 0.01, "-1 -1 -1") + ball_link_xml("post", 0.02, place) +
                             link_xml("x") + link_xml("y") + ball_link_xml("tip", 0.02) + post_joint +
                             joint_xml("prismatic", "base", "x", slide("1 0 0")) +
                             joint_xml("prismatic", "x", "y", slide("0 1 0")) +
                             joint_xml("prismatic", "y", "tip", slide("0 0 1"))));
    };
    const Robot within = robot_with_post_at("1.01 1.01 1.01"), beyond = robot_with_post_at("1.03 1.03 1.03");
    const PairFinding rare = finding_for(within, survey_of_balls(within, 0, 1000), "post", "tip");
    EXPECT_EQ(rare.touching, 0);
    EXPECT_EQ(rare.verdict, PairClass::sometimes);
    EXPECT_EQ(finding_for(beyond, survey_of_balls(beyond, 0, 1000), "post", "tip").verdict, PairClass::never);
}

TEST(SelfCollision, LinksThatAreBoltedTogetherCountAsOne) {
    const Robot robot = must(robot_of(
        ball_link_xml("base", 0.1) + ball_link_xml("cover", 0.2, "1 0 0") + ball_link_xml("arm", 0.2, "1 0 0") +
        ball_link_xml("tip", 0.1, "1 0 0") + joint_xml("fixed", "base", "cover") +
        joint_xml("continuous", "base", "arm", "<axis xyz='0 0 1'/>") + joint_xml("fixed", "arm", "tip")));
    for (const PairFinding& pair : survey_of_balls(robot, 0, 1).pairs) EXPECT_EQ(pair.verdict, PairClass::adjacent);
}

TEST(SelfCollision, WhatIsFixedToTheWorldBesideARobotIsAnObstacle) {
    const Robot robot = must(robot_of(link_xml("world") + ball_link_xml("base", 0.1) +
                                      ball_link_xml("table", 0.2, "-1 0 0") + ball_link_xml("arm", 0.2, "1 0 0") +
                                      joint_xml("fixed", "world", "base") + joint_xml("fixed", "world", "table") +
                                      joint_xml("continuous", "base", "arm", "<axis xyz='0 0 1'/>")));
    const SelfCollision survey = survey_of_balls(robot, 0, 1);
    EXPECT_EQ(finding_for(robot, survey, "table", "arm").verdict, PairClass::sometimes);
    EXPECT_EQ(finding_for(robot, survey, "base", "arm").verdict, PairClass::adjacent);
}

/// A ball on the second of two joints, both about Z, which swings past a post.
Robot swinging_past(const char* post, double range) {
    const std::string turns = fmt::format("<axis xyz='0 0 1'/><limit lower='{}' upper='{}'/>", -range / 2, range / 2);
    return must(robot_of(ball_link_xml("post", 0.2, post) + ball_link_xml("hub", 0.01) +
                         ball_link_xml("ball", 0.2, "1 0 0") + joint_xml("revolute", "post", "hub", turns) +
                         joint_xml("revolute", "hub", "ball", turns)));
}

TEST(SelfCollision, ClassesComeFromTheMeshesWhateverTheCollidersAndThePoses) {
    const Robot robot = swinging_past("-1 0 0", pi);
    for (const auto& [padding, poses] : {std::pair{0.0, 1}, {5.0, 300}, {-0.005, 12'000}})
        EXPECT_EQ(finding_for(robot, survey_of_balls(robot, padding, poses), "post", "ball").verdict,
                  PairClass::sometimes)
            << padding;
}

TEST(SelfCollision, MeshesThatTouchAtRestAreIgnoredOnlyIfTheyOftenDo) {
    const Robot narrow = swinging_past("1 0 0", 1), wide = swinging_past("1 0 0", 2 * pi);
    EXPECT_EQ(finding_for(narrow, survey_of_balls(narrow, 0, 1), "post", "ball").verdict, PairClass::resting);
    const SelfCollision survey = survey_of_balls(wide, 0, 1);
    EXPECT_EQ(finding_for(wide, survey, "post", "ball").verdict, PairClass::sometimes);
    ASSERT_EQ(survey.starting_contacts.size(), 1);
    EXPECT_TRUE(survey.starting_contacts[0].is_real);
    EXPECT_GT(distance(wide.places(survey.free_pose)[2]({1, 0, 0}), Vec3(1, 0, 0)), 0.4);
}

}  // namespace
}  // namespace hitlab::test
