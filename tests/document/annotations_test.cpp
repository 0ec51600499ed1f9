// Comments and unknown fields stay with what they were written beside.

#include <nlohmann/json.hpp>
#include <set>

#include "app/document/editor.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/io/json_text.hpp"
#include "core/scene/hud.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

using OrderedJson = nlohmann::ordered_json;

/// The places of comments and unknown fields, by their names. A place is the tag of the nearest object that has one,
/// and the path from there.
using AnnotationPlaces = std::map<std::string, std::pair<int, std::string>>;

/// Every listed object of a random scene has a tag as the value of one of these fields, which no edit changes.
int tag_in(const OrderedJson& object) {
    if (object.contains("type")) return object["radius"];
    if (object.contains("origin")) return object["origin"][0];
    if (object.contains("weld")) return object["weld"];
    if (object.contains("depth")) return object["depth"];
    return object.contains("scale") ? object["scale"][0].get<int>() : 0;
}

/// Writes a random scene with random comments and unknown fields.
class AnnotatedScene {
public:
    explicit AnnotatedScene(Random& random) : random_(random) {
        const auto cast = [&] { return OrderedJson{{"origin", {next_tag_++, 0, 0}}, {"direction", {0, 0, 1}}}; };
        const auto widget = [&] { return OrderedJson{{"depth", next_tag_++}, {"hidden", false}}; };
        const auto panel = [&] { return OrderedJson{{"depth", next_tag_++}, {"widgets", several(widget)}}; };
        const OrderedJson root{{"camera", {{"position", {1, 2, 3}}, {"fov", 50}}},
                               {"walk", {{"step", 0.25}, {"layers", {3, 1}}}},
                               {"pinned_casts", several(cast)},
                               {"panels", several(panel)},
                               {"objects", objects(0)}};
        write_entry("", root, 0, "", false);
    }

    std::string text;
    AnnotationPlaces places;

private:
    OrderedJson several(const std::function<OrderedJson()>& make) {
        OrderedJson list = OrderedJson::array();
        for (std::size_t count = 1 + random_.index(3); count > 0; --count) list.push_back(make());
        return list;
    }

    OrderedJson objects(int depth) {
        const auto part = [&] { return OrderedJson{{"type", "sphere"}, {"radius", next_tag_++}}; };
        const auto measurement = [&] { return OrderedJson{{"points", {{0, 1, 0}}}, {"weld", next_tag_++}}; };
        return several([&] {
            OrderedJson object{{"name", "same"},
                               {"model", "cube"},
                               {"scale", {next_tag_++, 1, 1}},
                               {"hidden", false},
                               {"body", {{"mass", 2}}},
                               {"collider", {{"parts", several(part)}}},
                               {"measurements", several(measurement)}};
            if (depth < 2 && random_.index(2) == 0) object["children"] = objects(depth + 1);
            return object;
        });
    }

    std::string new_name(int tag, const std::string& path) {
        return places.emplace(fmt::format("note{}", places.size()), std::pair(tag, path)).first->first;
    }

    void write_entry(const std::string& key, const OrderedJson& value, int tag, std::string path, bool has_next) {
        if (const int own = value.is_object() ? tag_in(value) : 0; own != 0) {
            tag = own;
            path.clear();
        }
        const std::size_t style = random_.index(10);
        if (style == 0) text += fmt::format("// {} \"}}, /*\n", new_name(tag, path));
        if (style == 1) text += fmt::format("/* {} ]\n // */ ", new_name(tag, path));
        if (!key.empty()) text += fmt::format("\"{}\": ", key);
        if (value.is_structured()) {
            text += value.is_object() ? "{\n" : "[\n";
            if (value.is_object() && random_.index(3) == 0)
                text += fmt::format("\"{}\": {{\"a\": [1.50, \"//\"]}},\n", new_name(tag, path));
            for (auto it = value.begin(); it != value.end(); ++it) {
                const std::string inner_key = value.is_object() ? it.key() : "";
                write_entry(inner_key, *it, tag, path + "/" + (value.is_object() ? inner_key : it->dump()),
                            std::next(it) != value.end() || random_.index(2) == 0);
            }
        }
        text += value.is_object() ? "}" : value.is_array() ? "]" : value.dump();
        text += has_next ? "," : "";
        text += style == 2 ? fmt::format(" // {}\r\n", new_name(tag, path)) : "\n";
    }

    Random& random_;
    int next_tag_ = 2;
};

