#include "app/shell/menus.hpp"

#include "app/shell/panels.hpp"
#include "app/shell/view_bar.hpp"
#include "app/shell/window.hpp"
#include "app/tools/fit/exchange.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/io/image_file.hpp"
#include "core/io/models/godot/project.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/process.hpp"

namespace hitlab {
namespace {

std::vector<std::string> target_extensions() {
    std::vector<std::string> extensions{".json"};
    extensions.insert(extensions.end(), model_file_extensions.begin(), model_file_extensions.end());
    return extensions;
}

/// Turns "draw_order" into "Draw order".
std::string sample_title(const Path& path) {
    std::string title = replace_all(path.stem().string(), "_", " ");
    title[0] = static_cast<char>(std::toupper(title[0]));
    return title;
}

/// Null `objects` mean the whole scene.
Action export_menu(const Context& context, const char* title, bool is_enabled, const std::vector<ObjectId>* objects) {
    Action menu{.label = title, .enabled = is_enabled};
    for (const ExportFormat& format : export_formats()) {
        if (!format.takes_scenes()) continue;
        menu.submenu.push_back({std::string(format.title), format.extension.data(), {}, [&context, objects, &format] {
                                    ask_to_export_objects(context, objects ? *objects : std::vector<ObjectId>(),
                                                          format);
                                }});
    }
    return menu;
}

}  // namespace

Menus::Menus(Editor& editor, std::function<void(const Path&)> open_folder)
    : editor_(editor), open_folder_(std::move(open_folder)) {
    editor.ask_to_leave = [this](std::function<void()> action) { leave_scene(std::move(action)); };
    editor.saver.ask_to_replace = [this](const Path& path, std::function<void()> replace) {
        contested_ = path;
        replace_contested_ = std::move(replace);
        has_new_conflict_ = true;
    };
}

void Menus::leave_scene(std::function<void()> action) {
    editor_.saver.when_idle([this, action = std::move(action)] {
        if (!editor_.document.has_unsaved_changes()) return action();
        after_leaving_ = action;
        asking_ = true;
    });
}

void Menus::save(Context& context, bool ask_for_name, const std::function<void()>& then) {
    const auto write = [&saver = editor_.saver, then](const Path& path) { saver.save(path, then); };
    const Path path = context.document.path();
    if (!ask_for_name && !path.empty()) return write(path);
    const std::string& title = editor_.title;
    context.files.ask({"Save scene", {".json"}, (title.empty() ? "scene" : Path(title).stem().string()) + ".json"},
                      write);
}

std::vector<Action> Menus::open_actions(const std::vector<Path>& paths, bool are_samples) {
    std::vector<Action> actions;
    for (const Path& path : paths) {
        const auto open = [&editor = editor_, path, are_samples] { editor.open({path}, {}, are_samples); };
        actions.push_back(
            {.label = are_samples ? sample_title(path) : path_text(path), .run = [this, open] { leave_scene(open); }});
    }
    return actions;
}

std::vector<Action> Menus::godot_actions(Context& context) {
    Editor& editor = editor_;
    const auto install = [&] {
        if (const Path project = editor.godot.project(); !project.empty()) context.files.set_folder(project);
        context.files.ask({"Install the add-on in a project", {".godot"}, {}},
                          [&editor](const Path& path) { editor.godot.install_addon(path); });
    };
    const auto locate = [&] {
        context.files.ask({"Locate Godot 4", {".exe", ".x86_64", ".arm64", ""}, {}}, [&editor](const Path& path) {
            editor.settings.godot = full_path(path);
            set_variable(godot::program_variable, editor.settings.godot.string());
        });
    };
    return {{.label = "Install the add-on…", .run = install}, {.label = "Locate Godot…", .run = locate}};
}

std::vector<Action> Menus::file_actions(Context& context) {
    Editor& editor = editor_;
    const auto open = [&editor, &files = context.files] {
        files.ask({"Open a scene or a model", target_extensions(), {}},
                  [&editor](const Path& path) { editor.open({path}); });
    };
    const auto add = [&] {
        context.files.ask({"Add to the scene", target_extensions(), {}},
                          [&editor](const Path& path) { editor.add({path}); });
    };
    const auto screenshot = [&] {
        context.export_file("Save screenshot", "screenshot.png",
                            [picture = context.renderer.read_picture()] { return png_bytes(picture); });
    };
    return {
        {"New", "Ctrl+N", {'n', true}, [&, this] { leave_scene([&editor] { editor.show(Stage()); }); }},
        {"Open…", "Ctrl+O", {'o', true}, [this, open] { leave_scene(open); }},
        {.label = "Open recent",
         .enabled = !editor.settings.recent_files.empty(),
         .submenu = open_actions(editor.settings.recent_files, false)},
        {"Add model…", "Ctrl+I", {'i', true}, add},
        {"Review a folder…",
         "Ctrl+Shift+O",
         {'o', true, true},
         [&, this] {
             context.files.ask({"Review a folder of models", {}, {}}, open_folder_);
         }},
        {},
        {"Save", "Ctrl+S", {'s', true}, [&] { save(context, false); }},
        {"Save as…", "Ctrl+Shift+S", {'s', true, true}, [&] { save(context, true); }},
        export_menu(context, "Export scene", context.scene().size() > 0, nullptr),
        export_menu(context, "Export selection", !context.document.selection().empty(), &context.document.selection()),
        {.label = "Godot", .submenu = godot_actions(context)},
        {"Save screenshot…", "F12", {keys::f12}, screenshot},
        {},
        {"Quit", "Ctrl+Q", {'q', true}, [&, this] { ask_to_quit(); }},
    };
}

std::vector<Action> Menus::edit_actions(Context& context) {
    Edits& edits = context.edits;
    Document& document = context.document;
    const bool any = document.active() != no_object;
    if (context.pressed({'z', true, true})) document.redo();
    return {
        {"Undo " + lower_case(document.undo_label()),
         "Ctrl+Z",
         {'z', true},
         [&] { document.undo(); },
         !document.undo_label().empty()},
        {"Redo " + lower_case(document.redo_label()),
         "Ctrl+Y",
         {'y', true},
         [&] { document.redo(); },
         !document.redo_label().empty()},
        {},
        {"Duplicate", "Ctrl+D", {'d', true}, [&] { edits.duplicate_selection(); }, any},
        {"Delete", "Del", {keys::erase}, [&] { edits.delete_selection(); }, any},
        {"Hide or show", "H", {'h'}, [&] { edits.toggle_hidden(); }, any},
        {"Unhide all", "Alt+H", {'h', false, false, true}, [&] { edits.unhide_all(); }},
        {},
        {"Select all", "Ctrl+A", {'a', true}, [&] { document.select(document.scene().all()); }},
        {"Select nothing", "Esc", {keys::escape}, [&] { document.select({}); }, any},
    };
}

std::vector<Action> Menus::help_actions() {
    return {{"Manual", "Shift+F1", {keys::f1, false, true}, [this] { manual_.open(manual_folder()); }},
            {"Controls", "F1", {keys::f1}, [this] { helping_ = true; }},
            {"Search commands", "F3", {keys::f3}, [this] { search_.open(); }},
            {},
            {.label = "About hitlab", .run = [this] { introducing_ = true; }}};
}

float Menus::draw(Context& context, Viewport& viewport, std::vector<Action> tools,
                  std::span<const SearchedPanel> panels) {
    const std::vector<Action> menus{
        {.label = "File", .submenu = file_actions(context)},
        {.label = "Edit", .submenu = edit_actions(context)},
        {.label = "View", .submenu = view_actions(context, editor_.settings, viewport)},
        {.label = "Tools", .submenu = std::move(tools)},
        {.label = "Samples", .enabled = !samples_.empty(), .submenu = open_actions(samples_, true)},
        {.label = "Help", .submenu = help_actions()},
    };
    // Keys are not shortcuts during a drag or while flying.
    if (!ImGui::IsAnyMouseDown()) run_shortcuts(context, menus);
    float height = 0;
    if (ImGui::BeginMainMenuBar()) {
        height = ImGui::GetWindowHeight();
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui::px(12), ui::px(7)});
        draw_actions(menus);
        ImGui::PopStyleVar();
        search_.draw(context, menus, panels);
        ImGui::EndMainMenuBar();
    }
    return height;
}

