#pragma once

#include "app/shell/menus.hpp"
#include "app/shell/panels.hpp"
#include "app/shell/window.hpp"
#include "core/view/draw/screen_shapes.hpp"

namespace hitlab {

/// Lays out the viewport, the tools and the panels in a window, and runs them for one frame at a time.
class Workbench {
public:
    explicit Workbench(Window& window) : window_(window) {}
    /// Ends the jobs first, because they report to the tools and panels.
    ~Workbench();
    Workbench(const Workbench&) = delete;
    Workbench& operator=(const Workbench&) = delete;

    /// Returns the seconds until the next frame is due, if no input comes first.
    double frame(const WindowEvents& events, bool present = true);

    /// Asks whether to recover work that a crash left behind, if there is any.
    void offer(std::shared_ptr<Recovery> lost) { menus_.offer(std::move(lost)); }

    /// Switches to the tool that reviews a folder of models.
    void open_folder(const Path& folder, const ImportOptions& import = {});

    /// Renders the scene alone, at the size of the window.
    Image viewport_picture();

    /// Returns the tools in the order of the tool strip.
    [[nodiscard]] const std::vector<ToolPtr>& tools() const { return tools_; }
    [[nodiscard]] Tool& tool() const { return *tools_[tool_]; }
    [[nodiscard]] Editor& editor() { return editor_; }
    [[nodiscard]] const Renderer& renderer() const { return renderer_; }
    [[nodiscard]] const Viewport& viewport() const { return viewport_; }
    [[nodiscard]] const std::vector<ProfileEvent>& last_scopes() const { return scopes_; }
    /// Whether work or a motion is under way that will end by itself.
    [[nodiscard]] bool is_busy() { return context_.is_moving || !editor_.jobs.all().empty(); }
    [[nodiscard]] bool wants_quit() const { return menus_.wants_quit; }

private:
    void take_events(const WindowEvents& events);
    /// For a model file that was just opened.
    void offer_fixes_for_doubts();
    void lay_out();
    void lay_out_panels(Rect rest);
    void draw_tool_strip();
    void draw_notices_over(const Rect& area);
    void draw_overlays(const Rect& area);
    void draw_left_panel();
    float draw_object_panel();
    void draw_bottom_panel();

    Window& window_;
    Renderer renderer_;
    ui::FileDialog files_;
    Editor editor_;
    Fitter fitter_{editor_.document, editor_.edits, editor_.notices};
    Context context_{editor_.document,
                     editor_.edits,
                     editor_.jobs,
                     editor_.notices,
                     editor_.viewpoint,
                     renderer_,
                     files_,
                     [this](const Jobs::Work& work) { menus_.leave_scene([this, work] { editor_.load(work); }); }};
    std::vector<ToolPtr> tools_ = all_tools(editor_, fitter_);
    std::size_t tool_ = 0;
    std::uint64_t generation_ = ~std::uint64_t{0};
    /// The tool that the scene opened with, which its hint is about. It is null once the hint is dismissed.
    const Tool* advised_tool_ = nullptr;
    bool has_collider_tab_ = true;
    Stopwatch clock_;
    std::vector<ProfileEvent> scopes_;

    Menus menus_{editor_, [this](const Path& folder) { open_folder(folder); }};
    Viewport viewport_{editor_.settings, editor_.playback};
    ExperimentsPanel experiments_{editor_.playback};
    SidePanels side_panels_;
    TimingOverlay timings_;
    HierarchyPanel hierarchy_{editor_.models};
    SpawnerPanel spawner_;
    InspectorPanel inspector_;
    HudPanel hud_;
    ProfilerPanel profiler_;
    /// Whether the lower panel shows a page that needs more room than the hit log.
    bool bottom_is_tall_ = false;
    /// Set for the first frame of a scene that has a HUD.
    bool shows_hud_ = false;
};

}  // namespace hitlab
