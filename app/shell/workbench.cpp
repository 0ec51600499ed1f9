#include "app/shell/workbench.hpp"

#include "app/shell/view_bar.hpp"
#include "app/tools/fit/collider_picker.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"
#include "core/ops/doubts.hpp"
#include "core/view/paint/overlays.hpp"

namespace hitlab {
namespace {

bool tool_button(const Tool& tool, bool chosen, std::size_t number) {
    const float side = ui::px(14);
    ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, {1, 0.5F});
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {ui::px(11), ui::px(5)});
    const bool pressed =
        ui::button(tool.name(), fmt::format("Key {}", number), chosen ? ui::Emphasis::chosen : ui::Emphasis::plain,
                   ImGui::CalcTextSize(tool.name()).x + side + ui::px(29));
    ImGui::PopStyleVar(2);
    const glm::vec2 corner(ImGui::GetItemRectMin().x + ui::px(10),
                           (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y - side) / 2);
    for (const std::vector<glm::vec2>& line : tool.icon()) {
        for (const glm::vec2& point : line)
            ImGui::GetWindowDrawList()->PathLineTo({corner.x + point.x * side, corner.y + point.y * side});
        ImGui::GetWindowDrawList()->PathStroke(ui::packed(palette::text), 0, ui::px(1.4));
    }
    return pressed;
}

}  // namespace

Workbench::~Workbench() {
    editor_.jobs.abandon_all();
    editor_.jobs.finish_all();
}

double Workbench::frame(const WindowEvents& events, FrameEnd end) {
    {
        const ProfileScope scope("Frame");
        window_.begin_frame();
        take_events(events);
        lay_out();
        if (!ImGui::IsAnyMouseDown() && !ImGui::IsAnyItemActive()) editor_.document.end_gesture();
        window_.set_title(fmt::format("{}{}{}hitlab", editor_.document.has_unsaved_changes() ? "*" : "", editor_.title,
                                      editor_.title.empty() ? "" : " - "));
        const ProfileScope presenting("Present");
        ImGui::EndFrame();
        if (end >= FrameEnd::drawn) window_.end_frame();
        if (end == FrameEnd::presented) window_.present();
    }
    scopes_ = Profiler::instance().collect();
    if (viewport_.was_redrawn()) timings_.add_frame(scopes_, renderer_.gpu_passes());
    profiler_.add_frame(scopes_, viewport_.was_redrawn() ? renderer_.gpu_passes() : std::span<const GpuPass>());

    const ui::Theme& theme = ui::Theme::current();
    if (theme.fonts_are_stale() || editor_.document.generation() != generation_) context_.redraw_in(0);
    if (theme.mouse_rest < ui::Theme::tooltip_delay) context_.redraw_in(ui::Theme::tooltip_delay - theme.mouse_rest);
    if (ImGui::GetIO().WantTextInput) context_.redraw_in(0.4);
    return context_.next_frame;
}

Image Workbench::viewport_picture() {
    context_.view = editor_.viewpoint.view(context_.stage(), window_.pixels(), window_.scale());
    // Levels of detail take a few frames to settle on the triangle budget.
    for (int i = 0; i < 8; ++i) viewport_.compose(context_, nullptr);
    // That is long enough for all that waits until the view is at rest.
    context_.time += 1;
    renderer_.draw(sort_and_batch(viewport_.compose(context_, nullptr)), Polish::full);
    return renderer_.read_picture();
}

void Workbench::open_folder(const Path& folder, const ImportOptions& import) {
    for (std::size_t i = 0; i < tools_.size(); ++i) {
        if (tools_[i]->open_folder(context_, folder, import)) choose_tool(i);
    }
}