void Menus::draw_help_dialogs(const Context& context) {
    const auto end_dialog = [] {
        if (ui::button("Close", {}, ui::Emphasis::chosen, -1) || ui::Theme::current().escape_pressed)
            ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    };
    if (ui::begin_dialog("Controls", std::exchange(helping_, false), 460)) {
        draw_help();
        end_dialog();
    }
    if (ui::begin_dialog("About hitlab", std::exchange(introducing_, false), 400)) {
        ui::strong("hitlab " HITLAB_VERSION);
        ui::note("A workbench for hit detection: casts, colliders, throws, measurements and level checks. MIT licence.",
                 palette::text);
        ui::note("Drawn by " + context.renderer.device_name());
        end_dialog();
    }
    manual_.draw();
}

void Menus::draw_leaving_dialog(Context& context) {
    if (!ui::begin_dialog("Unsaved changes", std::exchange(asking_, false), 360)) return;
    ui::note(fmt::format("Save the changes to {} first?", editor_.title.empty() ? "this scene" : editor_.title),
             palette::text);
    int answer = 0;
    const bool answered = ui::choice(answer, {{"Save##leave"}, {"Discard"}, {"Cancel##leave"}});
    const bool closes = answered || ui::Theme::current().escape_pressed;
    if (closes) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    if (!closes) return;
    // The callback is released, because it may hold a whole loaded scene.
    const std::function<void()> action = std::exchange(after_leaving_, nullptr);
    // The scene can be edited while it is being saved, so the user may have to be asked again.
    if (answered && answer == 0) save(context, false, [this, action] { leave_scene(action); });
    if (answered && answer == 1) action();
}

