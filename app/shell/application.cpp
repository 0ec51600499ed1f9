#include "app/shell/application.hpp"

#include <cstdlib>

#include "app/shell/workbench.hpp"
#include "app/ui/theme.hpp"
#include "core/io/json.hpp"
#include "core/io/models/godot/project.hpp"
#include "core/io/process.hpp"
#include "core/view/pick/framing.hpp"

namespace hitlab {
namespace {

/// ImGui needs this many frames to settle its layout after a change.
constexpr int settling_frames = 3;

using FrameEnd = Workbench::FrameEnd;

/// Tells a program that drives the window, such as a test, where the controls are and when the window is at rest.
/// `marks` counts presses of the Pause key, by which that program learns that its earlier input has arrived.
void write_ui_map(const Path& path, Workbench& workbench, bool at_rest, std::size_t marks) {
    std::vector<Json> controls;
    for (const auto& [name, center] : ui::Theme::current().controls)
        controls.push_back(Json::object({{"name", name}, {"at", Vec2(center.x, center.y)}}));
    std::vector<std::string> notices;
    for (const Notice& notice : workbench.editor().notices.all()) notices.push_back(notice.text);
    std::vector<std::string> selection;
    const Document& document = workbench.editor().document;
    for (const ObjectId id : document.selection()) selection.push_back(document.scene()[id].name);
    std::vector<std::string> tools, jobs;
    for (const ToolPtr& tool : workbench.tools()) tools.emplace_back(tool->name());
    std::vector<Json> labels;
    for (const auto& [text, area] : workbench.viewport().labels())
        labels.push_back(Json::object({{"text", text}, {"min", Vec2(area.min)}, {"max", Vec2(area.max)}}));
    for (const Jobs::Job& job : workbench.editor().jobs.all()) jobs.push_back(job.label);
    const View& view = workbench.viewport().frame().view;
    const Json state = Json::document(
        {{"at_rest", at_rest},
         {"marks", marks},
         {"viewport", Vec2(view.size())},
         {"eye", view.camera().position},
         {"orthographic", view.camera().is_orthographic},
         {"labels", Json::list(labels)},
         {"target", view.camera().target},
         {"selection", Json::array(selection)},
         {"objects", document.scene().size()},
         {"scene", document.scene().size() > 1000 ? 0 : std::hash<std::string>()(scene_text(document.scene(), {}, {}))},
         {"tools", Json::array(tools)},
         {"tool", workbench.tool().name()},
         {"jobs", Json::array(jobs)},
         {"generation", document.generation()},
         {"step", document.state()},
         {"undo", document.undo_label()},
         {"notices", Json::array(notices)},
         {"texts", Json::array(ui::Theme::current().texts)},
         {"controls", Json::list(controls)}});
    Path scratch = path;
    std::ofstream(scratch += ".new") << state.text();
    std::error_code ignored;
    rename(scratch, path, ignored);
}

}  // namespace

Result<> run_workbench(Window& window, const StartOptions& options) {
    Profiler::enable(true);
    Workbench workbench(window);
    Editor& editor = workbench.editor();
    if (!options.hit_log.empty()) HITLAB_CHECK(editor.hit_log.copy_to(options.hit_log));
    const Path folder = configuration_folder();
    std::vector<std::string> complaints;
    if (!folder.empty()) editor.settings = Settings::load(folder / "settings.json", complaints);
    Settings saved = editor.settings;
    if (!saved.godot.empty() && !std::getenv(godot::program_variable))
        set_variable(godot::program_variable, saved.godot.string());
    if (std::error_code ignored; options.targets.size() == 1 && is_directory(options.targets[0], ignored)) {
        workbench.open_folder(options.targets[0], options.load.import);
    } else {
        editor.open(options.targets.empty() ? std::vector{first_sample()} : options.targets, options.load,
                    options.targets.empty());
    }
    if (!folder.empty()) {
        workbench.offer(Recovery::find_lost(folder / "recovery"));
        editor.saver.recovery = Recovery::begin(folder / "recovery");
    }
    if (!editor.saver.recovery)
        complaints.emplace_back(
            "Unsaved work is not safe from a crash, as there is no configuration folder to keep a copy in.");
    const char* ui_map = std::getenv("HITLAB_UI_MAP");
    ui::Theme::current().records = ui_map != nullptr;

    constexpr double watch_seconds = 0.5;
    const Stopwatch clock;
    double next_frame = 0, last_input = 0;
    double next_watch = watch_seconds;
    int frames_owed = settling_frames;
    std::size_t marks = 0;
    while (!workbench.wants_quit()) {
        const bool is_hidden = window.is_minimized();
        const WindowEvents events = window.wait((is_hidden         ? next_watch
                                                 : frames_owed > 0 ? 0
                                                                   : std::min(next_frame, next_watch)) -
                                                clock.seconds());
        marks += std::ranges::count(events.keys, keys::pause, &KeyPress::key);
        if (events.any) frames_owed = settling_frames;
        if (events.any) last_input = clock.seconds();
        if (clock.seconds() >= next_watch) {
            next_watch = clock.seconds() + watch_seconds;
            if (clock.seconds() > last_input + 1 || editor.document.scene().size() < 5000)
                editor.saver.keep_recovery_copy(editor.title);
            if (editor.models.reload_changed() || !editor.jobs.all().empty()) next_frame = 0;
            if (editor.settings != saved && !folder.empty()) {
                saved = editor.settings;
                if (const Result<> kept = saved.save(folder / "settings.json"); !kept)
                    complaints.push_back(kept.error().message);
            }
        }
        if ((is_hidden && !events.any) || (frames_owed == 0 && clock.seconds() < next_frame)) continue;

        const bool was_busy = workbench.is_busy();
        // Of the settling frames, only the first and the last are worth drawing.
        const bool is_in_between = frames_owed > 1 && frames_owed < settling_frames;
        const double delay = workbench.frame(events, is_in_between ? FrameEnd::laid_out : FrameEnd::presented);
        // Warnings wait until the first scene is open, because opening it clears the notices.
        if (!workbench.is_busy()) editor.notices.warn(std::exchange(complaints, {}));
        next_frame = clock.seconds() + delay;
        frames_owed = was_busy && !workbench.is_busy() ? settling_frames : std::max(0, frames_owed - 1);
        if (ui_map) write_ui_map(ui_map, workbench, frames_owed == 0 && !workbench.is_busy(), marks);
    }
    if (editor.settings != saved && !folder.empty()) std::ignore = editor.settings.save(folder / "settings.json");
    // The user has saved, or chosen not to.
    editor.jobs.abandon_all();
    editor.jobs.finish_all();
    if (editor.saver.recovery) editor.saver.recovery->discard();
    return {};
}

Result<Image> take_screenshot(Scene scene, WindowOptions options, const ScreenshotOptions& shot) {
    const bool with_ui = shot.with_ui;
    options.offscreen = true;
    HITLAB_TRY(window, Window::open(options));
    Profiler::enable(true);
    Workbench workbench(*window);
    Editor& editor = workbench.editor();
    // The first frame determines the viewport's aspect ratio, which framing the camera needs.
    if (with_ui) workbench.frame({}, FrameEnd::drawn);
    if (!with_ui) editor.viewpoint.aspect = static_cast<double>(options.size.x) / options.size.y;
    editor.show(Stage(std::move(scene)));
    Viewpoint& viewpoint = editor.viewpoint;
    viewpoint.section_bounds = main_bounds(editor.document.stage());
    viewpoint.x_ray = shot.x_ray;
    if (shot.shows_gaps) viewpoint.tint = Viewpoint::Tint::gaps;
    if (shot.cut) viewpoint.section = Plane{upward, *shot.cut};
    if (shot.side) {
        viewpoint.camera.view_from(*shot.side);
        Aabb kept = viewpoint.section_bounds;
        kept.max.y = std::max(std::min(kept.max.y, shot.cut.value_or(infinity)), kept.min.y);
        viewpoint.frame(kept);
    }
    if (!with_ui) return workbench.viewport_picture();
    for (int frame = 0; frame < 20; ++frame) {
        const double delay = workbench.frame({}, FrameEnd::drawn);
        if (frame >= settling_frames && delay > 1) break;
        window->wait(std::min(delay, 0.3));
    }
    return window->picture();
}

Result<FrameCost> measure_frames(Scene scene, WindowOptions options, int frames) {
    assert(frames > 0);
    options.vsync = false;
    auto opened = Window::open(options);
    options.offscreen = true;
    HITLAB_TRY(window, opened ? std::move(opened) : Window::open(options));
    Profiler::enable(true);
    Workbench workbench(*window);
    workbench.frame({});
    workbench.editor().show(Stage(std::move(scene)));
    const auto draw = [&] {
        workbench.editor().viewpoint.camera.orbit({0.02, 0});
        workbench.editor().animator.set_playing(workbench.editor().document.stage().has_figures());
        workbench.frame(window->wait(0));
        Renderer::wait_for_gpu();
    };
    // Shaders are compiled and meshes uploaded in the first frames.
    for (int frame = 0; frame < settling_frames; ++frame) draw();

    FrameCost cost{.renderer = workbench.renderer().device_name()};
    const Stopwatch clock;
    for (int frame = 0; frame < frames; ++frame) {
        draw();
        cost.draw_calls += workbench.viewport().stats().draw_calls;
        cost.triangles += workbench.viewport().stats().triangles;
        cost.cpu_seconds += own_cpu_seconds(workbench.last_scopes()) / frames;
    }
    cost.fps = frames / clock.seconds();
    cost.draw_calls /= frames;
    cost.triangles /= frames;
    return cost;
}

}  // namespace hitlab
