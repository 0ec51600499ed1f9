#pragma once

#include <deque>

#include "app/document/hit_log.hpp"
#include "app/shell/viewport.hpp"
#include "core/base/profiler.hpp"

namespace hitlab {

/// Returns the CPU time of a frame, without the time in OpenGL and the wait for the display.
double own_cpu_seconds(const std::vector<ProfileEvent>& events);

/// Shows the cost of frames and queries in a corner of the viewport.
class TimingOverlay {
public:
    /// Records the scopes of a frame in which the viewport was redrawn.
    void add_frame(const std::vector<ProfileEvent>& events, const std::vector<GpuPass>& passes);
    /// Draws into the current ImGui window.
    void draw(Context& context, const RenderStats& stats, const Playback& playback, const HitLog& hit_log);
    /// Draws only the overlay's first line.
    void draw_frame_time(const Context& context) const;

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
