#include "core/asset/bake.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/models/model_file.hpp"
#include "tests/core/robot/robots.hpp"

namespace hitlab::test {
namespace {

/// From 0 to 1, 2 and 3.
std::string brick_obj() {
    return obj_text_of(box_mesh(Aabb{Vec3(0), {1, 2, 3}}));
}

/// The result is in the root link's frame.
Vec3 link_origin(const Robot& robot, std::string_view link, const JointValues& values) {
    const std::vector<Affine> places = robot.places(values);
    return places[0].inverse()(places[link_named(robot, link)].offset);
}

class ScopedVariable {
public:
    ScopedVariable(const char* name, const std::string& value) : name_(name) { set(value.c_str()); }
    ~ScopedVariable() { set(""); }
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;

private:
    void set(const char* value) const {
#ifdef _WIN32
        _putenv_s(name_, value);
#else
        setenv(name_, value, 1);
#endif
    }

    const char* name_;
};

TEST(Urdf, AnArmsTipIsWhereTheClosedFormPutsIt) {
    const Robot robot = must(read_robot(sample_arm_file));
    Random random(1);
    for (int i = 0; i < 50; ++i) {
        const double waist = random.uniform(-9, 9), shoulder = random.uniform(-1, 1.7),
                     elbow = random.uniform(-2.6, 1.1);
        const double pitch = random.uniform(-3.2, 0.1);
        JointValues values = robot.rest_values();
        for (const auto& [link, value] :
             {std::pair{"turret", waist}, {"upper_arm", shoulder}, {"forearm", elbow}, {"palm", pitch}})
            values[link_named(robot, link)] = value;
        Vec2 reach(0, 0.21);
        for (const auto& [size, angle] :
             {std::pair{0.32, shoulder}, {0.3, shoulder + elbow + pi / 2}, {0.13, shoulder + elbow + pitch + pi}})
            reach += size * Vec2(std::sin(angle), std::cos(angle));
        EXPECT_TRUE(close(link_origin(robot, "tool", values),
                          {reach.x * std::cos(waist), reach.x * std::sin(waist), reach.y}, 1e-12));
    }
}

TEST(Urdf, RollPitchAndYawTurnAboutTheFixedAxesInThatOrder) {
    const Robot robot = must(robot_of(ball_link_xml("a", 1) + link_xml("b") + link_xml("c") +
                                      joint_xml("fixed", "a", "b", fmt::format("<origin rpy='{0} 0 {0}'/>", pi / 2)) +
                                      joint_xml("fixed", "b", "c", "<origin xyz='1 2 3'/>")));
    EXPECT_TRUE(close(link_origin(robot, "c", robot.rest_values()), {3, 1, 2}));
    // Z is up in the file, and Y for us.
    EXPECT_TRUE(close(robot.places(robot.rest_values())[2].offset, {3, 2, -1}));
}

TEST(Urdf, MimicsFollowInChainsAndPastTheirOwnLimits) {
    const std::string slide = "<axis xyz='2 0 0'/><limit lower='0' upper='1'/>";
    const Robot robot =
        must(robot_of(ball_link_xml("a", 1) + link_xml("b") + link_xml("c") + link_xml("d") +
                      joint_xml("prismatic", "a", "d", slide + "<mimic joint='jc' multiplier='3' offset='1'/>") +
                      joint_xml("prismatic", "a", "c", slide + "<mimic joint='jb' multiplier='-2' offset='0.5'/>") +
                      joint_xml("prismatic", "a", "b", slide)));
    JointValues values = robot.rest_values();
    values[link_named(robot, "b")] = 0.75;
    EXPECT_TRUE(close(link_origin(robot, "c", values), {-1, 0, 0}));
    EXPECT_TRUE(close(link_origin(robot, "d", values), {-2, 0, 0}));
    EXPECT_FALSE(robot.is_driven(link_named(robot, "c")));
}

TEST(Urdf, MeshesAreScaledMirroredAndPlacedAndTwinsAreFound) {
    const ScratchFolder folder;
    folder.write("brick.obj", brick_obj());
    const auto brick = [](const char* name, const char* scale, const char* origin) {
        return link_xml(name, visual_xml(fmt::format("<mesh filename='brick.obj' scale='{}'/>", scale), origin));
    };
    const Robot robot =
        must(robot_of(brick("a", "2 1 1", "") + brick("b", "-2 1 1", "xyz='0 0 5'") + brick("c", "3 1 1", "") +
                          joint_xml("fixed", "a", "b") + joint_xml("fixed", "a", "c"),
                      folder.path / "robot.urdf"));
    const Mesh& mirrored = *as_mesh(robot.links[1].visual->parts()[0]);
    EXPECT_TRUE(close(mirrored.bounds().min, {-2, 0, 5}));
    EXPECT_DOUBLE_EQ(mirrored.signed_volume(), 12);
    EXPECT_EQ(robot.links[1].original, 0);
    EXPECT_TRUE(close(robot.links[1].from_original({2, 2, 3}), {-2, 2, 8}));
    EXPECT_EQ(robot.links[2].original, 2);
}

TEST(Urdf, ADaeKeepsItsUnitButNotItsUpAxis) {
    const ScratchFolder folder;
    for (const char* up : {"X_UP", "Y_UP", "Z_UP"}) {
        folder.write("corner.dae",
                     fmt::format(R"(<COLLADA version="1.4.1"><asset><unit meter="0.01"/><up_axis>{}</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="f" count="9">100 0 0 0 200 0 0 0 300</float_array>
<technique_common><accessor source="#f" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/>
</vertices><triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry>
</library_geometries><library_visual_scenes><visual_scene id="s"><node id="n"><instance_geometry url="#g"/></node></visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)",
                                 up));
        const Robot robot =
            must(robot_of(link_xml("a", visual_xml("<mesh filename='corner.dae'/>")), folder.path / "robot.urdf"));
        EXPECT_TRUE(close(robot.links[0].visual->bounds().max, {1, 2, 3})) << up;
    }
}

TEST(Urdf, MaterialsAreFoundByNameWhereverTheyAreDefined) {
    const std::string ball = "<geometry><sphere radius='1'/></geometry>";
    const Robot robot = must(
        robot_of(link_xml("a", "<visual>" + ball + "<material name='red'/></visual>") +
                 link_xml("b", "<visual>" + ball + "<material name='red'><color rgba='1 0 0 1'/></material></visual>") +
                 joint_xml("fixed", "a", "b")));
    const int material = robot.tree.meshes[robot.tree.nodes[0].mesh].model.runs[0].material;
    EXPECT_EQ(robot.tree.materials[material].color, rgb(0xff0000));
}

TEST(Urdf, LinksAreObjectsWithTheirOwnCollisionGeometry) {
    const ScratchFolder folder;
    // An engine would take the first name for a coarse level of detail.
    const Path path = folder.write(
        "robot.urdf", "<robot name='r'>" +
                          link_xml("arm_lod2", visual_xml("<sphere radius='1'/>") +
                                                   "<collision><origin xyz='0 0 1'/><geometry><cylinder radius='1' "
                                                   "length='4'/></geometry></collision>") +
                          ball_link_xml("ghost", 1, "5 0 0") + joint_xml("fixed", "arm_lod2", "ghost") + "</robot>");
    const Scene scene = must(load_target(path, {.splits_trees = true})).scene;
    const Hit hit = must(raycast(collider_world(scene), {{0, 10, 0}, {0, -1, 0}}));
    EXPECT_EQ(scene[hit.object].name, "arm_lod2");
    EXPECT_NEAR(hit.distance, 7, 1e-12);
    EXPECT_FALSE(raycast(collider_world(scene), {{5, 10, 0}, {0, -1, 0}}));
    EXPECT_TRUE(raycast(surface_world(scene), {{5, 10, 0.01}, {0, -1, 0}}));
}

TEST(Urdf, PackagesAreFoundInEachOfFourWays) {
    const ScratchFolder folder;
    const std::string name = "package://arm/meshes/brick.obj";
    const Path mesh = folder.write("space/src/deep/renamed/meshes/brick.obj", brick_obj());
    const Path package = mesh.parent_path().parent_path();
    folder.write("space/src/deep/renamed/package.xml", "<package><!-- <name>no</name> --><name> arm </name></package>");
    const Path installed = folder.write("install/share/arm/meshes/brick.obj", brick_obj());
    const Path elsewhere = folder.path / "elsewhere";
    const auto finds = [&](const Result<FoundFile>& found, const Path& file) {
        return found && equivalent(found->path, file);
    };

    EXPECT_TRUE(finds(find_robot_file(name, package / "urdf"), mesh));
    EXPECT_TRUE(fails_with(find_robot_file(name, elsewhere), "the package \"arm\" is neither above"));
    EXPECT_TRUE(finds(find_robot_file(name, elsewhere, {{"arm", package}}), mesh));
    EXPECT_TRUE(fails_with(find_robot_file("package://arm/lost.stl", package), "missing from the package \"arm\""));
    const ScopedVariable prefix("AMENT_PREFIX_PATH",
                                (on_windows ? "/nonexistent;" : "/nonexistent:") + (folder.path / "install").string());
    EXPECT_TRUE(finds(find_robot_file(name, elsewhere), installed));
    const ScopedVariable packages("ROS_PACKAGE_PATH", (folder.path / "space").string());
    EXPECT_TRUE(finds(find_robot_file(name, elsewhere), mesh));
    EXPECT_TRUE(finds(find_robot_file("file://" + package.string() + "/meshes/br%69ck.obj", elsewhere), mesh));
}

TEST(Urdf, EachFaultIsNamedWithItsLine) {
    const std::string two = ball_link_xml("a", 1) + link_xml("b");
    const std::string range = "<limit lower='0' upper='1'/>";
    const std::vector<std::pair<std::string, std::string>> cases{
        {two + joint_xml("fixed", "a", "b") + joint_xml("fixed", "b", "a"), "line 5: the joints form a loop"},
        {two + link_xml("c") + joint_xml("fixed", "a", "b") + joint_xml("fixed", "a", "c") +
             "<joint name='back' type='fixed'><parent link='c'/><child link='b'/></joint>",
         "loop: link \"b\" is the child of both"},
        {two + joint_xml("fixed", "b", "b"), "loop"},
        {two, "no joint connects the links \"a\" and \"b\""},
        {two + link_xml("a"), "line 4: there is another link named \"a\""},
        {two + joint_xml("fixed", "a", "x"), "\"x\", and there is no such link"},
        {two + joint_xml("screw", "a", "b"), "the type \"screw\""},
        {two + joint_xml("prismatic", "a", "b"), "has no <limit>"},
        {two + joint_xml("revolute", "a", "b", "<limit lower='1' upper='0'/>"), "above its upper one"},
        {two + joint_xml("revolute", "a", "b", range + "<axis xyz='0 0 0'/>"), "the axis is zero"},
        {two + joint_xml("revolute", "a", "b", range + "<mimic joint='jb'/>"), "the mimics form a loop"},
        {two + joint_xml("revolute", "a", "b", range + "<mimic joint='x'/>"), "there is no such joint"},
        {two + joint_xml("fixed", "a", "b", "<origin xyz='1 2'/>"), "must be 3 finite numbers"},
        {two + joint_xml("fixed", "a", "b", "<origin xyz='1 nan 2'/>"), "must be 3 finite numbers"},
        {two + joint_xml("fixed", "a", "b", "<origin xyz='${x} 0 0'/>"), "line 4: xyz=\"${x} 0 0\": this is xacro"},
        {two + "<xacro:include filename='a.xacro'/>", "line 4: <xacro:include>: this is xacro"},
        {link_xml("a", visual_xml("<mesh filename='$(find arm)/a.stl'/>")), "xacro"},
        {link_xml("a", visual_xml("<mesh filename='lost.stl'/>")), "line 2: mesh \"lost.stl\": the file is missing"},
        {link_xml("a", visual_xml("<cone/>")), "<cone> is none of"},
        {link_xml("a", visual_xml("<box size='1 -1 1'/>")), "below 0"},
        {link_xml("a"), "no link has a <visual> or a <collision>"},
        {"<link name='a'>", "not valid XML"}};
    for (const auto& [content, words] : cases) EXPECT_TRUE(fails_with(robot_of(content), words)) << content;

    std::string many;
    for (int i = 0; i <= max_robot_links; ++i) many += link_xml(std::to_string(i));
    EXPECT_TRUE(fails_with(robot_of(many), "more links than the limit"));
}

TEST(Urdf, AMimicsOffsetHoldsInTheTreesRestPose) {
    const std::string slide = "<axis xyz='0 0 1'/><limit lower='-2' upper='2'/>";
    const Robot robot =
        must(robot_of(link_xml("a") + link_xml("b") + ball_link_xml("c", 1) + joint_xml("prismatic", "a", "b", slide) +
                      joint_xml("prismatic", "a", "c", slide + "<mimic joint='jb' offset='0.25'/>")));
    EXPECT_DOUBLE_EQ(must(bake(robot.tree, TreePose::at_rest(robot.tree))).mesh.bounds().max.y, 1.25);
}

TEST(Urdf, AMissingVisualMeshFallsBackOnTheCollisionGeometry) {
    const Robot robot =
        must(robot_of(link_xml("a", visual_xml("<mesh filename='lost.dae'/>") +
                                        "<collision><geometry><box size='2 4 6'/></geometry></collision>")));
    EXPECT_TRUE(close(robot.links[0].visual->bounds().max, {1, 2, 3}));
    ASSERT_EQ(robot.tree.warnings.size(), 1);
    EXPECT_NE(robot.tree.warnings[0].find("line 2: mesh \"lost.dae\""), std::string::npos);
}

TEST(Urdf, AGltfIsTurnedFromYUpUnlessItIsSaidOrSeenToHaveZUp) {
    const Path mesh = source_folder / "tests/fixtures/wedge_draco.glb";
    const std::string text =
        "<robot>" + link_xml("a", visual_xml(fmt::format("<mesh filename='{}'/>", mesh.generic_string()))) + "</robot>";
    const Aabb own = must(read_model(mesh)).mesh.bounds();
    EXPECT_TRUE(close(must(parse_robot(text, "/nonexistent/a.urdf")).links[0].visual->bounds().max,
                      {own.max.x, -own.min.z, own.max.y}));
    EXPECT_TRUE(close(
        must(parse_robot(text, "/nonexistent/a.urdf", {.is_gltf_z_up = true})).links[0].visual->bounds().max, own.max));
    const std::string box =
        fmt::format("<collision><origin xyz='{} {} {}'/><geometry><box size='{} {} {}'/></geometry></collision></link>",
                    own.center().x, own.center().y, own.center().z, own.size().x, own.size().y, own.size().z);
    EXPECT_TRUE(
        close(must(parse_robot(replace_all(text, "</link>", box), "/nonexistent/a.urdf")).links[0].visual->bounds().max,
              own.max));
}

TEST(Urdf, ARobotCannotBeItsOwnMesh) {
    const ScratchFolder folder;
    const Path path =
        folder.write("robot.urdf", "<robot>" + link_xml("a", visual_xml("<mesh filename='robot.urdf'/>")) + "</robot>");
    EXPECT_TRUE(fails_with(read_robot(path), "a robot cannot be the mesh of a link"));
}

TEST(Urdf, WhatXacroLeavesBehindDoesNoHarm) {
    const Robot robot =
        must(robot_of("<xacro:property name='x' value='1'/>" + ball_link_xml("a", 1) +
                      "<gazebo><plugin><parameters>$(find arm)/control.yaml</parameters></plugin></gazebo>"));
    EXPECT_TRUE(close(must(bake(robot.tree, TreePose::at_rest(robot.tree))).mesh.bounds().max, Vec3(1)));
}

}  // namespace
}  // namespace hitlab::test
