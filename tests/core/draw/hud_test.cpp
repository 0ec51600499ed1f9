#include "core/base/text.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/view/draw/render_queue.hpp"
#include "core/view/hud/hud_painter.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

/// Each string is a panel, and each letter a widget of that material. Lower case is hidden.
Hud hud_of(const std::vector<std::string>& panels) {
    Hud hud{{{"A"}, {"B"}, {"C"}}};
    for (const std::string& letters : panels) {
        Panel& panel =
            hud.panels.emplace_back(Panel{fmt::format("p{}", hud.panels.size()), static_cast<int>(hud.panels.size())});
        for (const char letter : letters) {
            const auto index = static_cast<int>(panel.widgets.size());
            panel.widgets.push_back(
                {index, static_cast<std::uint32_t>(std::toupper(letter) - 'A'), letter >= 'a', std::to_string(index)});
        }
    }
    return hud;
}

Effect effect_at(const std::string& widget, Attachment attachment, const std::vector<double>& levels = {0}) {
    Effect effect{"fx", "p0", widget, attachment};
    for (const double z : levels) effect.layers.push_back({.z = z, .particles = Particles{.count = 1, .size = 1}});
    return effect;
}

/// Each batch's queue less 3000 and its number of widgets, then each effect's queues.
std::string queues_of(const Hud& hud) {
    const HudOrder order = order_hud(hud);
    std::string text;
    for (const WidgetBatch& batch : order.batches) text += fmt::format("{}x{} ", batch.queue - 3000, batch.count);
    for (const EffectOrder& effect : order.effects) {
        text += "|";
        for (const int queue : effect.queues) text += fmt::format(" {}", queue - 3000);
    }
    return text;
}

TEST(HudOrder, NeighboursWithOneMaterialShareACall) {
    EXPECT_EQ(queues_of(hud_of({"ABA"})), "0x1 1x1 2x1 ");
    EXPECT_EQ(queues_of(hud_of({"AAB"})), "0x2 1x1 ");
    EXPECT_EQ(queues_of(hud_of({"AbA", "A"})), "0x2 1x1 ");
    Hud level = hud_of({"BABA"});
    for (Widget& widget : level.panels[0].widgets) widget.depth = -7;
    EXPECT_EQ(order_hud(level).widgets, (std::vector<std::uint32_t>{1, 3, 0, 2}));
}

TEST(HudOrder, EffectsSplitBatchesAndMoveLaterCallsUp) {
    using enum Attachment;
    const auto with = [](const Effect& effect, bool makes_room = true) {
        Hud hud = hud_of({"AAA", "A"});
        hud.effects = {effect};
        hud.makes_room = makes_room;
        return queues_of(hud);
    };
    EXPECT_EQ(with(effect_at("1", front, {5, 0, 5})), "0x2 3x1 4x1 | 2 1 2");
    EXPECT_EQ(with(effect_at("1", back)), "0x1 2x2 3x1 | 1");
    EXPECT_EQ(with(effect_at("1", equal, {0, 1})), "0x3 2x1 | 0 1");
    EXPECT_EQ(with(effect_at("", front)), "0x3 2x1 | 1");
    EXPECT_EQ(with(effect_at("", back)), "1x3 2x1 | 0");
    EXPECT_EQ(with(effect_at("1", front, {0, 1}), false), "0x3 1x1 | 1 2");
    Effect changed = effect_at("2", front, {0, 1});
    changed.reverse_z = true;
    EXPECT_EQ(with(changed), "0x3 3x1 | 2 1");
    changed.attachment = equal;
    changed.queue = 3500;
    EXPECT_EQ(with(changed), "0x3 1x1 | 501 500");
}

TEST(HudOrder, AStartSetByHandMovesOnlyIfItMust) {
    Hud hud = hud_of({"A", "A", "A", "A"});
    hud.effects = {effect_at("0", Attachment::front, {0, 1, 2})};
    hud.panels[1].start_queue = 3002;
    hud.panels[2].start_queue = 3100;
    EXPECT_EQ(queues_of(hud), "0x1 4x1 100x1 101x1 | 1 2 3");
    hud.panels[1].start_queue = 2990;
    EXPECT_EQ(queues_of(hud), "0x1 -10x1 100x1 101x1 | 1 2 3");
}

TEST(HudOrder, AnEffectWithoutADrawnTargetFallsBack) {
    Hud hud = hud_of({"aA"});
    hud.panels[0].sorting_order = 3;
    hud.effects = {effect_at("0", Attachment::front), effect_at("gone", Attachment::front),
                   effect_at("1", Attachment::front)};
    EXPECT_EQ(queues_of(hud), "0x1 | -1000| -1000| 1");
    EXPECT_EQ(order_hud(hud).effects[2].sorting_order, 3);
    ASSERT_EQ(missing_target_warnings(hud).size(), 1U);
    EXPECT_NE(missing_target_warnings(hud)[0].find("\"gone\""), std::string::npos);
    hud.panels[0].hidden = true;
    EXPECT_EQ(queues_of(hud), "| -1000| -1000| -1000");
}