void Workbench::take_events(const WindowEvents& events) {
    const double before = std::exchange(context_.time, clock_.seconds());
    editor_.playback.update(context_.time - before);
    if (events.any) viewport_.note_input(context_.time);
    context_.next_frame = infinity;
    context_.is_moving = false;
    const bool keys_are_taken = ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    context_.keys = keys_are_taken ? std::vector<KeyPress>() : events.keys;
    editor_.update();
    editor_.animator.update(context_.time - before);
    if (editor_.animator.is_playing()) editor_.ragdoll.reset(editor_.document);
    editor_.ragdoll.update(editor_.document, context_.time - before);
    if (editor_.ragdoll.is_moving()) context_.keep_moving();
    if (generation_ == editor_.document.generation()) tool().take_keys(context_);
    if (events.close_requested) menus_.ask_to_quit();
    if (!events.dropped_files.empty()) take_dropped(events.dropped_files);
}

// Dropped clips go to the character, and dropped models join the scene. A scene replaces it, and a folder is reviewed.
void Workbench::take_dropped(const std::vector<Path>& dropped) {
    const auto take_as_models = [this, dropped] {
        if (std::error_code ignored; is_directory(dropped[0], ignored)) {
            open_folder(dropped[0]);
        } else if (std::ranges::all_of(dropped, is_model_file) && !is_godot_scene(dropped[0])) {
            editor_.add(dropped);
        } else {
            menus_.leave_scene([this, dropped] { editor_.open(dropped); });
        }
    };
    const ObjectId lead = editor_.animator.lead();
    if (!context_.scene().contains(lead) || !rig_of(context_.scene()[lead])) return take_as_models();
    editor_.models.offer_clips(context_.scene()[lead].model, dropped, take_as_models);
}

void Workbench::choose_tool(std::size_t index) {
    if (std::exchange(tool_, index) != index) parts_.deselect();
    if (tool().edits_colliders()) wanted_tab_ = "Collider";
}

void Workbench::edit_parts() {
    const ObjectId active = editor_.document.active();
    const ColliderPtr collider = active == no_object ? nullptr : context_.scene()[active].collider.shape;
    const std::string_view wanted =
        context_.stage().figure(active) || (collider && collider->has_bones()) ? "Hitboxes" : "Fit";
    choose_tool(std::ranges::find(tools_, wanted, &Tool::name) - tools_.begin());
}

const std::vector<std::size_t>& Workbench::offered_tools() {
    const std::tuple now(editor_.document.generation(), editor_.document.object_changes(), editor_.animator.lead(),
                         tool_);
    if (std::exchange(offered_for_, now) == now) return offered_;
    offered_.clear();
    for (std::size_t i = 0; i < tools_.size(); ++i) {
        if (i == tool_ || tools_[i]->applies(context_)) offered_.push_back(i);
    }
    return offered_;
}

std::vector<Action> Workbench::tool_actions() {
    constexpr std::array digits{"1", "2", "3", "4", "5", "6", "7", "8", "9"};
    std::vector<Action> actions;
    for (std::size_t i = 0; i < tools_.size(); ++i)
        actions.push_back({fmt::format("{} tool", tools_[i]->name()),
                           digits.at(i),
                           {digits.at(i)[0]},
                           [this, i] { choose_tool(i); },
                           true,
                           i == tool_});
    actions.emplace_back();
    for (const BottomDock::Page& page : dock_pages())
        actions.push_back({.label = "Open " + page.title, .run = [this, title = page.title] { dock_.open(title); }});
    actions.push_back({.label = "Open Spawner", .run = [this] { wanted_tab_ = "Spawner"; }});
    return actions;
}

