#include <future>

#include "app/document/drop_test.hpp"
#include "app/document/editor.hpp"
#include "app/document/fitter.hpp"
#include "app/document/folder_review.hpp"
#include "tests/support/props.hpp"

namespace hitlab::test {
namespace {

DropTest dropped(const Shape& model, const Shape& collider, const Affine& place = {}) {
    return DropTest::run(Collider({MeshShape(surface_mesh(model))}), {make_collider({collider}), place});
}

TEST(DropTest, ABoxStandsAtAnySizeAndPlace) {
    const Box post{{0, 2, 0}, {0.3, 2, 0.3}};
    for (const double scale : {0.001, 1.0, 500.0}) {
        const DropTest test = dropped(post, post, {Mat3(scale), {1000, 7, 0}});
        EXPECT_EQ(test.verdict(), "It stands level on the ground.") << scale;
        EXPECT_NEAR(test.ground, 7, 1e-9);
        EXPECT_GT(test.pose_at(0).offset.y, 7 + 0.3 * scale);
        EXPECT_NEAR(test.pose_at(99).offset.y, 7, 0.01 * scale);
    }
}

TEST(DropTest, SaysWhatGoesWrong) {
    const Box post{{0, 1, 0}, {0.4, 1, 0.4}};
    EXPECT_EQ(dropped(post, Capsule{{0, 0.4, 0}, {0, 1.6, 0}, 0.4}).verdict(), "It falls over.");
    EXPECT_NEAR(dropped(post, Box{{0, 0.9, 0}, {0.4, 1.1, 0.4}}).hover, 0.2, 0.005);
    EXPECT_NEAR(dropped(post, Box{{0, 1.1, 0}, {0.4, 0.9, 0.4}}).hover, -0.2, 0.005);
    const Mat3 crooked = mat3_cast(angleAxis(glm::radians(5.0), Vec3(0, 0, 1)));
    EXPECT_NEAR(dropped(post, Box{post.center, {1, 1, 1}, crooked}).tilt, 5, 0.1);
}

TEST(ReportCard, MeasuresInTheWorldAndPointsIntoTheModel) {
    const ColliderPtr model = make_collider({MeshShape(box_mesh(Aabb{Vec3(0), Vec3(1)}))});
    const ColliderPtr too_high = make_collider({Box{{0.5, 0.6, 0.5}, {0.5, 0.6, 0.5}}});
    const ReportCard card = CardGrader(model, 0, {1, 3, 1}).grade(too_high);
    EXPECT_NEAR(card.contact.bulge, 0.6, 0.01);
    EXPECT_EQ(card.verdict(), "Fails: gap, top, floors");
    EXPECT_NEAR(must(card.rows[0].place).y, 1.2, 0.01);
    EXPECT_TRUE(CardGrader(model, 0, {1, 3, 1}).grade(make_collider({Box{Vec3(0.5), Vec3(0.5)}})).passes());
    EXPECT_EQ(CardGrader(model, 0, Vec3(1)).grade(nullptr).verdict(), "No collider");
    EXPECT_EQ(describe_parts(make_collider({unit_cube, Sphere{}, unit_cube})), "2 boxes, 1 sphere");
}

class Fitting : public ::testing::Test {
protected:
    Fitting() {
        scratch.write("props/crate.obj", crate_obj());
        scratch.write("props/table.obj", table_obj());
    }
    void show(const std::string& objects) {
        editor.open({scratch.write("level.json", R"({"objects": [)" + objects + "]}")});
        finish();
    }
    std::vector<ops::BatchRow> fit_folder(const ops::FitSettings& settings) {
        return must(ops::run(ops::BatchRequest{scratch.path / "props", scratch.path / "out", settings})).rows;
    }
    void finish() {
        for (const Error& error : editor.jobs.finish_all()) ADD_FAILURE() << error.message;
    }
    [[nodiscard]] const ObjectCollider& collider(ObjectId id) const { return editor.document.scene()[id].collider; }
    std::unique_ptr<FolderReview> review(const Path& folder = "props") {
        auto opened =
            std::make_unique<FolderReview>(must(FolderReview::open(scratch.path / folder, {}, scratch.path / "spare")),
                                           editor.jobs, editor.notices, glm::ivec2(16), 1);
        finish();
        return opened;
    }

