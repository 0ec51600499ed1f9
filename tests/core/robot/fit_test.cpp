#include "core/base/parallel.hpp"
#include "core/mesh/shapes.hpp"
#include "core/robot/enclosing_part.hpp"
#include "core/robot/own_geometry.hpp"
#include "core/robot/robot_fit.hpp"
#include "tests/core/robot/robots.hpp"

namespace hitlab::test {
namespace {

/// Returns how far the farthest of many points of a link's visuals lies outside its collider.
double farthest_outside(const Link& link, const ColliderPtr& collider) {
    const Mesh& mesh = *as_mesh(link.visual->parts()[0]);
    const World world(collider);
    Random random(5);
    double farthest = 0;
    for (std::size_t i = 0; i < 20 * mesh.triangles.size(); ++i) {
        const Corners t = mesh.corners(i / 20);
        const Vec3 point =
            i % 20 < 3 ? t[i % 20] : mix(t[0], mix(t[1], t[2], random.uniform()), std::sqrt(random.uniform()));
        farthest = std::max(farthest, closest_point(world, point)->distance);
    }
    return farthest;
}

LinkColliders fitted_links(const Robot& robot, RobotFitOptions options = {}) {
    options.poses = 1;
    return must(fit_robot(robot, options)).colliders();
}

Mesh mesh_of_boxes(std::initializer_list<Aabb> boxes) {
    Mesh mesh;
    for (const Aabb& box : boxes) mesh.append(box_mesh(box));
    return mesh;
}

/// Robots whose meshes are written into a folder.
class RobotFits : public ::testing::Test {
protected:
    std::string mesh_xml(const Mesh& mesh) {
        const std::string name = fmt::format("{}.obj", files_++);
        folder.write(name, obj_text_of(mesh));
        return fmt::format("<mesh filename='{}'/>", name);
    }
    std::string visual_of(const Mesh& mesh) { return visual_xml(mesh_xml(mesh)); }
    static std::string collision_xml(std::string_view geometry, std::string_view origin = "") {
        return fmt::format("<collision><origin {}/><geometry>{}</geometry></collision>", origin, geometry);
    }
    Robot robot_with(const std::string& content) const { return must(robot_of(content, folder.path / "robot.urdf")); }

