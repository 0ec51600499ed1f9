#pragma once

#include <deque>
#include <unordered_set>

#include "app/document/animator.hpp"
#include "app/document/fitter.hpp"
#include "app/document/hit_log.hpp"
#include "app/document/models.hpp"
#include "app/document/playback.hpp"
#include "app/document/settings.hpp"
#include "app/experiments/experiments.hpp"
#include "app/shell/menus.hpp"
#include "app/shell/viewport.hpp"
#include "app/shell/window.hpp"
#include "app/tools/fit/part_editor.hpp"
#include "app/tools/tool.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/profiler.hpp"
#include "render/renderer.hpp"

// The panels around the viewport. Each draws into the current ImGui window, and is defined in the file of its name.

namespace hitlab {

class Viewport;

/// Lists the objects, and below each the parts of its collider and the groups of its model.
class HierarchyPanel {
public:
    /// `edit_parts` switches to the tool that edits the active object's parts.
    HierarchyPanel(Models& models, PartEditor& parts, std::function<void()> edit_parts)
        : models_(models), parts_(parts), edit_parts_(std::move(edit_parts)) {}

    /// With `shows_parts`, the active object is expanded.
    void draw(Context& context, bool shows_parts);

private:
    struct Row {
        enum class Kind : std::uint8_t { object, part, group };

        ObjectId id;
        int depth;
        Kind kind = Kind::object;
        /// An index into the collider's parts, or the model's groups.
        std::size_t index = 0;
    };

    void refresh(const Context& context, bool shows_parts);
    void add_rows(const Scene& scene, ObjectId id, int depth);
    void draw_row(Context& context, std::size_t index);
    void draw_object(Context& context, std::size_t index);
    void draw_part(Context& context, const Row& row);
    void draw_group(Context& context, const Row& row);
    void click_row(Context& context, std::size_t index) const;

    Models& models_;
    PartEditor& parts_;
    std::function<void()> edit_parts_;
    std::vector<Row> rows_;
    std::unordered_set<ObjectId> expanded_;
    std::string search_;
    std::uint64_t generation_ = 0, revision_ = 0;
    /// The object and the parts that were last brought into view.
    ObjectId revealed_ = no_object, expanded_for_parts_ = no_object;
    std::set<std::size_t> revealed_parts_;
    bool stale_ = true;
    std::optional<std::size_t> scroll_to_;
};

/// The dock below the viewport. It is only a row of buttons until one of its pages is opened.
class BottomDock {
public:
    struct Page {
        std::string title;
        ui::Content content;
        bool is_tall = false;
        /// It is shown after the title, as the number of rows is.
        std::string remark;
    };

    void open(std::string title) { open_ = std::move(title); }
    [[nodiscard]] bool is_open(std::string_view title) const { return open_ == title; }
    /// Takes the dock's room from `area`, and returns what draws it there. A page that is not listed takes no room.
    ui::Content lay_out(Context& context, Rect& area, Settings& settings, std::vector<Page> pages);

private:
    std::string open_;
};

class SpawnerPanel {
public:
    void draw(Edits& edits, std::span<const AssetPtr> models);

private:
    std::vector<AssetPtr> choose_prefabs(std::span<const AssetPtr> models);

    SpawnOptions options_;
    /// The chosen prefabs: built-in shapes by name, and models by path.
    std::vector<std::string> chosen_{"cube", "sphere", "capsule"};
    bool at_random_ = true;
};

class InspectorPanel {
public:
    void draw(Context& context, Models& models);

private:
    void draw_transform(Context& context, const Object& object);

    ui::RotationField rotation_;
};

// The Inspector's sections about an object's model file are defined in model_sections.cpp.
/// Shows how the object relates to its file, with Split, Join or Revert, or what is wrong with the file.
void draw_origin(Context& context, Models& models, ObjectId id);
/// Shows the model's unit, up axis and mesh statistics.
void draw_model_section(ui::FileDialog& files, Models& models, const Object& object);

/// Lists and edits the panels, widgets and effects of the scene's HUD.
class HudPanel {
public:
    /// Draws the list. The scene must have a HUD.
    void draw(Context& context, Viewport& viewport);
    /// Draws the settings of the selected item. Returns false if nothing is selected.
    bool inspect(Context& context);

