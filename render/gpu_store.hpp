#pragma once

#include <unordered_map>

#include "core/view/draw/render_queue.hpp"
#include "render/gl.hpp"

namespace hitlab {

/// The GPU's copies of meshes and images, each kept for as long as the original lives, and of one frame's data.
class GpuStore {
public:
    /// The texture unit that has the frame's bones.
    static constexpr int bones_unit = 2;

    GpuStore();

    /// Uploads a frame's data, and frees the copies whose originals are gone.
    void upload(const Frame& frame);
    void bind_texture(const ImagePtr& image);

    /// Draws with the program in use.
    void draw_section(const DrawItem& item, const RenderMesh::Section& section);
    void draw_flat(std::uint32_t first, std::uint32_t count);
    /// Draws a quad over the whole target.
    void draw_cover(Color color);

    /// These are counted since the last upload.
    std::size_t draw_calls = 0, triangles = 0;

private:
    struct MeshCopy {
        std::weak_ptr<const RenderMesh> original;
        gl::VertexArray layout;
        gl::Buffer vertices, indices, skin;
    };
    struct ImageCopy {
        std::weak_ptr<const Image> original;
        std::uint64_t revision = 0;
        gl::Texture texture;
    };

    std::unordered_map<const RenderMesh*, MeshCopy> meshes_;
    std::unordered_map<const Image*, ImageCopy> images_;
    gl::Buffer instances_, bones_, flat_vertices_, cover_vertices_;
    gl::Texture bone_texture_;
    gl::VertexArray flat_layout_, cover_layout_;
};

}  // namespace hitlab