    ScratchFolder scratch;
    Editor editor;
    Fitter fitter{editor.document, editor.edits, editor.notices};
};

TEST_F(Fitting, InstancesShareOneFitInOneStep) {
    show(
        R"({"name": "room", "children": [{"model": "props/table.obj"}, {"model": "props/table.obj", "scale": [2, 2, 2]}]},
            {"model": "props/crate.obj"})");
    const std::vector<ObjectId> tables = editor.document.scene().children(0);
    const ObjectId crate = editor.document.scene().children(no_object)[1];
    editor.document.select({0});
    fitter.fit(FitScope::selection);
    finish();
    EXPECT_EQ(collider(tables[0]).kind, std::nullopt);
    EXPECT_EQ(collider(tables[0]).shape, collider(tables[1]).shape);
    EXPECT_TRUE(must(fitter.choice_of(collider(tables[0]))).is_for_contact);
    EXPECT_EQ(collider(crate).kind, ColliderKind::mesh);
    editor.document.undo();
    EXPECT_EQ(collider(tables[1]).kind, ColliderKind::mesh);

    fitter.fit(FitScope::everything);
    finish();
    EXPECT_EQ(describe_parts(collider(crate).shape), "1 box");
}

TEST_F(Fitting, TheGapIsInTheWorldsMetres) {
    // Under the table there is room for a ball of 9 mm when it is small, and of 90 cm when it is not.
    show(R"({"model": "props/table.obj", "scale": [0.01, 0.01, 0.01]}, {"model": "props/table.obj"})");
    fitter.options.max_gap = 0.05;
    for (const ObjectId id : {0, 1}) {
        editor.document.select({id});
        fitter.fit(FitScope::selection);
    }
    finish();
    EXPECT_EQ(collider(0).shape->parts().size(), 1U);
    EXPECT_EQ(collider(1).shape->parts().size(), 3U);
}

TEST_F(Fitting, LockedPartsStayWithTheirOwnObject) {
    show(R"({"model": "props/table.obj", "collider": {"parts": [{"type": "sphere", "center": [0, 0, 0], "radius": 1},
                {"type": "box", "name": "top", "locked": true, "center": [1, 0.95, 0.5], "size": [2, 0.1, 1]}]}},
            {"model": "props/table.obj"})");
    const Box top{{1, 0.95, 0.5}, {1, 0.05, 0.5}};
    editor.document.select({1});
    fitter.fit(FitScope::everything);
    finish();
    EXPECT_EQ(each_name(*collider(0).shape), (std::vector<std::string>{"top", "", ""}));
    EXPECT_EQ(parts_by_lock(collider(0).shape, true).size(), 1U);
    EXPECT_EQ(parts_by_lock(collider(1).shape, true).size(), 0U);
    EXPECT_EQ(std::get<Box>(collider(0).shape->parts()[0].shape).half, top.half);
    ColliderChoice::of(ColliderKind::sphere).apply_to(fitter.options);
    fitter.fit(FitScope::everything);
    finish();
    EXPECT_EQ(collider(0).shape->parts()[0].name, "top");
    EXPECT_EQ(collider(1).kind, ColliderKind::sphere);
}

TEST_F(Fitting, RefiningKeepsEveryNameWithItsPart) {
    show(R"({"model": "props/table.obj"})");
    const Shape round = must(Hull::of({{0.05, 0, 0.5}, {0.05, 0.9, 0.5}, 0.1}));
    fitter.options.effort = 0.1;
    editor.edits.set_parts("Parts", 0,
                           make_named_collider({{Sphere{{1, 0.3, 0.5}, 0.01}, "stray"},
                                                {Box{{1, 0.95, 0.5}, {1, 0.05, 0.5}}, "top", "", true},
                                                {round, "left"},
                                                {Box{{1.9, 0.4, 0.5}, {0.1, 0.4, 0.4}}, "right"}}));
    fitter.refine();
    finish();
    ASSERT_EQ(each_name(*collider(0).shape), (std::vector<std::string>{"top", "stray", "left", "right"}));
    EXPECT_EQ(type_of(collider(0).shape->parts()[2]), ShapeType::cylinder);
    EXPECT_NEAR(bounds(collider(0).shape->parts()[3]).center().x, 1.95, 0.04);
}

TEST_F(Fitting, RequestsForOtherObjectsBothFinishAndTheLatestWins) {
    show(R"({"model": "props/table.obj"}, {"model": "props/table.obj"})");
    std::promise<void> gate;
    editor.edits.make_colliders("Slow", std::array<ObjectId, 2>{0, 1}, [&](ObjectChanges& changes, Progress&) {
        gate.get_future().wait();
        return fit_colliders(changes, ColliderKind::hull).map([] { return Jobs::Finish([] {}); });
    });
    editor.edits.set_colliders(std::array<ObjectId, 1>{1}, ColliderKind::box);
    while (collider(1).kind != ColliderKind::box) editor.update();
    gate.set_value();
    finish();
    EXPECT_EQ(collider(0).kind, ColliderKind::hull);
    EXPECT_EQ(collider(1).kind, ColliderKind::box);
}

