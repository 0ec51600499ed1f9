#include <sys/resource.h>

#include "app/document/editor.hpp"
#include "core/base/profiler.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/io/json.hpp"
#include "core/mesh/shapes.hpp"
#include "core/view/hud/hud_painter.hpp"
#include "core/view/pick/explain.hpp"
#include "tests/bench/bench.hpp"

namespace hitlab::bench {
namespace {

Path write_dense_model(const Path& folder) {
    Mesh mesh = sphere_mesh({Vec3(0), 1}, 1416);
    std::string text;
    for (const Vec3& v : mesh.vertices) {
        const Vec3 p = v * (1 + 0.1 * std::sin(9 * v.x) * std::sin(8 * v.y) * std::sin(7 * v.z));
        text += fmt::format("v {:.6f} {:.6f} {:.6f}\n", p.x, p.y, p.z);
    }
    for (const auto& [a, b, c] : mesh.triangles) text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
    must(write_file(folder / "dense.obj", std::move(text)));
    return folder / "dense.obj";
}

}  // namespace

void frames_row(const Folders& folders, std::string_view what, const Path& target, int frames) {
    const Path output = folders.workloads / "frames.json";
    const std::string command = fmt::format("'{}' '{}' --size 1280x720 --frames {} > '{}'", HITLAB_PROGRAM,
                                            target.string(), frames, output.string());
    if (std::system(command.c_str()) != 0) throw std::runtime_error("this failed: " + command);
    const JsonDocument result = must(JsonDocument::parse(must(read_text(output))));
    const JsonView cost = result.root();
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    fmt::print("| {} | {:.1f} | {} | {} | {:.2f} ms | {} MB |\n", what, cost["fps"].number(),
               cost["draw_calls"].number(), with_commas(static_cast<std::size_t>(cost["triangles"].number())),
               cost["cpu_ms"].number(), usage.ru_maxrss / 1024);
}

void big_scenes(const Folders& folders) {
    // A child process inherits its parent's peak memory, so the rows run from the smallest scene to the largest.
    fmt::print("{}", frames_header);
    frames_row(folders, "crowd", folders.workloads / "crowd.json", 60);
    frames_row(folders, "zdm2", folders.data / "models/levels/zdm2.glb", 60);

    Editor editor;
    const Stopwatch clock;
    editor.edits.spawn({.prefabs = {built_in_asset("sphere"), built_in_asset("cube"), built_in_asset("capsule")},
                        .count = 200'000,
                        .radius = 130});
    const double spawning = clock.seconds();
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const Stage& stage = editor.document.stage();
    const QueryRequest click{.ray = View(editor.viewpoint.camera, {1280, 720}).ray({640, 360})};
    const double clicking = race({[&] { explain(stage, click, time_query(stage.colliders(), click).hits); }})[0];
    const Stopwatch save_clock;
    editor.saver.save(folders.workloads / "large.json");
    const double holding = save_clock.seconds();
    editor.jobs.finish_all();
    const double saving = save_clock.seconds();
    if (editor.document.has_unsaved_changes()) throw std::runtime_error(editor.notices.all().back().text);
    frames_row(folders, "200,000 objects", folders.workloads / "large.json", 10);
    frames_row(folders, "2 million triangles", write_dense_model(folders.workloads), 30);
    fmt::print("\nSpawning 200,000 objects takes {} and {} MB at its peak. A click's answer takes {}.\n",
               format_seconds(spawning), usage.ru_maxrss / 1024, format_seconds(clicking));
    fmt::print("Saving them takes {}, of which the window waits for {:.2f}.\n", format_seconds(saving),
               holding / saving);
}

void batching(const Folders& /*folders*/) {
    Random random(1);
    auto hud = std::make_shared<Hud>(Hud{{{"a"}, {"b"}, {"c"}, {"d"}}});
    for (int i = 0; i < 10'000; ++i) {
        if (i % 2500 == 0) hud->panels.push_back({std::to_string(i), -i});
        hud->panels.back().widgets.push_back({static_cast<int>(random.index(100)),
                                              static_cast<std::uint32_t>(random.index(4)), false, std::to_string(i)});
        if (i % 500 == 0)
            hud->effects.push_back({.panel = hud->panels.back().name, .widget = std::to_string(i), .layers = {{}}});
    }
    const auto plain_sort = [&] {
        for (const Panel& panel : hud->panels) {
            std::vector<const Widget*> widgets;
            for (const Widget& widget : panel.widgets) widgets.push_back(&widget);
            std::ranges::stable_sort(widgets, {},
                                     [](const Widget* widget) { return std::pair(widget->depth, widget->material); });
        }
    };
    const auto times = race({[&] { order_hud(*hud); }, plain_sort}, 50);
    Font font;
    HudPainter painter;
    for (int frame = 0; frame < 100; ++frame) {
        DrawList list;
        painter.paint(list, font, hud, frame);
    }
    fmt::print(
        "Sorting and batching 10,000 widgets and 20 effects into {} calls takes {}, which is {:.2f} of the time of "
        "std::stable_sort alone. "
        "100 unchanged frames build them {}.\n",
        with_commas(order_hud(*hud).batches.size()), format_seconds(times[0]), times[0] / times[1],
        counted(painter.rebuilds(), "time"));
}

void profiling(const Folders& /*folders*/) {
    constexpr int scopes = 10'000;
    std::array<double, 3> best{infinity, infinity, infinity};
    for (int round = 0; round < 150; ++round) {
        Profiler::enable(round % 3 == 0);
        const Stopwatch clock;
        for (int i = 0; i < scopes; ++i) round % 3 == 2 ? void(Stopwatch().seconds()) : void(ProfileScope("Empty"));
        best[round % 3] = std::min(best[round % 3], clock.seconds() / scopes * 1e9);
        Profiler::instance().collect();
    }
    fmt::print(
        "A scope takes {:.0f} ns, and {:.1f} ns while the profiler is off. Two readings of std::chrono::steady_clock "
        "take {:.0f} ns.\n",
        best[0], best[1], best[2]);
}

}  // namespace hitlab::bench
