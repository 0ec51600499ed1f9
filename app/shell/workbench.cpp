#include "app/shell/workbench.hpp"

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

double Workbench::frame(const WindowEvents& events, bool present) {
    {
        const ProfileScope scope("Frame");
        window_.begin_frame();
        take_events(events);
        lay_out();
        if (!ImGui::IsAnyMouseDown() && !ImGui::IsAnyItemActive()) editor_.document.end_gesture();
        window_.set_title(fmt::format("{}{}{}hitlab", editor_.document.has_unsaved_changes() ? "*" : "", editor_.title,
                                      editor_.title.empty() ? "" : " - "));
        const ProfileScope presenting("Present");
        window_.end_frame();
        if (present) window_.present();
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
    context_.view = View(editor_.viewpoint.camera, window_.pixels(), window_.scale());
    // Levels of detail take a few frames to settle on the triangle budget.
    for (int i = 0; i < 8; ++i) viewport_.compose(context_, nullptr);
    renderer_.draw(sort_and_batch(viewport_.compose(context_, nullptr)), true);
    return renderer_.read_picture();
}

void Workbench::open_folder(const Path& folder, const ImportOptions& import) {
    for (std::size_t i = 0; i < tools_.size(); ++i) {
        if (tools_[i]->open_folder(context_, folder, import)) tool_ = i;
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
    if (generation_ == editor_.document.generation()) tool().take_keys(context_);
    if (events.close_requested) menus_.ask_to_quit();
    // Dropped models join the scene, a dropped scene replaces it, and a dropped folder is reviewed.
    if (const std::vector<Path>& dropped = events.dropped_files; !dropped.empty()) {
        if (std::error_code ignored; is_directory(dropped[0], ignored)) {
            open_folder(dropped[0]);
        } else if (std::ranges::all_of(dropped, is_model_file) && !is_godot_scene(dropped[0])) {
            editor_.add(dropped);
        } else {
            menus_.leave_scene([this, dropped] { editor_.open(dropped); });
        }
    }
    for (std::size_t i = 0; i < tools_.size(); ++i) {
        if (context_.pressed({'1' + static_cast<int>(i)}) && !ImGui::IsAnyMouseDown()) tool_ = i;
    }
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

void Workbench::lay_out() {
    const ProfileScope scope("Panels");
    const float menu_height = menus_.draw(context_, viewport_);
    if (generation_ != editor_.document.generation()) {
        generation_ = editor_.document.generation();
        hud_ = {};
        viewport_.replay = {};
        shows_hud_ = editor_.document.notes().hud != nullptr;
        if (!editor_.document.path().empty()) files_.set_folder(editor_.document.path().parent_path());
        const std::string& wanted = editor_.document.notes().tool;
        for (std::size_t i = 0; i < tools_.size(); ++i) {
            tools_[i]->reset(context_);
            if (lower_case(tools_[i]->name()) == lower_case(wanted)) tool_ = i;
        }
        advised_tool_ = &tool();
        if (is_model_file(editor_.title) && !is_godot_scene(editor_.title)) offer_fixes_for_doubts();
        viewport_.note_input(context_.time);
        if (!wanted.empty() && lower_case(tool().name()) != lower_case(wanted))
            editor_.notices.warn({fmt::format("The scene's tool \"{}\" does not exist.", excerpt(wanted))});
    }

    Rect rest{{0, menu_height}, {ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y}};
    const Rect strip = ui::cut(rest, ui::Side::top, ui::px(37));
    ui::pane("Tools", strip, {10, 6}, ui::bar_color, [&] { draw_tool_strip(); });
    if (tool().has_page(context_)) {
        tool().page(context_, rest);
        draw_notices_over(rest);
    } else {
        lay_out_panels(rest);
    }
    menus_.draw_dialogs(context_);
    if (!editor_.jobs.all().empty()) context_.redraw_in(0.08);
}

void Workbench::lay_out_panels(Rect rest) {
    Settings& settings = editor_.settings;
    const Rect left = ui::split(rest, ui::Side::left, settings.left_width, "left", 0.3);
    const Rect right = ui::split(rest, ui::Side::right, settings.right_width, "right", 0.5);
    const Rect bottom = ui::split(
        rest, ui::Side::bottom, bottom_is_tall_ ? settings.tall_bottom_height : settings.bottom_height, "bottom", 0.7);

    if (editor_.animator.lead() != no_object) {
        ui::pane("Timeline", ui::cut(rest, ui::Side::bottom, ui::px(33)), {8, 5}, ui::bar_color,
                 [&] { draw_timeline(context_, editor_.animator, viewport_.show_bones); });
    }
    ui::pane("Viewport", rest, {0, 0}, rgb(0, 0), [&] { viewport_.update(context_, tool(), window_.scale()); });
    draw_overlays(rest);
    side_panels_.draw(context_, tool(), settings, right, [&] { return draw_object_panel(); });
    ui::pane("Scene", left, {8, 6}, ui::panel_color, [&] { draw_left_panel(); });
    ui::pane("Logs", bottom, {10, 6}, ui::panel_color, [&] { draw_bottom_panel(); });
}

void Workbench::draw_tool_strip() {
    for (std::size_t i = 0; i < tools_.size(); ++i) {
        if (i > 0) ImGui::SameLine(0, ui::px(4));
        if (tool_button(*tools_[i], i == tool_, i + 1)) tool_ = i;
    }
    if (!tool().has_page(context_) && !editor_.godot.changed_nodes().empty()) {
        ImGui::SameLine(0, ui::px(18));
        const std::string tip = fmt::format("Put {} into the Godot scene.",
                                            counted(editor_.godot.changed_nodes().size(), "changed collider"));
        if (ui::button("Write back…", tip, ui::Emphasis::chosen)) editor_.godot.ask_to_write_back();
    }
    draw_jobs(context_);
    if (!tool().has_page(context_)) draw_playback_buttons(context_, editor_.playback);
}

void Workbench::draw_overlays(const Rect& area) {
    const float margin = ui::px(8);
    // In a small viewport the timings would hide the scene, so they shrink to their first line.
    const bool is_small = area.size().x < ui::px(540) || area.size().y < ui::px(320);
    const float timings_width = editor_.settings.timings ? ui::px(is_small ? 124 : 212) : 0;
    if (editor_.settings.timings) {
        ui::overlay("Timings", {area.max.x - margin, area.min.y + margin}, {1, 0}, timings_width, ui::Mouse::hovers,
                    [&] {
                        if (is_small) return timings_.draw_frame_time(context_);
                        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui::px(4), ui::px(2)});
                        timings_.draw(context_, viewport_.stats(), editor_.playback, editor_.hit_log);
                        ImGui::PopStyleVar();
                    });
    }
    const std::string& advice = editor_.document.notes().hint;
    if (!advice.empty() && advised_tool_ == &tool()) {
        const float width = std::min(ui::px(400), area.size().x - timings_width - 3 * margin);
        ui::overlay("Advice", area.min + margin, {0, 0}, width, ui::Mouse::taken, [&] {
            if (ui::dismissible([&] { ui::text(advice); })) advised_tool_ = nullptr;
        });
    }
    const std::string hint = tool().hint(context_);
    const std::string grid = editor_.settings.grid ? "Grid " + format_metres(grid_spacing(context_.view)) : "";
    const float width = std::min(ImGui::CalcTextSize(hint.c_str()).x + ui::px(20), area.size().x - ui::px(190));
    ui::overlay("Hint", {area.center().x, area.max.y - margin}, {0.5, 1}, width, ui::Mouse::ignored,
                [&] { ui::note(hint, palette::text); });
    if (!grid.empty())
        ui::overlay("Grid", area.max - margin, {1, 1}, 0, ui::Mouse::ignored, [&] { ui::text(grid, palette::muted); });
    draw_notices_over(area);
}

void Workbench::draw_notices_over(const Rect& area) {
    if (editor_.notices.all().empty()) return;
    ui::overlay("Notices", {area.center().x, area.max.y - ui::px(56)}, {0.5, 1},
                std::min(ui::px(520), area.size().x - ui::px(16)), ui::Mouse::taken, [&] { draw_notices(context_); });
}

void Workbench::draw_left_panel() {
    std::vector<ui::Tab> tabs{{"Hierarchy", [&] { hierarchy_.draw(context_); }},
                              {"Spawner", [&] { spawner_.draw(editor_.edits, editor_.models.prefabs()); }}};
    if (editor_.document.notes().hud) tabs.push_back({"HUD", [&] { hud_.draw(context_, viewport_); }, shows_hud_});
    ui::tabs(tabs);
}

float Workbench::draw_object_panel() {
    const auto inspect = [&] {
        if (!hud_.inspect(context_)) inspector_.draw(context_, editor_.models);
    };
    const auto pick = [&] { draw_collider_panel(context_, fitter_, editor_.settings.colliders); };
    const bool had_collider_tab = std::exchange(has_collider_tab_, !tool().picks_colliders());
    std::vector<ui::Tab> tabs{{"Inspector", inspect, std::exchange(hud_.wants_inspector, false)},
                              {"Physics", [&] { draw_physics(editor_.document, editor_.playback, viewport_); }}};
    if (has_collider_tab_) tabs.insert(tabs.begin(), {"Collider", pick, !had_collider_tab});
    return ui::tabs(tabs);
}

void Workbench::draw_bottom_panel() {
    const bool was_tall = std::exchange(bottom_is_tall_, false);
    // A replay lasts only while its page is open.
    const std::optional<std::size_t> replayed_calls = std::exchange(viewport_.replay, {}).calls;
    const auto draw_order = [&] {
        viewport_.replay.calls = replayed_calls;
        draw_draw_order(viewport_);
    };
    const auto tall = [&](const ui::Content& content) {
        return [&, content] {
            bottom_is_tall_ = true;
            content();
        };
    };
    std::vector<ui::Tab> tabs{{"Hit log", [&] { draw_hit_log(editor_.hit_log, editor_.document); }},
                              {"Profiler", tall([&] { profiler_.draw(context_); })},
                              {"Experiments", tall([&] { experiments_.draw(context_, window_, menus_); })},
                              {"Draw order", tall(draw_order), std::exchange(shows_hud_, false)}};
    const ui::Content report = [&] { tool().report(context_); };
    if (const char* title = tool().report_title())
        tabs.push_back(
            {title, tool().has_long_report() ? tall(report) : report, std::exchange(tool().wants_report, false)});
    ui::tabs(tabs);
    if (bottom_is_tall_ != was_tall || viewport_.replay_is_stale()) context_.redraw_in(0);
}

}  // namespace hitlab
