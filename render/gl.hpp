#pragma once

#include <glad/gl.h>
#include <string_view>

#include <optional>
#include <string>
#include <utility>

#include "core/base/image.hpp"

// RAII wrappers for OpenGL objects. Only render/ includes this.

namespace hitlab::gl {

enum class Kind : std::uint8_t { buffer, vertex_array, texture, framebuffer, renderbuffer, query, program };

GLuint create(Kind kind);
void destroy(Kind kind, GLuint id);

template <Kind K>
class Handle {
public:
    Handle() : id_(create(K)) {}
    ~Handle() { destroy(K, id_); }
    Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(id_, other.id_);
        return *this;
    }

    operator GLuint() const { return id_; }

private:
    GLuint id_;
};

using Buffer = Handle<Kind::buffer>;
using VertexArray = Handle<Kind::vertex_array>;
using Texture = Handle<Kind::texture>;
using Query = Handle<Kind::query>;

class Program {
public:
    /// Compiles and links two files of shaders/. Throws if the driver rejects them, which no input can cause.
    Program(std::string_view vertex, std::string_view fragment, std::string_view defines = {});

    const Program& use() const;  // NOLINT(modernize-use-nodiscard): returned only for chaining
    const Program& set(const char* name, int value) const;
    const Program& set(const char* name, double value) const;
    const Program& set(const char* name, const glm::vec3& value) const;
    const Program& set(const char* name, const glm::vec4& value) const;
    const Program& set(const char* name, const glm::mat4& value) const;

private:
    Handle<Kind::program> id_;
};

/// A render target: a framebuffer with its attachments.
class Target {
public:
    /// A target without a colour format is a shadow map. A multisampled one cannot be read, only resolved.
    Target(const glm::ivec2& size, GLenum color_format, bool has_depth, int samples = 0);

    void bind() const;
    void resolve_into(const Target& other) const;
    [[nodiscard]] GLuint texture() const { return texture_; }
    [[nodiscard]] const glm::ivec2& size() const { return size_; }

private:
    glm::ivec2 size_;
    Handle<Kind::framebuffer> framebuffer_;
    Handle<Kind::renderbuffer> color_, depth_;
    Texture texture_;
};

/// Returns the target, creating it first if it is absent or has another size.
template <class... Format>
Target& sized(std::optional<Target>& target, const glm::ivec2& size, Format... format) {
    return target && target->size() == size ? *target : target.emplace(size, format...);
}

inline void set_enabled(GLenum feature, bool on) {
    on ? glEnable(feature) : glDisable(feature);
}

/// Points attribute `index` at the bound buffer. Integers are normalised.
void attribute(GLuint index, int components, GLenum type, std::size_t stride, std::size_t offset,
               bool per_instance = false);

/// GL takes offsets into buffers as pointers.
inline const void* buffer_offset(std::size_t bytes) {
    return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

template <class T>
void upload(GLenum target, GLuint buffer, const std::vector<T>& data, GLenum usage) {
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(data.size() * sizeof(T)), data.data(), usage);
}

}  // namespace hitlab::gl