std::vector<SearchedPanel> Workbench::searched_panels() {
    const auto tab = [this](const char* title, ui::Content content) {
        return SearchedPanel{title, std::move(content), [this, title] { wanted_tab_ = title; }};
    };
    std::vector<SearchedPanel> panels;
    // Of two commands with one name, that of the active tool is found first.
    std::vector<std::size_t> tools = offered_tools();
    std::ranges::stable_partition(tools, [&](std::size_t i) { return i == tool_; });
    for (const std::size_t i : tools) {
        const auto draw = [this, i] {
            tools_[i]->catch_up(context_);
            tools_[i]->panel(context_);
        };
        panels.push_back({tools_[i]->name(), draw, [this, i] { choose_tool(i); }});
    }
    // The Fit tool has these controls too. These come before them, so that a collider is swapped without leaving the
    // tool.
    if (!tool().edits_colliders()) panels.insert(panels.begin() + 1, tab("Collider", [this] { draw_collider_tab(); }));
    panels.push_back(tab("Inspector", [this] { draw_inspector(); }));
    panels.push_back(tab("Physics", [this] { draw_physics(editor_.document, editor_.playback, viewport_); }));
    panels.push_back(tab("Spawner", [this] { spawner_.draw(editor_.edits, editor_.models.prefabs()); }));
    panels.push_back({"Rigid bodies", [this] { draw_playback_buttons(context_, editor_.playback); }, [] {}});
    panels.push_back({"Timeline",
                      [this] { draw_timeline(context_, editor_.animator, editor_.models, viewport_.show_bones); },
                      [] {}});
    for (const BottomDock::Page& page : dock_pages())
        panels.push_back({page.title, page.content, [this, title = page.title] { dock_.open(title); }});
    return panels;
}

void Workbench::offer_fixes_for_doubts() {
    for (const ops::Doubt& doubt : ops::doubts_about_prop_or_level(editor_.document.scene())) {
        std::vector<std::pair<std::string, std::function<void()>>> actions;
        for (const ops::Doubt::Fix& fix : doubt.fixes) {
            actions.emplace_back(
                fix.label, [this, doubt, fix, path = editor_.document.scene().assets()[0]->source().path] {
                    for (const AssetPtr& asset : editor_.document.scene().assets()) {
                        if (asset->source().path == path)
                            return editor_.models.reimport(asset, doubt.applied(fix, asset->source().options));
                    }
                });
        }
        editor_.notices.offer(fmt::format("{}: {}.", editor_.title, doubt.message), std::move(actions));
    }
}

void Workbench::begin_scene() {
    if (std::exchange(generation_, editor_.document.generation()) == editor_.document.generation()) return;
    hud_ = {};
    parts_ = {};
    viewport_.replay = {};
    editor_.animator.update(0);
    // An experiment opens its own scene.
    if (!dock_.is_open("Experiments")) dock_.open(editor_.document.notes().hud ? "Draw order" : "");
    if (editor_.document.notes().hud) wanted_tab_ = "HUD";
    if (!editor_.document.path().empty()) files_.set_folder(editor_.document.path().parent_path());
    const std::string& wanted = editor_.document.notes().tool;
    if (!tool().applies(context_)) tool_ = 0;
    for (std::size_t i = 0; i < tools_.size(); ++i) {
        tools_[i]->reset(context_);
        if (lower_case(tools_[i]->name()) == lower_case(wanted)) choose_tool(i);
    }
    advised_tool_ = &tool();
    if (is_model_file(editor_.title) && !is_godot_scene(editor_.title)) offer_fixes_for_doubts();
    viewport_.note_input(context_.time);
    if (!wanted.empty() && lower_case(tool().name()) != lower_case(wanted))
        editor_.notices.warn({fmt::format("The scene's tool \"{}\" does not exist.", excerpt(wanted))});
}

void Workbench::lay_out() {
    const ProfileScope scope("Panels");
    begin_scene();
    const float menu_height = menus_.draw(context_, viewport_, tool_actions(), searched_panels());
    // A command may have opened another scene.
    begin_scene();

    Rect rest{{0, menu_height}, {ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y}};
    const Rect strip = ui::cut(rest, ui::Side::top, ui::px(37));
    ui::pane("Tools", strip, {10, 6}, ui::bar_color, [&] { draw_tool_strip(); });
    if (tool().has_page(context_)) {
        tool().page(context_, rest);
        draw_notices_over(rest);
    } else {
        lay_out_panels(rest);
    }
    if (ui::Theme::current().escape_pressed) ui::close_menus();
    menus_.draw_dialogs(context_);
    if (!editor_.jobs.all().empty()) context_.redraw_in(0.08);
}

