#pragma once

#include <memory>

#include "core/base/image.hpp"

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

}  // namespace hitlab
