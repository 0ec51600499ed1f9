#include "app/document/editor.hpp"
#include "app/document/fitter.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/scene/split.hpp"
#include "core/view/pick/arrange.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

constexpr const char* two_wedges_obj =
    "o left\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
    "o right\nv 3 0 0\nv 4 0 0\nv 3 1 0\nv 3 0 1\nf 5 7 6\nf 5 6 8\nf 5 8 7\nf 6 7 8\n";

class Saving : public ::testing::Test {
protected:
    void SetUp() override {
        editor.open({path});
        settle();
    }

    void settle() {
        ASSERT_TRUE(editor.jobs.finish_all().empty());
        editor.update();
        document.end_gesture();
    }
    void rename_first(const std::string& name) {
        document.edit_each("Rename", std::array{0U}, [&](Object& object) { object.name = name; });
        document.end_gesture();
    }
    [[nodiscard]] std::string saved_name() const { return must(load_target(path)).scene[0].name; }
    [[nodiscard]] bool has_told(std::string_view words) const {
        return std::ranges::any_of(editor.notices.all(),
                                   [&](const Notice& notice) { return notice.text.find(words) != std::string::npos; });
    }

    const ScratchFolder scratch;
    const Path model = scratch.write("wedges.obj", two_wedges_obj);
    const Path path =
        scratch.write("scene.json", R"({"objects": [{"model": "wedges.obj"}, {"children": [{"model": "cube"}]}]})");
    Editor editor;
    Document& document = editor.document;
};

TEST_F(Saving, HoldsTheSceneAsItWasAskedForWhileEditingGoesOn) {
    rename_first("one");
    editor.saver.save(path);
    rename_first("two");
    editor.saver.save(path);
    rename_first("three");
    settle();
    EXPECT_EQ(saved_name(), "two");
    EXPECT_TRUE(document.has_unsaved_changes());
    document.undo();
    EXPECT_FALSE(document.has_unsaved_changes());
}

TEST_F(Saving, OutlastsTheScene) {
    rename_first("one");
    editor.saver.save(path);
    editor.show(Stage());
    settle();
    EXPECT_EQ(saved_name(), "one");
    EXPECT_TRUE(document.path().empty());
}

TEST_F(Saving, AsksBeforeReplacingWhatAnotherProgramWrote) {
    const std::string theirs = R"({"objects": [{"name": "theirs", "model": "cube"}]})";
    Saver::Action replace;
    editor.saver.ask_to_replace = [&](const Path& /*file*/, Saver::Action action) { replace = std::move(action); };
    rename_first("ours");
    // Some tools restore the modification time.
    const auto time = last_write_time(path);
    last_write_time(scratch.write("scene.json", theirs), time);
    bool has_gone_on = false;
    editor.saver.save(scratch.path / "." / "scene.json", [&] { has_gone_on = true; });
    settle();
    EXPECT_EQ(saved_name(), "theirs");
    EXPECT_FALSE(has_gone_on);
    ASSERT_TRUE(replace);

    std::exchange(replace, nullptr)();
    settle();
    EXPECT_EQ(saved_name(), "ours");
    EXPECT_EQ(must(read_text(scratch.path / "scene.json.bak")), theirs);
    EXPECT_TRUE(has_gone_on);
    editor.saver.save(path);
    settle();
    EXPECT_FALSE(replace);
}

TEST_F(Saving, NeverReplacesAModelOfTheScene) {
    create_hard_link(model, scratch.path / "link.json");
    editor.saver.save(scratch.path / "link.json");
    settle();
    EXPECT_TRUE(has_told("would replace one of the inputs"));
    EXPECT_EQ(must(read_text(model)), two_wedges_obj);
}

TEST_F(Saving, AnEditWhileAnotherSceneLoadsIsAskedAbout) {
    std::function<void()> leave;
    editor.ask_to_leave = [&](std::function<void()> action) { leave = std::move(action); };
    editor.open({model});
    rename_first("late");
    settle();
    EXPECT_EQ(document.scene()[0].name, "late");
    ASSERT_TRUE(leave);
    leave();
    EXPECT_EQ(editor.title, "wedges.obj");
}