void find_places(const JsonEntry& entry, const OrderedJson& value, int tag, std::string path, AnnotationPlaces& places,
                 std::set<int>& tags) {
    if (const int own = value.is_object() ? tag_in(value) : 0; own != 0) {
        tags.insert(tag = own);
        path.clear();
    }
    for (const auto& comments : {entry.before, entry.after}) {
        for (const std::string_view comment : comments)
            EXPECT_TRUE(places.emplace(split(comment, ' ').at(1), std::pair(tag, path)).second) << comment;
    }
    std::size_t index = 0;
    for (const JsonEntry& inner : JsonLevel::of(entry.value).entries) {
        const std::string key(inner.key);
        if (key.starts_with("note")) {
            EXPECT_EQ(inner.value, R"({"a": [1.50, "//"]})");
            EXPECT_TRUE(places.emplace(key, std::pair(tag, path)).second) << key;
            continue;
        }
        const OrderedJson& child = value.is_object() ? value[key] : value[index++];
        find_places(inner, child, tag, path + "/" + (value.is_object() ? key : child.dump()), places, tags);
    }
}

/// Removes, moves or changes a random item.
template <class Item, class Change>
void edit_a_list(std::vector<Item>& items, Random& random, const Change& change) {
    if (items.empty()) return;
    const auto item = items.begin() + static_cast<std::ptrdiff_t>(random.index(items.size()));
    switch (random.index(3)) {
        case 0: return static_cast<void>(items.erase(item));
        case 1: return static_cast<void>(std::rotate(items.begin(), item, items.end()));
        default: return change(*item);
    }
}

void edit_an_object(Object& object, Random& random) {
    const double number = random.uniform();
    object.name = fmt::format("{}", number);
    object.hidden = random.index(2) == 0;
    object.body.mass = random.index(2) == 0 ? std::optional(1 + number) : std::nullopt;
    edit_a_list(object.measurements, random, [&](Measurement& each) { each.name = object.name; });
    if (!object.collider.shape || object.collider.kind) return;
    std::vector<Shape> shapes = object.collider.shape->shapes();
    edit_a_list(shapes, random, [&](Shape& each) { std::get<Sphere>(each).center.x = number; });
    if (!shapes.empty()) object.collider.shape = make_collider(std::move(shapes));
}

void edit_the_notes(SceneNotes& notes, Random& random) {
    edit_a_list(notes.pinned_casts, random, [&](QueryRequest& cast) { cast.radius = random.uniform(); });
    Hud hud = *notes.hud;
    edit_a_list(hud.panels[0].widgets, random, [](Widget& widget) { widget.hidden = !widget.hidden; });
    notes.hud = std::make_shared<Hud>(std::move(hud));
}

void edit_anything(Document& document, Random& random) {
    const Scene& scene = document.scene();
    const std::vector<ObjectId> all = scene.all();
    if (all.empty()) return document.undo();
    const std::array picked{all[random.index(all.size())]};
    const ObjectId other = all[random.index(all.size())];
    SceneNotes notes = scene.notes;
    switch (random.index(10)) {
        case 0: document.undo(); break;
        case 1: document.redo(); break;
        case 2: document.edit("Delete", removal_of(scene, picked)); break;
        case 3: document.edit("Add", {{scene.next_id(), Object::of(built_in_asset("cube"))}}); break;
        case 4:
            if (std::ranges::count(scene.subtrees(picked), other) > 0) break;
            document.edit_each("Move", picked,
                               [&](Object& object) { object.parent = object.parent == no_object ? other : no_object; });
            break;
        case 5:
            edit_the_notes(notes, random);
            document.edit("Notes", notes);
            break;
        default: document.edit_each("Change", picked, [&](Object& object) { edit_an_object(object, random); });
    }
    document.end_gesture();
}

class Annotations : public ::testing::Test {
protected:
    void settle() {
        ASSERT_TRUE(editor.jobs.finish_all().empty());
        editor.update();
    }
    void open(const std::string& text) {
        editor.document.open(Stage());
        editor.open({scratch.write("scene.json", text)});
        settle();
    }
    std::string save() {
        editor.saver.save(path);
        settle();
        return must(read_text(path));
    }
    void change_first(const std::function<void(Object&)>& change) {
        editor.document.edit_each("Change", std::array{0U}, change);
        editor.document.end_gesture();
    }
    [[nodiscard]] bool has_told_of_backup() const {
        return std::ranges::any_of(
            editor.notices.all(), [](const Notice& notice) { return notice.text.ends_with("kept as scene.json.bak"); });
    }

    const ScratchFolder scratch;
    const Path path = scratch.path / "scene.json", backup = scratch.path / "scene.json.bak";
    Editor editor;
};

TEST_F(Annotations, StayInPlaceThroughRandomEdits) {
    for (int seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const AnnotatedScene original(random);
        open(original.text);
        ASSERT_GT(editor.document.scene().size(), 0U) << original.text;
        for (std::size_t edits = random.index(30); edits > 0; --edits) edit_anything(editor.document, random);
        const std::string saved = save();
        ASSERT_FALSE(exists(backup));

        AnnotationPlaces places;
        std::set<int> tags{0};
        const std::string listed = "[\n" + saved + "]";
        find_places(JsonLevel::of(listed).entries.at(0), OrderedJson::parse(saved, nullptr, true, true), 0, "", places,
                    tags);
        AnnotationPlaces expected = original.places;
        std::erase_if(expected, [&](const auto& each) { return !tags.contains(each.second.first); });
        for (const auto& [name, place] : expected) {
            ASSERT_TRUE(places.contains(name)) << name << " of " << place.second << "\n" << saved;
            ASSERT_EQ(places[name], place) << name << "\n" << saved;
        }
        ASSERT_EQ(places.size(), expected.size()) << saved;

        const LoadedScene reopened = must(load_target(path));
        ASSERT_EQ(reopened.scene.size(), editor.document.scene().size());
        ASSERT_EQ(scene_text(reopened.scene, reopened.scene.camera, scratch.path), saved);
    }
}

TEST_F(Annotations, KeepTheirLinesAndTheirSpelling) {
    const std::string text = R"(// The yard.
{ // A draft.
  "format": "hitlab-scene",
  "version": 1,
  "build": 12345678901234567890123, // Too long for a double.
  "objects": [ // Props.
    // In the way.
    {"name": "a", "model": "cube", "collider": "box", "body": {"motion": "moving", "mass": 2, "tag": 1.50}}, // Heavy.
    {
      "name": "b",
      "hidden": false, // For now.
      "children": [
        {"name": "c", "model": "cube", "collider": "box"}
        // {"model": "sphere"}
      ]
    }
  ]
}
// The end.
)";
    EXPECT_EQ(scene_text(must(parse_scene(text, "")).scene, {}, ""), text);
}