TEST_F(Fitting, AReviewPutsFailuresFirstAndRemembersEveryChoice) {
    constexpr std::size_t crate = 0, table = 1;
    auto open = review();
    EXPECT_EQ(ops::review_summary(open->models()), "2 models: 2 pass");
    ops::FitSettings boxed = open->defaults();
    ColliderChoice::of(ColliderKind::box).apply_to(boxed.options);
    open->refit(std::array{table}, boxed);
    open->keep(crate, make_named_collider({{Box{Vec3(0.5), Vec3(0.5)}, "body"}}), open->defaults(), true);
    finish();
    EXPECT_EQ(open->order(), (std::vector{table, crate}));

    open.reset();
    open = review();
    EXPECT_EQ(ops::review_summary(open->models()), "2 models: 1 falls short, 1 passes, 1 is accepted");
    EXPECT_TRUE(std::ranges::none_of(open->models(), &ops::ModelReview::is_new));
    open->refit(std::array{crate}, std::nullopt);
    finish();
    EXPECT_EQ(open->models()[crate].fit.result.collider->parts()[0].name, "");
    EXPECT_EQ(open->undo(), crate);
    finish();
    EXPECT_EQ(open->models()[crate].fit.result.collider->parts()[0].name, "body");

    // The batch command takes the same choices, whatever its options.
    open->set_accepted(std::array{table}, true);
    for (const ops::BatchRow& row : fit_folder({})) {
        EXPECT_EQ(row.status, ops::BatchRow::Status::exported);
        EXPECT_EQ(row.parts, 1U);
        EXPECT_EQ(row.problem, "");
    }
}

TEST_F(Fitting, TheFoldersSettingsSpareWhatIsAccepted) {
    const auto open = review();
    open->set_accepted(std::array<std::size_t, 1>{1}, true);
    ops::FitSettings in_centimetres = open->defaults();
    in_centimetres.import.scale = 0.01;
    open->set_defaults(in_centimetres);
    // Opening another scene abandons the jobs like this.
    editor.jobs.abandon_all();
    open->update();
    finish();
    EXPECT_EQ(open->models()[0].longest_side, 0.01);
    EXPECT_EQ(open->models()[1].longest_side, 2);
    open->set_accepted(std::array<std::size_t, 1>{1}, false);
    finish();
    EXPECT_EQ(open->models()[1].longest_side, 0.02);
}

TEST_F(Fitting, ABatchsOutputIsReviewedWithoutFitting) {
    const ops::FitSettings hulls{.options = {.kind = ColliderKind::hull}};
    fit_folder(hulls);
    const auto open = review("out");
    EXPECT_TRUE(std::ranges::none_of(open->models(), &ops::ModelReview::is_new));
    EXPECT_EQ(ops::review_summary(open->models()), "2 models: 1 falls short, 1 passes");
    open->refit(std::array<std::size_t, 1>{1}, ops::FitSettings{.options = {.purpose = FitPurpose::contact}});
    finish();
    EXPECT_EQ(fit_folder(hulls)[1].parts, 3U);
    EXPECT_FALSE(exists(scratch.path / "props/.hitlab"));
}

TEST_F(Fitting, AReviewFollowsARenameAndWaitsAtDamage) {
    const Path props = scratch.path / "props";
    const auto first_part = [](const FolderReview& open) {
        return open.models()[0].fit.result.collider->parts()[0].name;
    };
    auto open = review();
    EXPECT_FALSE(exists(props / ".hitlab/settings.json"));
    open->keep(0, make_named_collider({{Box{Vec3(0.5), Vec3(0.5)}, "body"}}), open->defaults(), true);
    finish();
    rename(props / "crate.obj", props / "box.obj");
    EXPECT_EQ(first_part(*review()), "body");
    EXPECT_FALSE(exists(props / ".hitlab/fits/crate.obj.json"));

    scratch.write("props/box.obj", crate_obj(2));
    open = review();
    EXPECT_TRUE(open->models()[0].is_outdated());
    open->set_accepted(std::array<std::size_t, 1>{0}, true);
    EXPECT_EQ(fit_folder({})[0].problem, "");

    scratch.write("props/.hitlab/settings.json", "<<<<<<< ours");
    scratch.write("props/.hitlab/fits/box.obj.json", "<<<<<<< ours");
    open = review();
    EXPECT_EQ(ops::review_summary(open->models()), "2 models: 2 are waiting");
    open->retry_settings(true);
    finish();
    open->refit(std::array<std::size_t, 1>{0}, std::nullopt);
    open->retry(0, false);
    finish();
    EXPECT_EQ(open->models()[0].tile().verdict, "Damaged stored fit");
    open->retry(0, true);
    finish();
    EXPECT_EQ(first_part(*open), "");
    EXPECT_EQ(must(read_text(props / ".hitlab/fits/box.obj.json.bak")), "<<<<<<< ours");
}

TEST_F(Fitting, ChoicesGoElsewhereIfTheFolderTakesNone) {
    scratch.write("props/.hitlab", "a file in the store's place");
    review()->set_accepted(std::array<std::size_t, 1>{0}, true);
    EXPECT_NE(editor.notices.all().at(0).text.find("cannot be written to"), std::string::npos);
    EXPECT_TRUE(review()->models()[0].fit.is_accepted);
}

}  // namespace
}  // namespace hitlab::test
