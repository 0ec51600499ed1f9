#include "core/io/engines/robot_writers.hpp"
#include "tests/core/robot/robots.hpp"

// tests/engines/test_simulators.py compares the poses, the geoms and the written files with MuJoCo's own.

namespace hitlab::test {
namespace {

Result<Robot> mjcf_of(const std::string& bodies, const std::string& more = "",
                      const Path& path = "/nonexistent/robot.xml") {
    return parse_robot("<mujoco>\n<worldbody>\n" + bodies + "</worldbody>\n" + more + "</mujoco>\n", path);
}

std::string with_balls(const Robot& robot) {
    LinkColliders colliders;
    for (const Link& link : robot.links)
        colliders.push_back(link.visual ? make_collider({Sphere{Vec3(0), 1.1}}) : nullptr);
    return writers::updated_mjcf({robot, colliders, {}, robot.source.path}).files.back().bytes;
}

TEST(Mjcf, SeveralJointsOfABodyMoveItInTheirOrderAboutTheirAnchors) {
    const Robot robot =
        must(mjcf_of("<body name='a' pos='1 0 0'><joint name='turn' pos='-1 0 0' ref='90'/><joint name='slide' "
                     "type='slide' axis='1 0 0'/><geom size='1'/></body>",
                     "<keyframe><key name='out' qpos='3.141592653589793 2'/></keyframe>"));
    ASSERT_EQ(robot.link_count(), 3);
    EXPECT_TRUE(robot.links[1].is_helper);
    const auto origin = [&](const JointValues& values) {
        return robot.tree.conversion().inverse()(robot.places(values)[2].offset);
    };
    EXPECT_TRUE(close(origin(robot.rest_values()), {1, 0, 0}));
    EXPECT_TRUE(close(origin(robot.poses.at(0).values), {0, 3, 0}));
}

TEST(Mjcf, ALinearEqualityIsAMimicJointAboutTheReferences) {
    const Robot robot =
        must(mjcf_of("<body><joint name='a' type='slide' ref='1'/><geom size='1'/></body><body><joint name='b' "
                     "type='slide' ref='5'/></body>",
                     "<equality><joint joint1='b' joint2='a' polycoef='0.5 2'/></equality>"));
    EXPECT_NEAR(robot.places({0, 4, 0})[2].offset.y, 0.5 + 2 * (4 - 1), 1e-12);
}

TEST(Mjcf, EachFaultIsNamedWithItsFileAndLine) {
    const ScratchFolder folder;
    folder.write("loop.xml", "<mujoco>\n\n<include file='loop.xml'/></mujoco>");
    folder.write("empty.xml", "<mujoco/>");
    folder.write("cut.xml", "<mujoco>\n<body");
    folder.write("parts/bad.xml", "<mujoco>\n<body pos='1 2'/></mujoco>");
    const auto body = [](const std::string& content) { return "<body>\n" + content + "</body>"; };
    std::string deep;
    for (int i = 0; i < 2000; ++i) deep.insert(0, "<frame>").append("</frame>");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"<include file='lost.xml'/>", "line 3: include \"lost.xml\": the file is missing"},
        {"<include file='loop.xml'/>", "loop.xml, line 3: include \"loop.xml\": the file includes itself"},
        {"<include file='empty.xml'/><include file='empty.xml'/>", "included twice"},
        {"<include file='cut.xml'/>", "include \"cut.xml\": the file is cut off"},
        {"<include file='parts/bad.xml'/>", "bad.xml, line 2: the pos of <body> must be 3 numbers"},
        {body("<geom class='lost' size='1'/>"),
         "line 4: <geom> has the class \"lost\", and there is no such default class"},
        {"<body childclass='lost'/>", "line 3: <body> has the class \"lost\""},
        {body("<geom type='hfield'/>"), "line 4: a geom of the type \"hfield\" cannot be fitted"},
        {body("<geom type='mesh' mesh='lost'/>"), "line 4: the geom has the mesh \"lost\""},
        {body("<geom type='box' size='1 1'/>"), "the size of a box must be above 0"},
        {body("<geom size='nan'/>"), "must be numbers"},
        {body("<geom size='1' quat='0 0 0 0'/>"), "is no rotation"},
        {body("<geom size='1' xyaxes='1 0 0 2 0 0'/>"), "is no rotation"},
        {body("<geom size='1' quat='1 0 0 0' euler='0 0 0'/>"), "more than one way"},
        {body("<joint axis='0 0 0'/>"), "axis is zero"},
        {body("<joint type='screw'/>"), "\"screw\" is none of"},
        {body("<attach model='m'/>"), "line 4: <attach> makes bodies"},
        {"<body name='a'/><body name='a'/>", "another body named \"a\""},
        {deep, "nested deeper than the limit"},
        {"<geom size='1'/>", "no <body>"}};
    for (const auto& [content, words] : cases)
        EXPECT_TRUE(fails_with(mjcf_of(content, "", folder.path / "robot.xml"), words)) << words;
}

TEST(Mjcf, AMissingVisualMeshFallsBackOnTheCollisionGeoms) {
    const Robot robot = must(
        mjcf_of("<body><geom type='mesh' mesh='lost' contype='0' conaffinity='0'/><geom size='2' group='3'/></body>",
                "<asset><mesh file='lost.stl'/></asset>"));
    EXPECT_TRUE(close(robot.links[1].visual->bounds().max, Vec3(2)));
    EXPECT_NE(robot.tree.warnings.at(0).find("lost.stl"), std::string::npos);
}

TEST(Mjcf, ANewGeomTakesTheOldOnesPlaceNameAndContacts) {
    const std::string start =
        "<body name='a'><inertial mass='1'/><geom size='1' contype='0' conaffinity='0'/>\n<!-- before -->\n";
    const std::string end = "\n<!-- after --></body>";
    const Robot robot =
        must(mjcf_of(start + "<geom name='shell' type='box' size='2 2 2' friction='0.3' group='4'/>" + end));
    EXPECT_EQ(with_balls(robot),
              "<mujoco>\n<worldbody>\n" + start +
                  R"(<geom name="shell" friction="0.3" group="4" type="sphere" pos="0 0 0" size="1.1"/>)" + end +
                  "</worldbody>\n</mujoco>\n");
}

TEST(Mjcf, PadsStayAndWhatIsAddedBesideThemHasTheirContacts) {
    const std::string pad = "<geom type='box' size='1 1 1' friction='2' conaffinity='0' group='3'/>";
    const std::string plain = "<body><joint/><geom size='1'/></body>";
    const Robot robot =
        must(mjcf_of(plain + plain + "<body name='pad'><joint/><inertial mass='1'/>" + pad + "</body>"));
    EXPECT_EQ(robot.links[3].tuned_parts, std::vector{0});
    const std::string text = with_balls(robot);
    EXPECT_NE(
        text.find(pad + "\n" + R"(<geom name="pad_collision_0" friction="2" conaffinity="0" group="3" type="sphere")"),
        std::string::npos)
        << text;
}

TEST(Mjcf, ATunedFootGrowsInPlaceAndAGeomThatGivesMassStays) {
    const std::string text =
        with_balls(must(mjcf_of("<body><geom size='1'/></body><body><geom type='box' size='1 1 1'/><geom name='foot' "
                                "size='1' priority='1'/></body>")));
    EXPECT_NE(text.find("<geom type='box' size='1 1 1' contype=\"0\" conaffinity=\"0\"/><geom name='foot' size='1.1' "
                        "priority='1' pos=\"0 0 0\"/></body>"),
              std::string::npos)
        << text;
}

}  // namespace
}  // namespace hitlab::test