    /// Set when the user selects an item.
    bool wants_inspector = false;

private:
    /// An effect, a panel, or a widget of a panel.
    struct Item {
        bool is_effect = false;
        std::size_t index = 0;
        std::optional<std::size_t> widget;

        bool operator==(const Item&) const = default;
    };

    static void change(Context& context, const char* label, const std::function<void(Hud&)>& edit);
    void draw_row(Context& context, const Item& item, const std::string& name, bool hidden);

    std::optional<Item> selected_;
};

void draw_hit_log(const HitLog& log, Document& document);
void draw_physics(Document& document, Playback& playback, Viewport& viewport);
/// Draws the controls that play and scrub a character's clips.
void draw_timeline(Context& context, Animator& animator, Models& models, bool& shows_bones);
void draw_playback_buttons(Context& context, Playback& playback);
void draw_draw_order(Viewport& viewport);

/// Draws a progress bar with Cancel for a job that has run long enough to notice.
void draw_jobs(Context& context);
void draw_notices(Context& context);
/// Draws the list of controls that F1 opens.
void draw_help();

/// Runs the experiments in the background, and shows what each last found.
class ExperimentsPanel {
public:
    explicit ExperimentsPanel(Playback& playback) : playback_(playback) {}

    void draw(Context& context, Window& window, Menus& menus);

private:
    enum class Page : std::uint8_t { chart, findings, table };

    void draw_buttons(Context& context, Window& window, Menus& menus);
    void draw_report(const Report& report) const;
    void run(Context& context, Window& window);

    Playback& playback_;
    std::size_t chosen_ = 0;
    Page page_ = Page::chart;
    std::array<std::optional<Report>, all_experiments.size()> reports_;
};

/// Shows the profiler scopes of the latest frames, as a tree for each thread.
class ProfilerPanel {
public:
    /// Call it every frame, shown or not. `passes` are empty if the GPU drew no scene.
    void add_frame(ProfiledFrame frame, std::span<const GpuPass> passes);
    void draw(Context& context);

private:
    void draw_frames();
    void draw_tree() const;

    std::vector<ProfiledFrame> frames_;
    bool paused_ = false;
    /// The frame that is shown alone. It is set only while paused.
    std::optional<std::size_t> picked_;
    std::vector<ScopeSummary> rows_;
    /// The time at which the rows were made. They are kept for a moment, so that they can be read.
    double summarized_at_ = -infinity;
};

/// The column on the right: the tool's panel above the object's. They share its height by what each has to show. A
/// tool that edits colliders has its controls in the object's panel, which then fills the column.
class SidePanels {
public:
    /// `object_panel` returns the height that its content needs, in ImGui's units.
    void draw(Context& context, Tool& tool, Settings& settings, Rect area, const std::function<float()>& object_panel);

private:
    [[nodiscard]] double object_height(const Settings& settings, double total) const;

    /// The heights that the two panels needed in the last frame, in points.
    double tool_need_ = 0, object_need_ = 0;
    /// The largest height that any tab has needed with this tool, so that switching tabs does not move them.
    double max_object_need_ = 0;
    const Tool* tool_ = nullptr;
};

/// Returns the CPU time of a frame, without the time in OpenGL and the wait for the display.
double own_cpu_seconds(const std::vector<ProfileEvent>& events);

/// Shows the cost of frames and queries below the hierarchy.
class TimingsPanel {
public:
    /// Records the scopes of a frame in which the viewport was redrawn.
    void add_frame(const std::vector<ProfileEvent>& events, const std::vector<GpuPass>& passes);
    /// Draws into the current ImGui window.
    void draw(Context& context, const RenderStats& stats, const Playback& playback, const HitLog& hit_log);

private:
    /// Seconds per ray, now and with the colliders from before the last swap.
    struct RayCost {
        std::optional<double> now, before;
    };

    void measure(Context& context);
    /// Counts the objects without the roots of split models, which only stand for their files.
    void count_objects(const Document& document);
    void draw_graph() const;

    std::deque<float> frame_seconds_, cpu_seconds_, gpu_seconds_;
    RayCost view_cost_, batch_cost_, object_cost_;
    /// The state that the costs depend on. They are measured again when it changes.
    using Subject = std::tuple<View, std::uint64_t, std::uint64_t, ObjectId>;
    Subject measured_, seen_;
    std::size_t objects_ = 0;
    std::pair<std::uint64_t, std::uint64_t> counted_for_;
};

}  // namespace hitlab
