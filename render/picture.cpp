#include "render/picture.hpp"

#include "render/gl.hpp"

namespace hitlab {

GpuPicture::GpuPicture(const Image& image) : texture_(gl::create(gl::Kind::texture)) {
    std::vector<Color> bottom_first;
    for (int y = image.height - 1; y >= 0; --y) {
        const auto row = image.pixels.begin() + std::ptrdiff_t{y} * image.width;
        bottom_first.insert(bottom_first.end(), row, row + image.width);
    }
    glBindTexture(GL_TEXTURE_2D, texture_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 bottom_first.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
}

GpuPicture::~GpuPicture() {
    gl::destroy(gl::Kind::texture, texture_);
}

Canvas::Canvas(const glm::ivec2& size) : target_(std::make_unique<gl::Target>(size, GL_RGBA8, false)) {}

Canvas::~Canvas() = default;

void Canvas::bind() const {
    target_->bind();
}

}  // namespace hitlab
