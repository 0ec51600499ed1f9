#pragma once

#include <deque>

#include "render/gl.hpp"
#include "render/renderer.hpp"

namespace hitlab {

/// Times the passes of a frame on the GPU. Results arrive a frame or two late, since it never waits for them.
class GpuTimer {
public:
    void begin_frame() { frames_.emplace_back(); }
    /// Begins a pass, and ends the previous one.
    void begin_pass(const char* name) {
        assert(!frames_.empty());
        if (!frames_.back().empty()) glEndQuery(GL_TIME_ELAPSED);
        glBeginQuery(GL_TIME_ELAPSED, frames_.back().emplace_back(name, gl::Query()).second);
    }
    static void end_frame() { glEndQuery(GL_TIME_ELAPSED); }

    /// Returns the timings of the last frame that the GPU has finished.
    const std::vector<GpuPass>& passes() {
        while (!frames_.empty() && result(frames_.front().back().second, GL_QUERY_RESULT_AVAILABLE) != 0) {
            passes_.clear();
            for (const auto& [name, query] : frames_.front())
                passes_.push_back({name, static_cast<double>(result(query, GL_QUERY_RESULT)) * 1e-9});
            frames_.pop_front();
        }
        return passes_;
    }

private:
    static GLuint64 result(GLuint query, GLenum what) {
        GLuint64 value = 0;
        glGetQueryObjectui64v(query, what, &value);
        return value;
    }

    std::deque<std::vector<std::pair<const char*, gl::Query>>> frames_;
    std::vector<GpuPass> passes_;
};

}  // namespace hitlab