TEST_F(Saving, JobsOfOneNameAllFinish) {
    const Path namesake = scratch.write("other/wedges.obj", two_wedges_obj);
    editor.add({namesake});
    editor.add({namesake});
    settle();
    ASSERT_EQ(document.scene().size(), 5U);
    editor.models.reimport(document.scene()[0].model, {2});
    editor.models.reimport(document.scene()[3].model, {3});
    settle();
    EXPECT_EQ(document.scene()[0].model->bounds().max.x, 8);
    EXPECT_EQ(document.scene()[3].model->bounds().max.x, 12);
    editor.models.split(0);
    editor.models.split(3);
    settle();
    EXPECT_EQ(document.scene().size(), 9U);
}

TEST_F(Saving, KeepsThePartsOfAFitAndNotItsName) {
    Fitter fitter(document, editor.edits, editor.notices);
    ColliderChoice::of(ColliderKind::hulls).apply_to(fitter.options);
    fitter.options.effort = 0.05;
    fitter.options.parts = 2;
    document.select({0});
    fitter.fit(FitScope::selection);
    settle();
    editor.saver.save(path);
    settle();
    const ObjectCollider opened = must(load_target(path)).scene[0].collider;
    EXPECT_FALSE(opened.kind);
    EXPECT_EQ(opened.shape->parts().size(), 2U);
    EXPECT_TRUE(close(opened.shape->bounds().max, document.scene()[0].collider.shape->bounds().max));
}

TEST_F(Saving, WhatCouldNotBeOpenedIsRefusedAsAnEdit) {
    editor.edits.set_parts("Import collider", 0,
                           make_collider(std::vector<Shape>(limits::collider_parts + 1, unit_cube)));
    settle();
    EXPECT_TRUE(has_told("10,001 parts, and the limit is 10,000"));
    const auto enlarge = [](Object& object) { object.transform.scale = Vec3(1e9); };
    EXPECT_TRUE(document.edit_each("Scale", std::array{2U}, enlarge));
    EXPECT_FALSE(document.edit_each("Scale", std::array{1U}, enlarge));
    settle();
    EXPECT_TRUE(has_told("cube: its place or size in the world is beyond the limit"));
    document.undo();
    EXPECT_FALSE(document.has_unsaved_changes());
}

TEST_F(Saving, AModelThatHasOutgrownTheLimitLeavesTheOldFile) {
    document.edit_each("Scale", std::array{0U}, [](Object& object) { object.transform.scale = Vec3(1e10); });
    scratch.write("wedges.obj", "v 0 0 0\nv 1e10 0 0\nv 0 1 0\nf 1 2 3\n");
    last_write_time(model, last_write_time(model) + std::chrono::seconds(2));
    editor.models.reload_changed();
    ASSERT_TRUE(editor.models.reload_changed());
    settle();
    editor.saver.save(path);
    settle();
    EXPECT_TRUE(has_told("it could not be opened again"));
    EXPECT_EQ(saved_name(), "wedges");
}

/// Makes edits as the window does, with values from typical to at and beyond every limit.
class RandomEdits {
public:
    RandomEdits(Editor& editor, std::vector<Path> models, std::uint64_t seed)
        : editor_(editor), document_(editor.document), models_(std::move(models)), random_(seed) {}