    ScratchFolder folder;
    const Mesh bracket = mesh_of_boxes({{Vec3(0), {1, 0.2, 0.3}}, {Vec3(0), {0.2, 0.7, 0.3}}});

private:
    int files_ = 0;
};

TEST(EnclosingParts, HoldEveryPointWithTheirPaddingAndKeepToTheirVertices) {
    Random random(1);
    for (int i = 0; i < 60; ++i) {
        // Some clouds are flat, and some are far from the origin.
        const Affine place = Transform{random.in_ball(i % 3 == 0 ? 100 : 1),
                                       random.rotation(),
                                       {1, random.uniform(0.01, 1), i % 5 == 0 ? 0 : 0.5}}
                                 .affine();
        std::vector<Vec3> points;
        for (int k = 0; k < 4 + 10 * i; ++k)
            points.push_back(place(i % 2 ? random.direction() : random.in_box({Vec3(0), Vec3(1)})));
        const auto shape = std::array{ShapeType::hull,    ShapeType::box,      ShapeType::hull,
                                      ShapeType::capsule, ShapeType::cylinder, ShapeType::sphere}[i % 6];
        const PartStyle style{{shape}, 8 + i, 1, i % 4 == 0 ? 0.05 : 0};
        const Shape part = enclosing_part(points, style);
        EXPECT_EQ(type_of(part), shape);
        if (const auto* hull = std::get_if<Hull>(&part)) {
            EXPECT_LE(std::ssize(hull->mesh().vertices), style.vertices);
        }
        const World world(make_collider({part}));
        for (const Vec3& point : points)
            ASSERT_EQ(must(closest_point(world, point + random.direction() * style.padding)).distance, 0) << i;
    }
}

TEST_F(RobotFits, AHollowIsKeptWhicheverWayItOpens) {
    const Robot robot = robot_with(link_xml("cup", visual_of(mesh_of_boxes({{{-1, 0.8, -1}, {1, 1, 1}},
                                                                            {{-1, 0, -1}, {-0.8, 1, 1}},
                                                                            {{0.8, 0, -1}, {1, 1, 1}},
                                                                            {{-1, 0, -1}, {1, 1, -0.8}},
                                                                            {{-1, 0, 0.8}, {1, 1, 1}}}))));
    const ColliderPtr collider = fitted_links(robot, {.all = {.max_gap = 0.05}})[0];
    EXPECT_NEAR(must(raycast(World(collider), {{0, -1, 0}, {0, 1, 0}})).point.y, 0.8, 0.05);
    EXPECT_NEAR(measure_link_gap(robot.links[0].visual, {}, make_collider({Box{{0, 0.5, 0}, {1, 0.5, 1}}})).bulge, 0.8,
                0.004);
}

TEST_F(RobotFits, TheSampleArmIsEnclosedWithinItsGapOrItsBudget) {
    constexpr double gap = 0.004;
    const Robot robot = must(read_robot(sample_arm_file));
    const auto rough = must(grade_robot(robot, robot.own_colliders(), {.poses = 2000}));
    for (const RobotFitOptions& options : {RobotFitOptions{.poses = 2000},
                                           {.all = {.max_gap = gap}, .poses = 2000},
                                           {.total_parts = 21, .poses = 2000}}) {
        const auto fit = must(fit_robot(robot, options));
        int parts = 0;
        for (int link = 0; link < robot.link_count(); ++link) {
            if (!robot.links[link].visual) continue;
            parts += static_cast<int>(fit.links[link].collider->parts().size());
            EXPECT_LE(fit.links[link].gap.gap(), options.all.max_gap > 0 ? gap : rough.links[link].gap.gap())
                << robot.link_name(link);
            EXPECT_EQ(fit.links[link].gap.uncovered, 0) << robot.link_name(link);
        }
        EXPECT_LE(parts, options.total_parts.value_or(options.all.max_gap > 0 ? 30 : 16));
        EXPECT_FALSE(fit.links[link_named(robot, "tool")].collider);
        EXPECT_EQ(fit.self_collision.missed, 0);
        EXPECT_LT(5 * fit.self_collision.disagreement(), rough.self_collision.disagreement());
    }
    EXPECT_TRUE(
        fails_with(fit_robot(robot, {.total_parts = 7}), "7 parts cannot enclose this robot, which takes at least 8"));
}

TEST_F(RobotFits, ALoneLinkIsEnclosedWithItsPaddingInEveryShape) {
    const Robot robot = robot_with(link_xml("bracket", visual_of(bracket)));
    for (const ShapeType shape : {ShapeType::hull, ShapeType::box, ShapeType::capsule, ShapeType::cylinder}) {
        const ColliderPtr collider = fitted_links(robot, {.all = {.shapes = {shape}}, .padding = 0.01})[0];
        EXPECT_EQ(std::ranges::count(collider->parts(), shape, type_of), std::ssize(collider->parts()));
        EXPECT_EQ(farthest_outside(robot.links[0], transformed(*collider, {Mat3(1), Vec3(0.0057)})), 0);
    }
    const ColliderPtr plain = fitted_links(robot)[0];
    EXPECT_EQ(plain->parts().size(), 2);
    EXPECT_LT(measure_link_gap(robot.links[0].visual, {}, plain).bulge, 0.002);
}

TEST_F(RobotFits, AWheelIsACylinderAndAFootABallThatAloneTouchesTheFloor) {
    // The shin's end is inside its foot, and the wheel has a hub.
    Mesh wheel = cylinder_mesh(Cylinder{{0, 0, -0.02}, {0, 0, 0.02}, 0.1}, 24),
         leg = box_mesh(Aabb{{-0.01, -0.01, -0.3}, {0.01, 0.01, 0}});
    wheel.append(cylinder_mesh(Cylinder{{0, 0, 0}, {0, 0, 0.06}, 0.02}, 12));
    Mesh shin = leg;
    shin.append(sphere_mesh({{0, 0, -0.3}, 0.0299}));
    leg.append(sphere_mesh({{0, 0, -0.3}, 0.03}));
    const std::string bends = "<origin xyz='2 0 0'/><limit lower='-1' upper='1'/>";
    const Robot robot = robot_with(
        ball_link_xml("base", 0.1, "0 1 0") + link_xml("wheel", visual_of(wheel)) + link_xml("leg", visual_of(leg)) +
        link_xml("shin", visual_of(shin)) + link_xml("foot", visual_of(sphere_mesh({{0, 0, -0.3}, 0.03}, 24))) +
        joint_xml("continuous", "base", "wheel", "<axis xyz='0 0 1'/>") + joint_xml("revolute", "base", "leg", bends) +
        joint_xml("revolute", "base", "shin", "<origin xyz='4 0 0'/><limit lower='-1' upper='1'/>") +
        joint_xml("fixed", "shin", "foot"));
    const LinkColliders colliders = fitted_links(robot, {.rules = {{"shin", {.parts = 3}}}});
    const auto first_part = [&](const char* link) { return colliders[link_named(robot, link)]->parts().at(0).shape; };
    const auto tyre = std::get<Cylinder>(first_part("wheel"));
    EXPECT_NEAR(tyre.radius, 0.1, 1e-6);
    EXPECT_NEAR(distance(tyre.a, tyre.b), 0.04, 1e-6);
    EXPECT_NEAR(std::get<Cylinder>(colliders[link_named(robot, "wheel")]->parts().at(1).shape).radius, 0.02, 1e-6);
    for (const char* link : {"leg", "foot"}) {
        EXPECT_NEAR(std::get<Sphere>(first_part(link)).radius, 0.03, 1e-5) << link;
        EXPECT_NEAR(colliders[link_named(robot, link)]->bounds().min.z, -0.33, 1e-5) << link;
    }
    for (const char* link : {"wheel", "leg", "foot"})
        EXPECT_EQ(farthest_outside(robot.links[link_named(robot, link)], colliders[link_named(robot, link)]), 0)
            << link;
    EXPECT_GT(colliders[link_named(robot, "shin")]->bounds().min.z, -0.31);
}

TEST_F(RobotFits, AFootThatIsAPrimitiveGrowsOverTheShinsCopyOfIt) {
    Mesh shin = box_mesh(Aabb{{-0.01, -0.01, -0.3}, {0.01, 0.01, 0}});
    shin.append(sphere_mesh({{0, 0, -0.3}, 0.0308}));
    const std::string drawn = link_xml("shin", visual_of(shin)) + ball_link_xml("foot", 0.03, "0 0 -0.3");
    const std::string bare = link_xml("shin", visual_of(shin) + collision_xml("<box size='0.01 0.01 0.01'/>")) +
                             link_xml("foot", collision_xml("<sphere radius='0.03'/>", "xyz='0 0 -0.3'"));
    for (const std::string& links : {drawn, bare}) {
        const Robot robot = robot_with(links + joint_xml("fixed", "shin", "foot"));
        const LinkColliders colliders = fitted_links(robot, {});
        EXPECT_NEAR(std::get<Sphere>(colliders[link_named(robot, "foot")]->parts().at(0).shape).radius, 0.0308, 1e-4);
        EXPECT_GT(colliders[link_named(robot, "shin")]->bounds().min.z, -0.31);
    }
}

TEST_F(RobotFits, AContactThatAFootFindsIsNotMissedByItsShin) {
    Mesh shin = box_mesh(Aabb{{-0.01, -0.01, -0.3}, {0.01, 0.01, 0}});
    shin.append(sphere_mesh({{0, 0, -0.3}, 0.03}));
    const Robot robot = robot_with(link_xml("shin", visual_of(shin)) + ball_link_xml("foot", 0.03, "0 0 -0.3") +
                                   ball_link_xml("hub", 0.01, "9 9 9") + ball_link_xml("ball", 0.02, "0 0 -0.34") +
                                   joint_xml("fixed", "shin", "foot") +
                                   joint_xml("prismatic", "shin", "hub", "<limit lower='0' upper='0'/>") +
                                   joint_xml("prismatic", "hub", "ball", "<limit lower='0.01' upper='0.3'/>"));
    const SelfCollision survey = must(fit_robot(robot, {.poses = 500})).self_collision;
    EXPECT_GT(survey.colliding, 0.03);
    for (const PairFinding& pair : survey.pairs) EXPECT_EQ(pair.missed, 0);
}

TEST_F(RobotFits, AFlangesShaftIsCutWhereItsCylinderWouldTouchTheWrist) {
    // The shaft is thin where it passes the arm's finger, and thick behind that.
    Mesh flange = cylinder_mesh(Cylinder{{0, 0, 0}, {0, 0, 0.02}, 0.1}, 24);
    flange.append(cylinder_mesh(Cylinder{{0, 0, -0.2}, {0, 0, 0}, 0.01}, 12));
    flange.append(cylinder_mesh(Cylinder{{0, 0, -0.25}, {0, 0, -0.2}, 0.05}, 12));
    const Robot robot =
        robot_with(link_xml("arm", visual_of(box_mesh(Aabb{{0.03, -0.01, -0.11}, {0.3, 0.01, -0.09}}))) +
                   ball_link_xml("wrist", 0.02, "0 0.3 0") + link_xml("flange", visual_of(flange)) +
                   joint_xml("revolute", "arm", "wrist", "<axis xyz='0 1 0'/><limit lower='-0.25' upper='0.25'/>") +
                   joint_xml("revolute", "wrist", "flange", "<axis xyz='0 0 1'/><limit lower='-7' upper='7'/>"));
    const LinkColliders colliders = fitted_links(robot);
    const LinkShapes shapes(robot, colliders);
    EXPECT_FALSE(shapes.colliders_touch({0, 2}, robot.places(robot.rest_values())));
    EXPECT_EQ(farthest_outside(robot.links[2], colliders[2]), 0);
    EXPECT_NEAR(std::get<Cylinder>(colliders[2]->parts()[0].shape).radius, 0.1, 1e-6);
}

TEST_F(RobotFits, OnlyWhatIsRoundAndRollsIsABallOrAWheel) {
    const Mesh head = box_mesh(Aabb{{-0.1, -0.02, 0.1}, {0.1, 0.02, 0.3}});
    const Robot crude =
        robot_with(link_xml("head", visual_of(head) + collision_xml("<sphere radius='0.15'/>", "xyz='0 0 0.2'")));
    EXPECT_LT(measure_link_gap(crude.links[0].visual, {}, fitted_links(crude)[0]).bulge, 1e-3);

    const Mesh cone = lathe_mesh(std::vector<Vec2>{{0, 0}, {0.1, 0}, {0.065, 0.05}, {0, 0.05}}, 48);
    for (const bool is_an_arm : {true, false}) {
        const int last = is_an_arm ? 6 : 1;
        std::string arm = link_xml("0");
        for (int i = 1; i <= last; ++i) {
            arm += link_xml(std::to_string(i), i == last ? visual_of(cone) : "") +
                   joint_xml("revolute", std::to_string(i - 1), std::to_string(i),
                             "<axis xyz='0 1 0'/><limit lower='-7' upper='7'/>");
        }
        EXPECT_EQ(type_of(fitted_links(robot_with(arm))[last]->parts()[0]),
                  is_an_arm ? ShapeType::hull : ShapeType::cylinder);
    }
}

TEST_F(RobotFits, ABudgetHoldsForALinkOfPiecesThatLieFarApart) {
    Mesh studs;
    for (int i = 0; i < 12; ++i) studs.append(box_mesh(Aabb::around({i, 0, 0}, Vec3(0.1))));
    const Robot robot = robot_with(link_xml("studs", visual_of(studs)));
    const ColliderPtr collider = fitted_links(robot, {.total_parts = 10})[0];
    EXPECT_EQ(collider->parts().size(), 10);
    EXPECT_EQ(farthest_outside(robot.links[0], collider), 0);
}

TEST_F(RobotFits, AStraySpeckIsEnclosedWithoutASpike) {
    Mesh mesh = box_mesh(Aabb{Vec3(0), {1, 0.2, 0.2}});
    mesh.append({{{0.5, 0.5, 0.1}, {0.505, 0.5, 0.1}, {0.5, 0.505, 0.1}}, {{0, 1, 2}}});
    const Robot robot = robot_with(link_xml("beam", visual_of(mesh)));
    const ColliderPtr collider = fitted_links(robot)[0];
    EXPECT_EQ(collider->parts().size(), 2);
    EXPECT_EQ(farthest_outside(robot.links[0], collider), 0);
    EXPECT_LT(measure_link_gap(robot.links[0].visual, {}, collider).bulge, 0.005);

    // A simulator cannot take the mesh itself, however exact that is.
    const Robot exact = robot_with(link_xml("beam", visual_of(mesh) + collision_xml(mesh_xml(mesh))));
    EXPECT_EQ(fitted_links(exact, {.preset = RobotPreset::mujoco})[0]->parts().size(), 2);
}

TEST_F(RobotFits, AKeepOutZoneStaysAndItsContactsAreReal) {
    const std::string zone = visual_xml("<sphere radius='0.001'/>") + collision_xml("<sphere radius='0.3'/>");
    const Robot robot =
        robot_with(link_xml("zone", zone) + ball_link_xml("hub", 0.01, "9 9 9") +
                   link_xml("hand", visual_xml("<sphere radius='0.1'/>") + collision_xml("<sphere radius='0.1'/>")) +
                   joint_xml("prismatic", "zone", "hub", "<limit lower='0' upper='0'/>") +
                   joint_xml("prismatic", "hub", "hand", "<limit lower='0.2' upper='1.2'/>"));
    const auto fit = must(fit_robot(robot, {.rules = {{"hub", {}}}, .poses = 2000}));
    EXPECT_EQ(fit.links[0].collider, robot.links[0].collision);
    EXPECT_NEAR(fit.self_collision.colliding, 0.2, 0.03);
    EXPECT_EQ(fit.self_collision.disagreement(), 0);
}

TEST_F(RobotFits, ACrackBetweenTwoPartsIsUncoveredAndASeamIsNot) {
    const Mesh bar = box_mesh(Aabb{Vec3(0), {1, 0.2, 0.2}});
    const auto uncovered_with = [&](double crack) {
        const ColliderPtr halves =
            make_collider({Box{{0.3 - 1 - crack / 2, 0, 0}, Vec3(1)}, Box{{0.3 + 1 + crack / 2, 0, 0}, Vec3(1)}});
        return measure_link_gap(make_collider({MeshShape(bar)}), bar, halves).uncovered;
    };
    EXPECT_EQ(uncovered_with(0), 0);
    EXPECT_NEAR(uncovered_with(0.004), 0.002, 2e-4);
}

TEST_F(RobotFits, CloserGeometryStaysAndGrowsToEncloseItsLink) {
    const std::vector<Vec2> profile{{0, 0}, {1, 0}, {1, 0.2}, {0.2, 0.2}, {0.2, 1}, {1, 1}, {1, 1.2}, {0, 1.2}};
    const std::string fine = mesh_xml(lathe_mesh(profile, 96)), coarse = mesh_xml(lathe_mesh(profile, 20));
    const Robot exact = robot_with(link_xml("reel", visual_xml(fine) + collision_xml(fine)));
    EXPECT_EQ(fitted_links(exact)[0], exact.links[0].collision);
    for (const Shape& part : fitted_links(exact, {.preset = RobotPreset::mujoco})[0]->shapes())
        EXPECT_TRUE(is_solid(part));

    const Robot robot = robot_with(link_xml("reel", visual_xml(fine) + collision_xml(coarse)));
    const ColliderPtr grown = fitted_links(robot)[0];
    ASSERT_EQ(grown->parts().size(), 1);
    EXPECT_LT(measure_link_gap(robot.links[0].visual, {}, grown).bulge, 0.04);
    // From inside a closed mesh, a ray meets the back of a face.
    const World world(grown);
    for (const Vec3& vertex : robot.links[0].mesh().vertices) {
        const Hit hit = must(raycast(world, {vertex, {0.1, 1, 0.2}}, {.backfaces = true}));
        EXPECT_GT(dot(area_normal(as_mesh(grown->parts()[0])->corners(hit.triangle)), Vec3(0.1, 1, 0.2)), 0);
    }
}

TEST_F(RobotFits, GeometryThatWouldGrowIntoAnotherLinkIsFitted) {
    // The reel's own mesh is too narrow. Grown on every side, it would reach the lid, which is just above it.
    const auto reel = [&](double radius) {
        const std::vector<Vec2> profile{{0, 0},   {radius, 0}, {radius, 0.2}, {0.2, 0.2},
                                        {0.2, 1}, {radius, 1}, {radius, 1.2}, {0, 1.2}};
        return mesh_xml(lathe_mesh(profile, 24));
    };
    const std::string turns = "<axis xyz='0 1 0'/><limit lower='-1' upper='1'/>", lid = "<box size='1 1 1'/>";
    const Robot robot =
        robot_with(link_xml("reel", visual_xml(reel(1)) + collision_xml(reel(0.99))) +
                   link_xml("arm", visual_xml(lid, "xyz='5 0 0'") + collision_xml(lid, "xyz='5 0 0'")) +
                   link_xml("lid", visual_xml(lid, "xyz='0 1.704 0'") + collision_xml(lid, "xyz='0 1.704 0'")) +
                   joint_xml("revolute", "reel", "arm", turns) +
                   joint_xml("prismatic", "arm", "lid", "<axis xyz='0 1 0'/><limit lower='-0.006' upper='0.02'/>"));
    const auto fit = must(fit_robot(robot, {.poses = 200}));
    EXPECT_LT(fit.self_collision.disagreement(), 0.03);
    EXPECT_EQ(farthest_outside(robot.links[0], fit.links[0].collider), 0);
}

TEST_F(RobotFits, OnlyALinkWithoutGeometryOnPurposeGetsNone) {
    const std::string box = "<box size='1 1 1'/>";
    const Robot robot = robot_with(link_xml("base", visual_xml(box) + collision_xml(box)) +
                                   link_xml("beam", visual_xml("<box size='0.1 0.1 9'/>", "xyz='0 0 5'")) +
                                   link_xml("cover", visual_xml("<box size='1 1 0.1'/>", "xyz='0 0 0.5'")) +
                                   joint_xml("fixed", "base", "beam") + joint_xml("fixed", "base", "cover"));
    const auto fit = must(fit_robot(robot, {.poses = 1}));
    EXPECT_FALSE(fit.links[1].collider);
    EXPECT_TRUE(fit.links[2].collider);
    EXPECT_EQ(fit.self_collision.pairs.size(), 1);
    EXPECT_TRUE(fitted_links(robot, {.rules = {{"b*m", {}}}})[1]);
    EXPECT_TRUE(fails_with(fit_robot(robot, {.rules = {{"laser*", {}}}}),
                           "the pattern \"laser*\" matches no link; the links are base, beam"));
}

TEST_F(RobotFits, AMirroredLinkFromAnotherFileGetsMirroredParts) {
    const Affine mirror{scaling({1, -1, 1})};
    Mesh other;
    other.append(mesh_of_boxes({{Vec3(0), {0.2, 0.701, 0.3}}, {Vec3(0), {1, 0.2, 0.3}}}), mirror);
    const Robot robot = robot_with(link_xml("left", visual_of(bracket)) + link_xml("right", visual_of(other)) +
                                   joint_xml("fixed", "left", "right", "<origin xyz='0 -3 0'/>"));
    const LinkColliders colliders = fitted_links(robot);
    ASSERT_EQ(colliders[0]->parts().size(), colliders[1]->parts().size());
    for (std::size_t i = 0; i < colliders[0]->parts().size(); ++i)
        EXPECT_TRUE(
            close(mirror(support(colliders[0]->parts()[i], {1, 2, 3})), support(colliders[1]->parts()[i], {1, -2, 3})));
    for (const int link : {0, 1}) EXPECT_EQ(farthest_outside(robot.links[link], colliders[link]), 0);
}

TEST_F(RobotFits, ANamedPoseIsFreeWhereOnlyPartsWouldTouch) {
    // The peg fits into the bracket's corner only at the end of its slide, which no random pose comes near.
    folder.write("robot.srdf",
                 "<robot><group_state name='docked'><joint name='jpeg' value='-3'/><joint name='other' value='1 "
                 "2'/></group_state></robot>");
    const Robot robot =
        robot_with(link_xml("bracket", visual_of(bracket)) + ball_link_xml("hub", 0.01, "9 9 9") +
                   ball_link_xml("peg", 0.05, "3.26 0.26 0.15") +
                   joint_xml("prismatic", "bracket", "hub", "<axis xyz='0 1 0'/><limit lower='-9' upper='9'/>") +
                   joint_xml("prismatic", "hub", "peg", "<limit lower='-3' upper='90'/>"));
    ASSERT_EQ(robot.poses.size(), 1);
    EXPECT_TRUE(must(fit_robot(robot, {.poses = 1})).self_collision.starting_contacts.empty());
    const auto coarse = must(fit_robot(robot, {.all = {.parts = 1}, .poses = 1})).self_collision.starting_contacts;
    ASSERT_EQ(coarse.size(), 1);
    EXPECT_EQ(coarse[0].pose, "docked");
}

TEST_F(RobotFits, SpheresEncloseEveryLinkWithinOneBudget) {
    const Robot robot = must(read_robot(sample_arm_file));
    const auto fit_spheres = [&](int budget) {
        return fitted_links(robot, {.all = {.shapes = {ShapeType::sphere}}, .total_parts = budget});
    };
    const LinkColliders few = fit_spheres(12), many = fit_spheres(40);
    std::size_t count = 0;
    double worst_of_few = 0, worst_of_many = 0;
    for (int index = 0; index < robot.link_count(); ++index) {
        const Link& link = robot.links[index];
        if (!link.visual) continue;
        count += many[index]->parts().size();
        EXPECT_EQ(farthest_outside(link, many[index]), 0) << robot.link_name(index);
        worst_of_few = std::max(worst_of_few, measure_link_gap(link.visual, {}, few[index]).bulge);
        worst_of_many = std::max(worst_of_many, measure_link_gap(link.visual, {}, many[index]).bulge);
    }
    EXPECT_EQ(count, 40);
    EXPECT_LT(worst_of_many, 0.7 * worst_of_few);
    EXPECT_TRUE(fails_with(fit_robot(robot, {.all = {.shapes = {ShapeType::sphere}}, .total_parts = 7}),
                           "7 spheres cannot enclose 8 links"));
}

TEST_F(RobotFits, TheResultIsTheSameWithOneThreadAndCanBeCancelled) {
    const Robot robot = must(read_robot(sample_arm_file));
    const RobotFitOptions options{.poses = 300};
    const auto all = must(fit_robot(robot, options));
    RobotFit one;
    with_threads(1, [&] { one = must(fit_robot(robot, options)); });
    EXPECT_TRUE(std::ranges::equal(all.links, one.links,
                                   [](const LinkFit& a, const LinkFit& b) { return a.gap.bulge == b.gap.bulge; }));
    EXPECT_EQ(all.self_collision.disagreement(), one.self_collision.disagreement());
    Progress progress;
    progress.cancel();
    EXPECT_TRUE(fails_with(fit_robot(robot, options, &progress), "cancelled"));
}

}  // namespace
}  // namespace hitlab::test