TEST(HudPainter, TheBatchedPictureHasTheUnbatchedOrder) {
    Font font;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        Random random(seed);
        const auto below = [&](int count) { return static_cast<int>(random.index(count)); };
        // Each thing has a colour of its own, and a key by which it would be drawn alone.
        using Key = std::array<int, 9>;
        std::vector<Key> keys;
        const auto color_for = [&](const Key& key) {
            keys.push_back(key);
            return rgb(static_cast<std::uint32_t>(keys.size() - 1));
        };
        std::vector<std::size_t> expected;
        Hud hud{{{"A"}, {"B"}, {"C"}}};
        for (int p = 0; p < 4; ++p) {
            Panel panel{std::to_string(p), below(3), below(2), {}, {}, below(6) == 0};
            for (int w = below(12); w > 0; --w) {
                const auto index = static_cast<int>(panel.widgets.size());
                Widget widget{below(5) * 300 - 600, static_cast<std::uint32_t>(below(3)), below(6) == 0,
                              std::to_string(index)};
                Key key{panel.sorting_order, panel.depth, p, widget.depth, static_cast<int>(widget.material), index};
                widget.color = color_for(key);
                panel.widgets.push_back(widget);
                if (panel.hidden || widget.hidden) continue;
                expected.push_back(keys.size() - 1);
                while (below(4) == 0) {
                    Effect effect =
                        effect_at(widget.name, below(2) == 0 ? Attachment::front : Attachment::back, {0, 1});
                    effect.panel = panel.name;
                    effect.reverse_z = below(2) == 0;
                    for (int z = 0; z < 2; ++z) {
                        key[6] = effect.attachment == Attachment::front ? 1 : -1;
                        key[7] = static_cast<int>(hud.effects.size());
                        key[8] = effect.reverse_z ? -z : z;
                        effect.layers[z].color = color_for(key);
                        expected.push_back(keys.size() - 1);
                    }
                    hud.effects.push_back(effect);
                }
            }
            hud.panels.push_back(panel);
        }
        std::ranges::sort(expected, {}, [&](std::size_t id) { return keys[id]; });

        DrawList list{View({}, {100, 100})};
        HudPainter().paint(list, font, std::make_shared<Hud>(hud), 0.5);
        const Frame frame = sort_and_batch(list);
        std::vector<std::size_t> drawn;
        for (const DrawCall& call : frame.calls) {
            for (std::uint32_t i = call.item.first; i < call.item.first + call.item.count; i += 6)
                drawn.push_back(frame.vertices[i].color.g * 256U + frame.vertices[i].color.b);
        }
        ASSERT_EQ(drawn, expected) << "seed " << seed;
    }
}

TEST(HudPainter, AnUnchangedFrameRebuildsNothing) {
    const HudPtr hud = must(load_target(source_folder / "assets/scenes/draw_order.json")).scene.notes.hud;
    Font font;
    HudPainter painter;
    const auto paint = [&](const HudPtr& shown, int width, double time) {
        DrawList list{View({}, {width, 400})};
        painter.paint(list, font, shown, time);
        return list;
    };
    const DrawList first = paint(hud, 600, 0);
    EXPECT_TRUE(paint(hud, 600, 0) == first);
    EXPECT_FALSE(paint(hud, 600, 1) == first);
    EXPECT_EQ(painter.rebuilds(), 1U);
    paint(hud, 700, 1);
    paint(std::make_shared<Hud>(*hud), 700, 1);
    EXPECT_EQ(painter.rebuilds(), 3U);

    const Frame frame = replayed(sort_and_batch(first), {2, 0});
    ASSERT_EQ(frame.calls.size(), 3U);
    EXPECT_EQ(frame.vertices[frame.calls[2].item.first].clip, frame.vertices[frame.calls[0].item.first].clip);
}

TEST(HudFile, KeepsAllThatItReadAndNamesWhatIsMissing) {
    const ScratchFolder scratch;
    const LoadedScene loaded = must(parse_scene(R"({"objects": [], "make_room": false,
        "panels": [{"name": "p", "queue": 3100, "later": 1, "widgets": [{"texture": "lost.png", "position": [0.1, 2], "tag": [2]}, {"text": ""}]}],
        "effects": [{"name": "fx", "panel": "nowhere", "layers": [{"model": "lost.obj", "depth_write": false}, {"particles": {"count": 3}}]}]})",
                                                scratch.path));
    const std::string warnings = join(loaded.warnings, "\n");
    for (const char* name : {"lost.png", "lost.obj", "\"nowhere\""})
        EXPECT_NE(warnings.find(name), std::string::npos) << warnings;
    const std::string text = scene_text(loaded.scene, {}, scratch.path);
    for (const char* part : {"\"lost.png\"", "\"lost.obj\"", "[0.1, 2]", "\"later\"", "\"tag\"", "3100", "\"count\": 3",
                             "\"text\": \"\"", "\"make_room\": false"})
        EXPECT_NE(text.find(part), std::string::npos) << part << " is not in " << text;
    EXPECT_EQ(scene_text(must(parse_scene(text, scratch.path)).scene, {}, scratch.path), text);
    EXPECT_TRUE(fails_with(parse_scene(R"({"objects": [], "effects": [{"layers": [{}]}]})", ""),
                           "either a model or particles"));
}

}  // namespace
}  // namespace hitlab::test