    void make_one() {
        const std::vector<ObjectId> all = document_.scene().all();
        if (all.size() < 3) return editor_.add({any_of(models_)});
        document_.select({any_of(all)});
        constexpr std::array kinds{&RandomEdits::arrange,       &RandomEdits::arrange,      &RandomEdits::change_object,
                                   &RandomEdits::change_object, &RandomEdits::change_model, &RandomEdits::change_notes,
                                   &RandomEdits::use_a_menu};
        (this->*any_of(kinds))();
    }

private:
    template <class List>
    typename List::value_type any_of(const List& list) {
        return list[random_.index(list.size())];
    }
    double number() {
        constexpr std::array odd{0.0, 1e-300, 1e-9, 1e7, 9e14, 1e15, 3e15, 1e300};
        return (random_.index(8) == 0 ? any_of(odd) : random_.uniform(0.1, 3)) * (random_.index(6) == 0 ? -1 : 1);
    }
    Vec3 vector() { return {number(), number(), number()}; }
    /// The window's fields clamp their values to this range.
    Vec3 typed_vector() { return clamp(vector(), -limits::coordinate, limits::coordinate); }
    std::string name() {
        return any_of(std::array{"", "a \"b\" \\", "two\nlines", "模型", "caf\xE9", "// {[,",
                                 "no\xC2\xA0"
                                 "break",
                                 "17"});
    }
    void change(const std::function<void(Object&)>& how) { document_.edit_each("Change", document_.selection(), how); }

    void arrange() {
        const Transform transform{vector(), random_.rotation(), random_.index(2) == 0 ? vector() : Vec3(number())};
        if (random_.index(2) == 0) return change([&](Object& object) { object.transform = transform; });
        const ObjectId parent = random_.index(4) == 0 ? no_object : any_of(document_.scene().all());
        document_.edit("Re-parent",
                       reparented(document_.scene(), document_.selection(), parent).value_or(ObjectChanges()));
    }

    Shape part() {
        const Vec3 a = typed_vector(), b = typed_vector();
        const double radius = std::min(std::abs(number()), limits::coordinate);
        switch (random_.index(6)) {
            case 0: return Sphere{a, radius};
            case 1: return Capsule{a, b, radius};
            case 2: return Box{a, abs(b), mat3_cast(random_.rotation())};
            case 3: return MeshShape(box_mesh(Box{a, abs(b)}));
            case 4: return or_a_cube(Hull::of(Cylinder{a, b, radius}));
            default: return or_a_cube(Hull::around(std::vector{a, b, typed_vector(), typed_vector(), typed_vector()}));
        }
    }
    static Shape or_a_cube(const Result<Shape>& shape) { return shape.value_or(unit_cube); }

    void change_object() {
        const Measurement measured{name(), Measurement::Kind{}, {vector(), vector()}};
        switch (random_.index(6)) {
            case 0: return change([&](Object& object) { object.name = name(); });
            case 1: return change([&](Object& object) { object.measurements.push_back(measured); });
            case 2:
                return change([&](Object& object) {
                    object.layer = static_cast<int>(random_.index(layer_count));
                    object.color = rgb(0x123456, 7);
                    object.body.type = std::array<std::optional<BodyType>, 4>{
                        std::nullopt, BodyType::moving, BodyType::fixed, BodyType::trigger}[random_.index(4)];
                });
            case 3:
                return editor_.edits.set_colliders(document_.selection(),
                                                   any_of(std::array{ColliderKind::none, ColliderKind::mesh}));
            default:
                return editor_.edits.set_parts("Place parts", document_.active(),
                                               make_named_collider({{part(), name()}, {part(), name()}}));
        }
    }

    void change_model() {
        const ObjectId id = document_.active();
        const Object& object = document_.scene()[id];
        const AssetSource* file = file_of(object);
        if (!file) return editor_.add({any_of(models_)});
        if (random_.index(2) == 0)
            return editor_.models.reimport(
                *file, {any_of(std::array{1.0, 1e-3, 1e-9, 1e9}), static_cast<UpAxis>(random_.index(3))});
        if (!node_key_of(object)) return editor_.models.split(id);
        if (object.node && object.node->is_root()) editor_.models.join(id);
    }

