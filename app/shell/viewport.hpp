#pragma once

#include <tuple>

#include "app/document/playback.hpp"
#include "app/document/settings.hpp"
#include "app/tools/tool.hpp"
#include "core/view/draw/replay.hpp"
#include "core/view/paint/cost_map.hpp"
#include "render/renderer.hpp"

namespace hitlab {

/// The 3D view: it turns the mouse into a Pointer and into camera moves, and draws the scene with the active tool.
class Viewport {
public:
    Viewport(const Settings& settings, const Playback& playback) : settings_(settings), playback_(playback) {}

    /// Fills the current ImGui window.
    void update(Context& context, Tool& tool, double scale);

    /// Everything to draw for the context's view. Without a tool it is the scene alone.
    DrawList compose(Context& context, Tool* tool);

    [[nodiscard]] const RenderStats& stats() const { return stats_; }
    /// Whether the last update drew anew. While nothing changes, the last picture is shown again.
    [[nodiscard]] bool was_redrawn() const { return redrawn_; }
    [[nodiscard]] const Frame& frame() const { return frame_; }

    bool show_normals = false;
    /// Those of the active object.
    bool show_bones = true;
    bool show_cost = false;
    bool show_contacts = true;
    /// Whether the effects among the scene's panels move. They stand still during a replay.
    bool animates = true;
    /// They move only for a few seconds after this, so that a window that nobody touches costs nothing.
    void stir(double time) { stirred_at_ = time; }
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
    double effect_time_ = 0, composed_at_ = 0, stirred_at_ = 0;
    RenderStats stats_;
    Stopwatch since_change_;
    std::uint64_t generation_ = 0;
    int warm_ups_ = 0;
    bool redrawn_ = false, smooth_ = false;
    /// For each mouse button, whether it went down on the viewport and whether it has moved since.
    std::array<bool, 3> held_{}, dragged_{};
};

}  // namespace hitlab
