#pragma once

#include <tuple>

#include "app/document/playback.hpp"
#include "app/document/settings.hpp"
#include "app/tools/tool.hpp"
#include "core/view/draw/render_queue.hpp"
#include "render/renderer.hpp"

namespace hitlab {

/// The 3D view: it turns the mouse into a Pointer and into camera moves, and draws the scene with the active tool.
class Viewport {
public:
    Viewport(const Settings& settings, const Playback& playback) : settings_(settings), playback_(playback) {}

    /// Fills the current ImGui window.
    void update(Context& context, Tool& tool, double scale);

    /// Returns the draw list for the context's view. Without a tool it has the scene alone.
    DrawList compose(Context& context, Tool* tool);

    [[nodiscard]] const RenderStats& stats() const { return stats_; }
    /// Whether the last update drew a new frame. While nothing changes, the last one is shown again.
    [[nodiscard]] bool was_redrawn() const { return redrawn_; }
    [[nodiscard]] const Frame& frame() const { return frame_; }
    [[nodiscard]] const std::vector<Sketch::PlacedLabel>& labels() const { return labels_; }

    /// What panels cover of the window, in ImGui's units. Labels keep clear of it.
    std::vector<Rect> covered;

    bool show_normals = false;
    /// Whether the active object's skeleton is drawn.
    bool show_bones = true;
    bool show_contacts = true;
    /// Whether the HUD's effects move. They stand still during a replay.
    bool animates = true;
    /// Effects move only for a few seconds after this call, so that an idle window uses no CPU.
    void note_input(double time) { last_input_ = time; }
    Replay replay;
    [[nodiscard]] bool replay_is_stale() const { return replay != replayed_; }

private:
    void read_pointer(Context& context, const Vec2& corner, const Vec2& size);
    /// Returns whether the axis widget has the mouse.
    bool use_axis_widget(Context& context);
    void move_camera(Context& context, bool tool_has_mouse) const;
    void draw_tint(Context& context, Sketch& sketch, PaintOptions& options);
    void draw_section(const Context& context, Sketch& sketch);
    void render(Context& context, DrawList list);

    const Settings& settings_;
    const Playback& playback_;
    Font font_;
    Painter painter_;
    /// The viewport's corner in the window, and its pixels for each of ImGui's units.
    glm::vec2 corner_{0}, density_{1};
    std::vector<Sketch::PlacedLabel> labels_;

    std::variant<std::monostate, CostMap, GapMap> tint_;
    /// The view, the document's generation and revision, and the kind that `tint_` is for.
    std::tuple<View, std::uint64_t, std::uint64_t, Viewpoint::Tint, ColliderPtr> tint_of_;
    /// The time at which a coarse gap map is made again in full.
    double tint_due_ = infinity;
    RenderMeshPtr section_lines_;
    std::tuple<std::optional<Plane>, std::uint64_t, std::uint64_t> section_of_;

    Camera last_camera_;
    double camera_rests_at_ = 0;

    Frame frame_;
    Replay replayed_;
    double effect_time_ = 0, composed_at_ = 0, last_input_ = 0;
    RenderStats stats_;
    Stopwatch since_change_;
    std::uint64_t generation_ = 0;
    int warm_ups_ = 0;
    bool redrawn_ = false;
    /// How the picture was drawn, and how it will be once it is at rest.
    Polish polish_ = Polish::none, final_polish_ = Polish::full;
    bool holds_axis_widget_ = false;
    /// For each mouse button, whether it went down on the viewport and whether it has moved since.
    std::array<bool, 3> held_{}, dragged_{};
};

}  // namespace hitlab
