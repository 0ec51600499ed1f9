#pragma once

#include "core/base/image.hpp"

namespace hitlab {

/// An image on the GPU, for panels to show. It needs a current OpenGL context for all of its life.
class GpuPicture {
public:
    explicit GpuPicture(const Image& image);
    ~GpuPicture();
    GpuPicture(const GpuPicture&) = delete;
    GpuPicture& operator=(const GpuPicture&) = delete;

    /// With its bottom row first, as the Renderer's is.
    [[nodiscard]] unsigned texture() const { return texture_; }

private:
    unsigned texture_;
};

}  // namespace hitlab
