#include "tests/core/robot/robots.hpp"
#include "app/document/editor.hpp"

namespace hitlab::test {
namespace {

class RobotInDocument : public ::testing::Test {
protected:
    void SetUp() override {
        editor.open({sample_arm_file});
        settle();
        ASSERT_TRUE(robots.robot());
    }

    void settle() {
        for (const Error& error : editor.jobs.finish_all()) ADD_FAILURE() << error.message;
        editor.update();
        robots.choose();
    }

    void set_joints(std::initializer_list<std::pair<const char*, double>> by_link) {
        JointValues values = robots.values();
        for (const auto& [link, value] : by_link) values[link_named(*robots.robot(), link)] = value;
        robots.set_values(values);
    }

    [[nodiscard]] Vec3 tool_position() const {
        return editor.document.stage().world_transform(robots.object_of(link_named(*robots.robot(), "tool"))).offset;
    }

    Editor editor;
    Robots& robots = editor.robots;
};

TEST_F(RobotInDocument, APoseIsSeenByQueriesIsNoEditAndFollowsTheRoot) {
    set_joints({{"upper_arm", pi / 2}, {"forearm", -pi / 2}, {"palm", -pi / 2}});
    EXPECT_TRUE(close(tool_position(), {0.75, 0.21, 0}));
    const Hit hit = must(raycast(editor.document.stage().colliders(), {{0.45, 1, 0}, {0, -1, 0}}));
    EXPECT_EQ(editor.document.scene()[hit.object].name, "forearm");
    EXPECT_FALSE(editor.document.has_unsaved_changes());

    editor.document.edit_each("Move", std::array<ObjectId, 1>{0}, [](Object& root) { root.transform.position.z = 2; });
    editor.update();
    EXPECT_TRUE(close(tool_position(), {0.75, 0.21, 2}));
    editor.playback.reset();
    editor.update();
    EXPECT_TRUE(close(tool_position(), {0.75, 0.21, 2}));
}

TEST_F(RobotInDocument, FittingIsOneStepAndEndsAFalseContact) {
    const auto false_contacts = [&] {
        return std::ranges::count(robots.touches(), Robots::Touch::Kind::only_colliders, &Robots::Touch::kind);
    };
    robots.keep_graded();
    settle();
    const auto& pairs = robots.grade()->self_collision.pairs;
    robots.set_values(std::ranges::max(pairs, {}, &PairFinding::widest_false_contact).example);
    ASSERT_GT(false_contacts(), 0);

    robots.fit();
    settle();
    EXPECT_EQ(false_contacts(), 0);
    EXPECT_FALSE(robots.grade());
    editor.document.undo();
    settle();
    EXPECT_GT(false_contacts(), 0);
    EXPECT_TRUE(robots.grade());
}

TEST_F(RobotInDocument, AnExportHasWhatWasPlacedByHandInTheLinksFrame) {
    const ScratchFolder folder;
    editor.edits.set_parts("Place", robots.object_of(0), make_collider({Sphere{{0, 0.25, 0.5}, 0.125}}));
    settle();
    robots.export_to({folder.path / "arm.urdf"});
    settle();
    const Robot written = must(read_robot(folder.path / "arm.urdf"));
    EXPECT_EQ(std::get<Sphere>(written.links[0].collision->parts().at(0).shape), (Sphere{{0, -0.5, 0.25}, 0.125}));
    const std::string& source = robots.robot()->source.text;
    EXPECT_TRUE(written.source.text.ends_with(source.substr(source.find("<link name=\"turret\""))));
}

TEST_F(RobotInDocument, ALinkOrTheWholeRobotMayBeDeleted) {
    set_joints({{"upper_arm", 1}, {"forearm", -pi / 2}, {"palm", -pi / 2}});
    for (const int link : {link_named(*robots.robot(), "wrist"), 0}) {
        editor.document.select({link == 0 ? 0 : robots.object_of(link)});
        editor.edits.delete_selection();
        settle();
        EXPECT_TRUE(link == 0 ? !robots.robot() : robots.object_of(link) == no_object && robots.touches().empty());
    }
    editor.document.undo();
    editor.document.undo();
    settle();
    EXPECT_TRUE(close(tool_position(), {0.75 * std::sin(1), 0.21 + 0.75 * std::cos(1), 0}));
}

}  // namespace
}  // namespace hitlab::test
