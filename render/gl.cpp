#include "render/gl.hpp"

#include <fmt/core.h>

#include <array>
#include <cassert>
#include <stdexcept>

#include "render/shader_source.hpp"

namespace hitlab::gl {

GLuint create(Kind kind) {
    if (kind == Kind::program) return glCreateProgram();
    GLuint id = 0;
    std::array{glGenBuffers, glGenVertexArrays, glGenTextures, glGenFramebuffers, glGenRenderbuffers, glGenQueries}
        [static_cast<std::size_t>(kind)](1, &id);
    return id;
}

void destroy(Kind kind, GLuint id) {
    if (id == 0) return;
    if (kind == Kind::program) return glDeleteProgram(id);
    std::array{glDeleteBuffers,      glDeleteVertexArrays,  glDeleteTextures,
               glDeleteFramebuffers, glDeleteRenderbuffers, glDeleteQueries}[static_cast<std::size_t>(kind)](1, &id);
}

Program::Program(std::string_view vertex, std::string_view fragment, std::string_view defines) {
    std::string log;
    std::array<char, 1024> message{};
    for (const auto& [stage, name] :
         {std::pair<GLenum, std::string_view>(GL_VERTEX_SHADER, vertex), {GL_FRAGMENT_SHADER, fragment}}) {
        std::string source(shader_source(name));
        source.insert(source.find('\n') + 1, defines);
        const char* text = source.c_str();
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glGetShaderInfoLog(shader, message.size(), nullptr, message.data());
        log += message.data();
        glAttachShader(id_, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(id_);
    GLint linked = 0;
    glGetProgramiv(id_, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(id_, message.size(), nullptr, message.data());
    if (!linked)
        throw std::runtime_error(
            fmt::format("the graphics driver rejects {} with {}: {}{}", vertex, fragment, log, message.data()));
}

const Program& Program::use() const {
    glUseProgram(id_);
    return *this;
}

const Program& Program::set(const char* name, int value) const {
    glUniform1i(glGetUniformLocation(id_, name), value);
    return *this;
}

const Program& Program::set(const char* name, double value) const {
    glUniform1f(glGetUniformLocation(id_, name), static_cast<float>(value));
    return *this;
}

const Program& Program::set(const char* name, const glm::vec3& value) const {
    glUniform3fv(glGetUniformLocation(id_, name), 1, &value.x);
    return *this;
}

const Program& Program::set(const char* name, const glm::vec4& value) const {
    glUniform4fv(glGetUniformLocation(id_, name), 1, &value.x);
    return *this;
}

const Program& Program::set(const char* name, const glm::mat4& value) const {
    glUniformMatrix4fv(glGetUniformLocation(id_, name), 1, GL_FALSE, &value[0].x);
    return *this;
}

Target::Target(const glm::ivec2& size, GLenum color_format, bool has_depth, int samples) : size_(size) {
    assert(size.x > 0 && size.y > 0 && samples >= 0);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    const auto attach_storage = [&](GLuint storage, GLenum format, GLenum attachment) {
        glBindRenderbuffer(GL_RENDERBUFFER, storage);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.x, size.y);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
    };
    const auto attach_texture = [&](GLenum format, GLenum channels, GLenum attachment) {
        glBindTexture(GL_TEXTURE_2D, texture_);
        glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.x, size.y, 0, channels, GL_FLOAT, nullptr);
        for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
            glTexParameteri(GL_TEXTURE_2D, filter, GL_LINEAR);
        for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
            glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture_, 0);
    };
    if (color_format == GL_NONE) {
        attach_texture(GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_DEPTH_ATTACHMENT);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    } else {
        samples > 0 ? attach_storage(color_, color_format, GL_COLOR_ATTACHMENT0)
                    : attach_texture(color_format, GL_RGBA, GL_COLOR_ATTACHMENT0);
        if (has_depth) attach_storage(depth_, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    }
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw std::runtime_error(
            fmt::format("the graphics driver cannot draw a picture of {} x {} pixels", size.x, size.y));
    }
}

void Target::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glViewport(0, 0, size_.x, size_.y);
}

void Target::resolve_into(const Target& other) const {
    assert(other.size_ == size_);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, other.framebuffer_);
    glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, size_.x, size_.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void attribute(GLuint index, int components, GLenum type, std::size_t stride, std::size_t offset, bool per_instance) {
    assert(components >= 1 && components <= 4);
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, components, type, type != GL_FLOAT, static_cast<GLsizei>(stride),
                          buffer_offset(offset));
    glVertexAttribDivisor(index, per_instance ? 1 : 0);
}

}  // namespace hitlab::gl
