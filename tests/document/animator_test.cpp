#include "app/document/editor.hpp"
#include "app/document/hitbox_scorer.hpp"
#include "core/base/text.hpp"
#include "core/scene/figure.hpp"
#include "tests/support/characters.hpp"

namespace hitlab::test {
namespace {

class OpenCharacter : public ::testing::Test {
protected:
    void SetUp() override {
        editor.open({scratch.write("figure.glb", must(read_bytes(figure_file)))});
        finish();
        editor.edits.set_parts("Fit", 0, three_hitboxes());
    }

    void finish() {
        ASSERT_TRUE(editor.jobs.finish_all().empty());
        document.end_gesture();
        animator.update(0);
    }

    /// Rewrites the character's file with one name replaced by another of the same length, and reloads it.
    void reexport(std::string_view from, std::string_view to) {
        const Path path = scratch.write("figure.glb", replace_all(must(read_bytes(figure_file)), from, to));
        last_write_time(path, last_write_time(path) + std::chrono::seconds(++exports_));
        for (int look = 0; look < 2; ++look) editor.models.reload_changed();
        finish();
    }

    [[nodiscard]] double top() const { return must(closest_point(document.stage().colliders(), {0, 100, 0})).point.y; }
    [[nodiscard]] bool was_told(std::string_view words) const {
        return std::ranges::any_of(editor.notices.all(),
                                   [&](const Notice& notice) { return notice.text.find(words) != std::string::npos; });
    }

    const ScratchFolder scratch;
    Editor editor;
    Document& document = editor.document;
    Animator& animator = editor.animator;

private:
    int exports_ = 0;
};

TEST_F(OpenCharacter, PlayingAndSteppingAreNoEditsButAClipIs) {
    animator.set_playing(true);
    EXPECT_EQ(document.undo_label(), "Choose a clip");
    const std::uint64_t state = document.state();
    for (int frame = 0; frame < 6; ++frame) animator.update(0.2);
    EXPECT_NEAR(animator.at().seconds, 0.1, 1e-6);
    animator.step(-4);
    EXPECT_FALSE(animator.is_playing());
    EXPECT_NEAR(animator.at().seconds, 1.1, 1e-6);
    animator.step(2);
    EXPECT_NEAR(animator.at().seconds, 1.0 / 30, 1e-9);
    EXPECT_EQ(document.state(), state);
    document.undo();
    EXPECT_EQ(animator.at(), ClipTime{});
}

TEST_F(OpenCharacter, ScrubbingReachesBothEndsWhereverItStarts) {
    Random random(1);
    for (int i = 0; i < 50; ++i) {
        document.edit_each("Start", std::array{ObjectId{0}}, [&](Object& object) {
            object.animation = {"Walk", random.uniform(0, 1.1)};
        });
        for (const double seconds : {0.0, 0.4, 9.0}) {
            animator.go_to({0, seconds});
            ASSERT_NEAR(animator.at().seconds, std::min(seconds, 1.1), 1e-6);
        }
    }
}

TEST_F(OpenCharacter, HitboxesOutliveANewExportAndALostBone) {
    animator.go_to({1, 1.2});
    const double crouched = top();
    EXPECT_LT(crouched, 1.4);
    editor.saver.save(scratch.path / "scene.json");
    finish();

    reexport("\"head\"", "\"Kopf\"");
    EXPECT_TRUE(was_told("it has no bone \"head\""));
    EXPECT_NEAR(top(), 1.8, 1e-5);
    editor.open({scratch.path / "scene.json"});
    finish();
    EXPECT_TRUE(was_told("Hitboxes on a missing bone are kept"));

    reexport("\"Walk\"", "\"Trot\"");
    animator.go_to({1, 1.2});
    EXPECT_NEAR(top(), crouched, 1e-9);
    reexport("\"Crouch\"", "\"Ducken\"");
    EXPECT_TRUE(was_told("it has no clip \"Crouch\""));
    EXPECT_EQ(document.scene()[0].animation.clip, "Crouch");
}

TEST_F(OpenCharacter, TheProverNeverAnswersAnOldQuestion) {
    const auto physique = std::make_shared<Physique>(
        must(Physique::of(document.scene()[0].model->rig(), {.skipped_clips = {"Crouch", "Wave"}})));
    HitboxScorer scorer;
    const HitboxScorer::Question question{physique, three_hitboxes()};
    scorer.update(editor.jobs, question, 0, ClipTime{0, 0.1}, false);
    finish();
    ASSERT_TRUE(scorer.overall() && scorer.along_clip() && scorer.frame());
    EXPECT_EQ(scorer.along_clip()->size(), 34U);
    EXPECT_NEAR(scorer.frame()->agreement, scorer.along_clip()->at(3).score.agreement, 0.02);
    const double before = scorer.frame()->agreement;
    scorer.update(editor.jobs, question, 0, ClipTime{0, 0.2}, false);
    EXPECT_TRUE(scorer.overall());
    finish();
    EXPECT_NE(scorer.frame()->agreement, before);
    scorer.update(editor.jobs, {physique, three_hitboxes()}, 0, std::nullopt, true);
    finish();
    EXPECT_FALSE(scorer.overall() || scorer.along_clip());
}

}  // namespace
}  // namespace hitlab::test
