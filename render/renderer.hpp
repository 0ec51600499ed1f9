#pragma once

#include <memory>

#include "core/base/image.hpp"
#include "core/base/result.hpp"
#include "core/view/draw/render_queue.hpp"

namespace hitlab {

/// An image on the GPU, for panels to show. It needs a current OpenGL context for all of its life.
class GpuPicture {
public:
    explicit GpuPicture(const Image& image);
    ~GpuPicture();
    GpuPicture(const GpuPicture&) = delete;
    GpuPicture& operator=(const GpuPicture&) = delete;

    /// Returns the texture, which has its bottom row first, like the Renderer's.
    [[nodiscard]] unsigned texture() const { return texture_; }

private:
    unsigned texture_;
};

namespace gl {
class Target;
}

/// An offscreen framebuffer for a hidden window, whose own pixels a driver need not keep.
class Canvas {
public:
    explicit Canvas(const glm::ivec2& size);
    ~Canvas();
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;

    void bind() const;

private:
    std::unique_ptr<gl::Target> target_;
};

struct GpuPass {
    const char* name;
    double seconds;
};

struct RenderStats {
    std::size_t draw_calls = 0;
    std::size_t triangles = 0;
};

/// How much time is spent on a frame's looks.
enum class Polish : std::uint8_t {
    none,       ///< It gets ambient occlusion only if that of an earlier frame still suits it.
    occlusion,  ///< It gets ambient occlusion, if it asks for that.
    full,       ///< It gets 4x multisampling too.
};

/// Draws frames into a texture. It needs a current OpenGL 3.3 context for all of its life.
class Renderer {
public:
    using ProcLoader = void* (*)(const char*);
    /// Call it once the context is current, before anything else here.
    static Result<> load_gl(ProcLoader loader);

    Renderer();
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    /// Whether this is a software renderer, as in a virtual machine.
    [[nodiscard]] bool is_software() const;
    [[nodiscard]] std::string device_name() const;
    /// Returns about how many triangles a frame can have at an interactive frame rate.
    [[nodiscard]] std::size_t triangle_budget() const { return is_software() ? 300'000 : 20'000'000; }

    RenderStats draw(const Frame& frame, Polish polish);
    /// Returns the texture of the last frame, which has its bottom row first.
    [[nodiscard]] unsigned texture() const;
    [[nodiscard]] Image read_picture() const;
    const std::vector<GpuPass>& gpu_passes();

    /// Starts to render the depth at the centre of a frame's view into a 1 x 1 target. It does not wait for the GPU.
    void begin_depth_pick(const Frame& frame);
    /// Returns the picked depth, or infinity for a miss. Returns nothing while the GPU is still at work.
    std::optional<double> poll_depth_pick();
    /// Begins a depth pick and waits for its result.
    double pick_depth(const Frame& frame);

    /// These work on the canvas, if one stands in for the window.
    static void clear_window(const glm::ivec2& size, const Canvas* canvas);
    static Image read_window(const glm::ivec2& size, const Canvas* canvas);
    static void wait_for_gpu();

private:
    class Passes;
    std::unique_ptr<Passes> passes_;
};

}  // namespace hitlab