void Workbench::lay_out_panels(Rect rest) {
    Settings& settings = editor_.settings;
    const Rect left = ui::split(rest, ui::Side::left, settings.left_width, "left", 0.3);
    const Rect right = ui::split(rest, ui::Side::right, settings.right_width, "right", 0.5);
    if (const char* title = tool().report_title(); title && std::exchange(tool().wants_report, false))
        dock_.open(title);
    // A replay lasts only while its page is open.
    if (!dock_.is_open("Draw order")) viewport_.replay = {};
    const ui::Content draw_dock = dock_.lay_out(context_, rest, settings, dock_pages());

    if (editor_.animator.lead() != no_object) {
        ui::pane("Timeline", ui::cut(rest, ui::Side::bottom, ui::px(33)), {8, 5}, ui::bar_color, [&] {
            ui::searchable("Timeline",
                           [&] { draw_timeline(context_, editor_.animator, editor_.models, viewport_.show_bones); });
        });
    }
    view_bar_height_ = std::max(view_bar_height_, ui::px(29));
    ui::pane("View bar", ui::cut(rest, ui::Side::top, view_bar_height_), {6, 4}, ui::bar_color,
             [&] { view_bar_height_ = draw_view_bar(context_, settings); });
    ui::pane("Viewport", rest, {0, 0}, rgb(0, 0), [&] { viewport_.update(context_, tool(), window_.scale()); });
    draw_overlays(rest);
    side_panels_.draw(context_, tool(), settings, right, [&] { return draw_object_panel(); });
    draw_left_column(left);
    viewport_.replay.highlighted.reset();
    draw_dock();
    if (viewport_.replay_is_stale() || (tool().wants_report && tool().report_title()) || !wanted_tab_.empty())
        context_.redraw_in(0);
}

void Workbench::draw_tool_strip() {
    for (const std::size_t i : std::vector(offered_tools())) {
        if (i > 0) ImGui::SameLine(0, ui::px(4));
        if (tool_button(*tools_[i], i == tool_, i + 1)) choose_tool(i);
    }
    if (!tool().has_page(context_) && !editor_.godot.changed_nodes().empty()) {
        ImGui::SameLine(0, ui::px(18));
        const std::string tip = fmt::format("Put {} into the Godot scene.",
                                            counted(editor_.godot.changed_nodes().size(), "changed collider"));
        if (ui::button("Write back…", tip, ui::Emphasis::chosen)) editor_.godot.ask_to_write_back();
    }
    draw_jobs(context_);
    if (!tool().has_page(context_))
        ui::searchable("Rigid bodies", [&] { draw_playback_buttons(context_, editor_.playback); });
}

void Workbench::draw_overlays(const Rect& area) {
    const float margin = ui::px(8);
    std::vector<Rect>& covered = viewport_.covered;
    covered.clear();
    const std::string& advice = editor_.document.notes().hint;
    if (!advice.empty() && advised_tool_ == &tool()) {
        const float width = std::min(ui::px(400), area.size().x - 2 * margin);
        covered.push_back(ui::overlay("Advice", area.min + margin, {0, 0}, width, ui::Mouse::taken, [&] {
            if (ui::dismissible([&] { ui::text(advice); })) advised_tool_ = nullptr;
        }));
    }
    // In a narrow viewport the hint takes the grid's corner too, and in a small one it waits until the advice is
    // closed.
    const bool is_narrow = area.size().x < ui::px(520);
    const std::string hint = tool().hint(context_);
    const std::string grid =
        editor_.settings.grid && !is_narrow ? "Grid " + format_metres(grid_spacing(context_.view)) : "";
    const float width =
        std::min(ImGui::CalcTextSize(hint.c_str()).x + ui::px(20), area.size().x - ui::px(is_narrow ? 100 : 190));
    if (covered.empty() || area.max.y - covered[0].max.y > ui::px(90))
        covered.push_back(ui::overlay("Hint", {is_narrow ? area.max.x - margin : area.center().x, area.max.y - margin},
                                      {is_narrow ? 1 : 0.5, 1}, width, ui::Mouse::ignored,
                                      [&] { ui::note(hint, palette::text); }));
    if (!grid.empty())
        covered.push_back(ui::overlay("Grid", area.max - margin, {1, 1}, 0, ui::Mouse::ignored,
                                      [&] { ui::text(grid, palette::muted); }));
    draw_notices_over(area);
}