    void change_notes() {
        SceneNotes notes = document_.notes();
        ThrowSetup setup{vector(), vector(), number()};
        setup.options.step = number();
        if (random_.index(2) == 0) {
            setup.options = setup.options.under(ThrowPhysics::unity);
            setup.options.spin = vector();
            setup.goal = {vector(), number()};
        }
        switch (random_.index(6)) {
            case 0: notes.pinned_casts.push_back({QueryKind::all, {vector(), vector()}, number()}); break;
            case 1: notes.pinned_throws.push_back(setup); break;
            case 2: notes.layer_names = {name(), name()}; break;
            case 4: notes.walk = {{number(), number(), number()}, vector(), {{FindingKind::snag, vector()}}}; break;
            case 5: notes.pinned_casts.push_back({.shape = QueryShape::capsule(number(), number())}); break;
            default:
                editor_.viewpoint.camera = {vector(),
                                            random_.index(2) == 0 ? vector() : editor_.viewpoint.camera.position};
        }
        document_.edit("Change notes", notes);
    }

    void use_a_menu() {
        const std::vector<AssetPtr> prefabs = document_.scene().assets();
        switch (random_.index(7)) {
            case 0: return editor_.edits.duplicate_selection();
            case 1: return editor_.edits.delete_selection();
            case 2: return editor_.edits.toggle_hidden();
            case 3: return editor_.edits.spawn({.prefabs = prefabs, .count = 2, .center = typed_vector()});
            case 4: return editor_.add({any_of(models_)});
            case 5: return document_.undo();
            default: return document_.redo();
        }
    }

    Editor& editor_;
    Document& document_;
    std::vector<Path> models_;
    Random random_;
};

void expect_same_objects(const Scene& opened, const Scene& edited) {
    const std::vector<ObjectId> ids = opened.all(), own_ids = edited.all();
    ASSERT_EQ(ids.size(), own_ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const Object &read = opened[ids[i]], &own = edited[own_ids[i]];
        EXPECT_EQ(read.name, as_utf8(own.name));
        EXPECT_EQ(opened.world_transform(ids[i]), edited.world_transform(own_ids[i])) << own.name;
        EXPECT_EQ(std::tie(read.layer, read.hidden, read.color, read.body),
                  std::tie(own.layer, own.hidden, own.color, own.body));
        EXPECT_EQ(read.collider.description(), own.collider.description());
        EXPECT_EQ(read.measurements.size(), own.measurements.size());
        ASSERT_EQ(read.model != nullptr, own.model != nullptr);
        EXPECT_TRUE(!own.model || read.model->bounds().max == own.model->bounds().max) << own.name;
    }
}

TEST_F(Saving, WhateverIsSavedAfterRandomEditsOpensTheSame) {
    const std::vector<Path> models{model, scratch.write("caf\xE9.obj", two_wedges_obj),
                                   source_folder / "tests/core/io/file_cases/gltf_instancing.glb"};
    const char* asked = std::getenv("HITLAB_SEEDS");
    std::size_t refusals = 0;
    for (int seed = 1; seed <= (asked ? std::stoi(asked) : 12); ++seed) {
        editor.show(Stage());
        RandomEdits edits(editor, models, seed);
        for (int step = 1; step <= 100; ++step) {
            SCOPED_TRACE(fmt::format("seed {}, step {}", seed, step));
            edits.make_one();
            editor.jobs.finish_all();
            document.end_gesture();
            if (!document.take_refusal()) ++refusals;
            if (step % 10 != 0) continue;
            editor.saver.save(path);
            settle();
            ASSERT_FALSE(document.has_unsaved_changes()) << editor.notices.all().back().text;
            const Result<LoadedScene> opened = load_target(path);
            ASSERT_TRUE(opened) << opened.error().message;
            ASSERT_EQ(opened->warnings, std::vector<std::string>());
            expect_same_objects(opened->scene, document.scene());
            if (HasFailure()) return;
        }
    }
    EXPECT_GT(refusals, 10U);
}

}  // namespace
}  // namespace hitlab::test