void Menus::draw_conflict_dialog(Context& context) {
    if (!ui::begin_dialog("The file has changed", std::exchange(has_new_conflict_, false), 400)) return;
    ui::note(fmt::format("Another program has changed {} since you opened or saved it. If you replace it, that version "
                         "is kept beside it as a .bak file.",
                         path_text(contested_.filename())),
             palette::text);
    int answer = 0;
    const bool answered = ui::choice(answer, {{"Replace"}, {"Save as…##conflict"}, {"Cancel##conflict"}});
    if (answered || ui::Theme::current().escape_pressed) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    if (answered && answer == 0) replace_contested_();
    if (answered && answer == 1) save(context, true);
}

void Menus::draw_write_back_dialog() {
    constexpr const char* title = "Write colliders back";
    std::optional<GodotLink::Plan>& plan = editor_.godot.question;
    if (!plan || !ui::begin_dialog(title, !ImGui::IsPopupOpen(title), 440)) return;
    ui::note(fmt::format("Change these nodes in {}? The rest of the file stays as it is.",
                         path_text(plan->source.path.filename())),
             palette::text);
    constexpr std::size_t max_shown = 10;
    const std::vector<std::string>& lines = plan->after.summary;
    for (const std::string& line : std::span(lines).first(std::min(lines.size(), max_shown))) ui::note(line);
    if (lines.size() > max_shown) ui::note(fmt::format("and {} more", with_commas(lines.size() - max_shown)));
    int answer = 0;
    const bool answered = ui::choice(answer, {{"Write"}, {"Cancel##write back"}});
    if (answered && answer == 0) editor_.godot.write_back(*plan);
    if (answered || ui::Theme::current().escape_pressed) {
        plan.reset();
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void Menus::draw_dialogs(Context& context) {
    const bool escaped = ui::Theme::current().escape_pressed;
    draw_leaving_dialog(context);
    draw_conflict_dialog(context);
    draw_write_back_dialog();
    if (ui::begin_dialog("Unsaved work was found", std::exchange(offering_, false), 380)) {
        ui::note(fmt::format("hitlab ended without saving the changes to {}.",
                             lost_->origin().title.empty() ? "a new scene" : lost_->origin().title),
                 palette::text);
        int answer = 0;
        const bool answered =
            ui::choice(answer, {{"Recover"}, {"Discard##lost"}, {"Later", "Ask again at the next start."}});
        if (answered && answer == 0) editor_.recover(lost_);
        if (answered && answer == 1) lost_->discard();
        if (answered || escaped) {
            lost_.reset();
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }
    draw_help_dialogs(context);
    context.files.draw(sample_model().parent_path().parent_path(), editor_.settings.recent_files);
}

}  // namespace hitlab