void Workbench::draw_notices_over(const Rect& area) {
    if (editor_.notices.all().empty()) return;
    const Rect box = ui::overlay("Notices", {area.center().x, area.max.y - ui::px(56)}, {0.5, 1},
                                 std::min(ui::px(520), area.size().x - ui::px(16)), ui::Mouse::taken,
                                 [&] { draw_notices(context_); });
    if (!tool().has_page(context_)) viewport_.covered.push_back(box);
}

void Workbench::draw_left_column(Rect area) {
    if (editor_.settings.timings) {
        const Rect below =
            ui::cut(area, ui::Side::bottom,
                    std::clamp(timings_height_, ui::px(30), std::max(ui::px(30), 0.45F * area.size().y)));
        ui::pane("Timings", below, {8, 2}, ui::panel_color, [&] {
            ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui::px(4), ui::px(2)});
            if (ui::section("Timings", true))
                timings_.draw(context_, viewport_.stats(), editor_.playback, editor_.hit_log);
            ImGui::PopStyleVar();
            const float needed = ImGui::GetCursorPosY() + ui::px(6);
            if (std::exchange(timings_height_, needed) != needed) context_.redraw_in(0);
        });
    }
    std::vector<ui::Tab> tabs{{"Hierarchy", [&] { hierarchy_.draw(context_, tool().edits_colliders()); }},
                              {"Spawner", [&] { spawner_.draw(editor_.edits, editor_.models.prefabs()); }}};
    if (editor_.document.notes().hud) tabs.push_back({"HUD", [&] { hud_.draw(context_, viewport_); }});
    ui::pane("Scene", area, {8, 6}, ui::panel_color, [&] { ui::tabs(tabs, wanted_tab_); });
}

void Workbench::draw_collider_tab() {
    if (tool().edits_colliders()) return ui::searchable(tool().name(), [&] { tool().panel(context_); });
    draw_collider_choice(context_, fitter_);
    if (ui::button("Check and edit its parts", "Go on with this collider in the tool that fits and edits it.",
                   ui::enabled_if(editor_.document.active() != no_object), -1))
        edit_parts();
}

void Workbench::draw_inspector() {
    if (!hud_.inspect(context_)) inspector_.draw(context_, editor_.models);
}

float Workbench::draw_object_panel() {
    if (std::exchange(hud_.wants_inspector, false)) wanted_tab_ = "Inspector";
    return ui::tabs({{"Collider", [&] { draw_collider_tab(); }},
                     {"Inspector", [&] { draw_inspector(); }},
                     {"Physics", [&] { draw_physics(editor_.document, editor_.playback, viewport_); }}},
                    wanted_tab_);
}

std::vector<BottomDock::Page> Workbench::dock_pages() {
    std::vector<BottomDock::Page> pages{{"Profiler", [this] { profiler_.draw(context_); }, true},
                                        {"Experiments", [this] { experiments_.draw(context_, window_, menus_); }, true},
                                        {"Draw order", [this] { draw_draw_order(viewport_); }, true}};
    if (const std::size_t rows = editor_.hit_log.rows().size(); rows > 0)
        pages.push_back(
            {"Hit log", [this] { draw_hit_log(editor_.hit_log, editor_.document); }, false, ": " + with_commas(rows)});
    if (const char* title = tool().report_title())
        pages.push_back({title, [&reporter = tool(), this] { reporter.report(context_); }, tool().has_long_report()});
    return pages;
}

}  // namespace hitlab