TEST_F(Annotations, OfEqualCollidersAreEachKept) {
    const std::string object = R"({"collider": {"parts": [{"type": "sphere", "radius": 1, "tag": 7}]}})";
    open(fmt::format(R"({{"objects": [{0}, {{"children": [{0}]}}]}})", object));
    const std::string saved = save();
    EXPECT_NE(saved.find("\"tag\": 7"), saved.rfind("\"tag\": 7"));
}

TEST_F(Annotations, GoWithPartsThatAreReplacedAndReturnOnUndo) {
    open(R"({"objects": [{"model": "cube", /* mine */ "collider": {"parts": [
        {"type": "sphere", "radius": 1} /* ball */, {"type": "sphere", "radius": 2, "tag": 1}]}}]})");
    change_first([](Object& object) { object.collider = {std::nullopt, make_collider({Box{Vec3(0), Vec3(1)}})}; });
    const std::string saved = save();
    EXPECT_NE(saved.find("/* mine */"), std::string::npos);
    EXPECT_EQ(saved.find("ball"), std::string::npos);
    EXPECT_EQ(saved.find("tag"), std::string::npos);
    EXPECT_FALSE(exists(backup));
    editor.document.undo();
    EXPECT_NE(save().find("\"radius\": 1}, /* ball */"), std::string::npos);
}

TEST_F(Annotations, WithoutAPlaceAreKeptInOneBackup) {
    for (const std::string text : {R"({"objects": [{"model": "cube", "layer": 17, "layer": 2}]})",
                                   "{\"objects\": [{\"model\": \"cube\"}]} // T\xFCr",
                                   R"({"throw": {"tag": 1}, "objects": [{"model": "cube"}]})"}) {
        remove(backup);
        open(text);
        SceneNotes notes = editor.document.notes();
        notes.throw_setup.reset();
        editor.document.edit("Clear", notes);
        save();
        save();
        EXPECT_EQ(must(read_bytes(backup)), text);
        EXPECT_FALSE(exists(scratch.path / "scene.json.2.bak"));
        EXPECT_TRUE(has_told_of_backup());
    }
}

TEST_F(Annotations, SurviveSaveAsAndACrash) {
    const std::string text = R"({"objects": [{"model": "cube", "layer": 17, "layer": 2, "body": {"tag": 1}} // Mine.
        ]})";
    open(text);
    change_first([](Object& object) { object.name = "renamed"; });
    const Recovery::Origin origin{path, "scene.json", fingerprint_of_file(path)};
    must(Recovery::begin(scratch.path / "recovery")->keep(editor.document.scene(), {}, origin));
    editor.saver.save(scratch.path / "other.json");
    settle();
    EXPECT_NE(must(read_text(scratch.path / "other.json")).find(R"({"tag": 1}} // Mine.)"), std::string::npos);

    const auto lost = Recovery::find_lost(scratch.path / "recovery");
    ASSERT_TRUE(lost);
    editor.document.open(Stage(must(load_target(lost->scene_file())).scene), path);
    editor.saver.note_recovered(lost);
    EXPECT_NE(save().find(R"({"tag": 1}} // Mine.)"), std::string::npos);
    EXPECT_EQ(must(read_bytes(backup)), text);
}

TEST_F(Annotations, OfTheSettingsAreKept) {
    const Path file = scratch.write("settings.json", R"({"grid": true, // Mine.
        "theme": {"dark": /* very */ 1}, "recent_files": ["/a.json" /* level */]})");
    std::vector<std::string> warnings;
    Settings settings = Settings::load(file, warnings);
    settings.grid = false;
    settings.add_recent("/b.json");
    must(settings.save(file));
    for (const char* kept : {"\"grid\": false, // Mine.", R"("theme": {"dark": /* very */ 1})", "a.json\" /* level */"})
        EXPECT_NE(must(read_text(file)).find(kept), std::string::npos) << kept;
}

}  // namespace
}  // namespace hitlab::test
