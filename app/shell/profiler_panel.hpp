#pragma once

#include "app/tools/tool.hpp"
#include "core/base/profile_history.hpp"
#include "render/renderer.hpp"

namespace hitlab {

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

}  // namespace hitlab
