#include "render/gpu_store.hpp"

#include "core/view/draw/screen_shapes.hpp"

namespace hitlab {

GpuStore::GpuStore() {
    for (const auto& [layout, buffer] :
         {std::pair<GLuint, GLuint>(flat_layout_, flat_vertices_), {cover_layout_, cover_vertices_}}) {
        glBindVertexArray(layout);
        glBindBuffer(GL_ARRAY_BUFFER, buffer);
        gl::attribute(0, 4, GL_FLOAT, sizeof(FlatVertex), offsetof(FlatVertex, clip));
        gl::attribute(1, 4, GL_UNSIGNED_BYTE, sizeof(FlatVertex), offsetof(FlatVertex, color));
        gl::attribute(2, 2, GL_FLOAT, sizeof(FlatVertex), offsetof(FlatVertex, uv));
        gl::attribute(3, 3, GL_FLOAT, sizeof(FlatVertex), offsetof(FlatVertex, edge));
    }
}

void GpuStore::upload(const Frame& frame) {
    const auto is_orphan = [](const auto& entry) { return entry.second.original.expired(); };
    std::erase_if(meshes_, is_orphan);
    std::erase_if(images_, is_orphan);
    gl::upload(GL_ARRAY_BUFFER, instances_, frame.instances, GL_STREAM_DRAW);
    gl::upload(GL_ARRAY_BUFFER, flat_vertices_, frame.vertices, GL_STREAM_DRAW);
    if (!frame.bones.empty()) {
        gl::upload(GL_TEXTURE_BUFFER, bones_, frame.bones, GL_STREAM_DRAW);
        glActiveTexture(GL_TEXTURE0 + bones_unit);
        glBindTexture(GL_TEXTURE_BUFFER, bone_texture_);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, bones_);
        glActiveTexture(GL_TEXTURE0);
    }
    draw_calls = triangles = 0;
}

void GpuStore::bind_texture(const ImagePtr& image) {
    assert(image);
    const auto [entry, is_new] = images_.try_emplace(image.get());
    ImageCopy& copy = entry->second;
    glBindTexture(GL_TEXTURE_2D, copy.texture);
    if (!is_new && copy.revision == image->revision) return;
    copy.original = image;
    copy.revision = image->revision;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 image->pixels.data());
    // An image that changes is an atlas: it is drawn at its own size, and must not wrap around.
    const bool is_atlas = image->revision > 0;
    if (!is_atlas) glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, is_atlas ? GL_LINEAR : GL_LINEAR_MIPMAP_LINEAR);
    for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D, wrap, is_atlas ? GL_CLAMP_TO_EDGE : GL_REPEAT);
}

void GpuStore::draw_section(const DrawItem& item, const RenderMesh::Section& section) {
    assert(item.mesh && section.first + section.count <= item.mesh->indices.size());
    const auto [entry, is_new] = meshes_.try_emplace(item.mesh.get());
    MeshCopy& copy = entry->second;
    glBindVertexArray(copy.layout);
    if (is_new) {
        copy.original = item.mesh;
        gl::upload(GL_ELEMENT_ARRAY_BUFFER, copy.indices, item.mesh->indices, GL_STATIC_DRAW);
        gl::upload(GL_ARRAY_BUFFER, copy.vertices, item.mesh->vertices, GL_STATIC_DRAW);
        gl::attribute(0, 3, GL_FLOAT, sizeof(MeshVertex), offsetof(MeshVertex, position));
        gl::attribute(1, 4, GL_BYTE, sizeof(MeshVertex), offsetof(MeshVertex, normal));
        gl::attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(MeshVertex), offsetof(MeshVertex, color));
        gl::attribute(3, 2, GL_FLOAT, sizeof(MeshVertex), offsetof(MeshVertex, uv));
        if (!item.mesh->skin.empty()) {
            gl::upload(GL_ARRAY_BUFFER, copy.skin, item.mesh->skin, GL_STATIC_DRAW);
            gl::attribute(8, 4, GL_FLOAT, sizeof(SkinVertex), offsetof(SkinVertex, bones));
            gl::attribute(9, 4, GL_UNSIGNED_SHORT, sizeof(SkinVertex), offsetof(SkinVertex, weights));
        }
    }
    // OpenGL 3.3 has no base instance, so the attribute pointers are offset to the item's first instance.
    glBindBuffer(GL_ARRAY_BUFFER, instances_);
    const std::size_t start = item.first * sizeof(MeshInstance);
    for (GLuint row = 0; row < 3; ++row)
        gl::attribute(4 + row, 4, GL_FLOAT, sizeof(MeshInstance), start + row * sizeof(glm::vec4), true);
    gl::attribute(7, 4, GL_UNSIGNED_BYTE, sizeof(MeshInstance), start + offsetof(MeshInstance, color), true);
    glDrawElementsInstanced(item.mesh->is_lines ? GL_LINES : GL_TRIANGLES, static_cast<GLsizei>(section.count),
                            GL_UNSIGNED_INT, gl::buffer_offset(section.first * sizeof(std::uint32_t)),
                            static_cast<GLsizei>(item.count));
    ++draw_calls;
    if (!item.mesh->is_lines) triangles += std::size_t{section.count} / 3 * item.count;
}

void GpuStore::draw_flat(std::uint32_t first, std::uint32_t count) {
    glBindVertexArray(flat_layout_);
    glDrawArrays(GL_TRIANGLES, static_cast<GLint>(first), static_cast<GLsizei>(count));
    ++draw_calls;
    triangles += count / 3;
}

void GpuStore::draw_cover(Color color) {
    std::vector<FlatVertex> quad;
    ScreenShapes(quad, {1, 1}).quad({{0, 0}, {1, 1}}, color);
    glBindVertexArray(cover_layout_);
    gl::upload(GL_ARRAY_BUFFER, cover_vertices_, quad, GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(quad.size()));
    ++draw_calls;
}

}  // namespace hitlab
