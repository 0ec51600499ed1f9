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

    enum class FrameEnd : std::uint8_t { laid_out, drawn, presented };
    /// Returns the seconds until the next frame is due, if no input comes first.
    double frame(const WindowEvents& events, FrameEnd end = FrameEnd::presented);

    /// Asks whether to recover work that a crash left behind, if there is any.
    void offer(std::shared_ptr<Recovery> lost) { menus_.offer(std::move(lost)); }

    /// Switches to the tool that reviews a folder of models.
    void open_folder(const Path& folder, const ImportOptions& import = {});

    /// Renders the scene alone, at the size of the window.
    Image viewport_picture();

    /// Returns all tools, in the order of the tool strip.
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
    /// Resets the tools and the panels, if another scene has been opened.
    void begin_scene();
    void lay_out();
    void lay_out_panels(Rect rest);
    void draw_tool_strip();
    void draw_notices_over(const Rect& area);
    void draw_overlays(const Rect& area);
    void draw_left_column(Rect area);
    float draw_object_panel();
    void draw_collider_tab();
    void draw_inspector();
    std::vector<BottomDock::Page> dock_pages();
    std::vector<Action> tool_actions();
    std::vector<SearchedPanel> searched_panels();
    void take_dropped(const std::vector<Path>& dropped);
    void choose_tool(std::size_t index);
    /// Chooses the tool that edits the active object's parts.
    void edit_parts();
    /// Returns the tools that the strip shows, as indices into `tools_`.
    const std::vector<std::size_t>& offered_tools();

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
    PartEditor parts_;
    std::vector<ToolPtr> tools_ = all_tools(editor_, fitter_, parts_);
    std::size_t tool_ = 0;
    std::vector<std::size_t> offered_;
    /// The document's generation and object changes, the lead character and the tool that `offered_` is for.
    std::tuple<std::uint64_t, std::uint64_t, ObjectId, std::size_t> offered_for_{~std::uint64_t{0}, 0, 0, 0};
    std::uint64_t generation_ = ~std::uint64_t{0};
    /// The tool that the scene opened with, which its hint is about. It is null once the hint is dismissed.
    const Tool* advised_tool_ = nullptr;
    /// The title of a tab to bring to the front.
    std::string wanted_tab_;
    Stopwatch clock_;
    std::vector<ProfileEvent> scopes_;

    Menus menus_{editor_, [this](const Path& folder) { open_folder(folder); }};
    Viewport viewport_{editor_.settings, editor_.playback};
    ExperimentsPanel experiments_{editor_.playback};
    SidePanels side_panels_;
    TimingsPanel timings_;
    BottomDock dock_;
    HierarchyPanel hierarchy_{editor_.models, parts_, [this] { edit_parts(); }};
    SpawnerPanel spawner_;
    InspectorPanel inspector_;
    HudPanel hud_;
    ProfilerPanel profiler_;
    /// The heights that the view bar and the timings needed in the last frame, in ImGui's units.
    float view_bar_height_ = 0, timings_height_ = 0;
};

}  // namespace hitlab
