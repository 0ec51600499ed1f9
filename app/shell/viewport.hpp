#pragma once

#include <tuple>

#include "app/document/playback.hpp"
#include "app/document/settings.hpp"
#include "app/tools/tool.hpp"
#include "core/view/draw/render_queue.hpp"
#include "core/view/paint/overlays.hpp"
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

    bool show_normals = false;
    /// Whether the active object's skeleton is drawn.
    bool show_bones = true;
    bool show_cost = false;
    bool show_contacts = true;
    /// Whether the HUD's effects move. They stand still during a replay.
    bool animates = true;
    /// Effects move only for a few seconds after this call, so that an idle window uses no CPU.
    void note_input(double time) { last_input_ = time; }
    Replay replay;
    [[nodiscard]] bool replay_is_stale() const { return replay != replayed_; }

private:
    void read_pointer(Context& context, const Vec2& corner, const Vec2& size);
    void move_camera(Context& context, bool tool_has_mouse) const;
    void render(Context& context, DrawList list);

    const Settings& settings_;
    const Playback& playback_;
    Font font_;
    Painter painter_;
    std::optional<CostMap> cost_;
    std::tuple<View, std::uint64_t, std::uint64_t> cost_of_;

    Frame frame_;
    Replay replayed_;
    double effect_time_ = 0, composed_at_ = 0, last_input_ = 0;
    RenderStats stats_;
    Stopwatch since_change_;
    std::uint64_t generation_ = 0;
    int warm_ups_ = 0;
    bool redrawn_ = false, smooth_ = false;
    /// For each mouse button, whether it went down on the viewport and whether it has moved since.
    std::array<bool, 3> held_{}, dragged_{};
};

}  // namespace hitlab
