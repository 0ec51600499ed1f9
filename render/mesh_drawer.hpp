#pragma once

#include <functional>
#include <map>

#include "render/gpu_store.hpp"

namespace hitlab {

/// A fragment shader for mesh.vert, and which of its features are on.
struct MeshPass {
    /// Each is a macro in the shaders. A software renderer pays for a branch that it does not take.
    enum Feature : std::uint8_t {
        clay = 1,
        mask = 2,
        shadowed = 4,
        textured = 8,
        cut_out = 16,
        skinned = 32,
        section = 64,
    };

    /// The file's name, which must outlive the MeshDrawer.
    std::string_view fragment;
    /// `textured` and `cut_out` apply only to sections that have them. The last two follow from the item and the view.
    unsigned features = 0;
    /// Sets the uniforms that the view and the mesh do not give.
    std::function<void(const gl::Program&)> set_uniforms;
};

/// Draws meshes, and compiles each variant of a program on first use.
class MeshDrawer {
public:
    explicit MeshDrawer(GpuStore& store) : store_(store) {}

    void draw(const View& view, const DrawItem& item, const MeshPass& pass);

private:
    const gl::Program& program(std::string_view fragment, unsigned features);
    void draw_section(const View& view, const DrawItem& item, const MeshPass& pass, const RenderMesh::Section& section);

    GpuStore& store_;
    std::map<std::pair<std::string_view, unsigned>, gl::Program> programs_;
};

/// Sets OpenGL's depth test, blending and culling.
void apply(const DrawState& state);
/// Binds a target, and clears it to black.
void clear(const gl::Target& target, float alpha);
/// Whether an item is part of the opaque world, which casts shadows and gets ambient occlusion.
bool is_opaque_world(const DrawItem& item);

}  // namespace hitlab
