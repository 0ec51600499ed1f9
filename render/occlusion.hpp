#pragma once

#include "render/mesh_drawer.hpp"

namespace hitlab {

/// Screen-space ambient occlusion and creases. They are kept for as long as the view and the opaque meshes stay the
/// same, so a frame in which only a handle or a label changes gets them almost for free.
class OcclusionPass {
public:
    OcclusionPass(GpuStore& store, MeshDrawer& meshes) : store_(store), meshes_(meshes) {}

    /// Whether what was last computed suits this frame.
    [[nodiscard]] bool suits(const Frame& frame) const;
    void compute(const Frame& frame);
    /// Multiplies the bound target by what was last computed.
    void apply_to_target();

private:
    /// Copies of what the opaque meshes are drawn from.
    struct Subject {
        std::vector<std::shared_ptr<const void>> meshes;
        std::vector<std::array<glm::vec4, 3>> matrices;

        static Subject of(const Frame& frame);
        bool operator==(const Subject&) const = default;
    };

    GpuStore& store_;
    MeshDrawer& meshes_;
    gl::Program find_{"flat.vert", "occlusion.frag"}, blur_{"flat.vert", "occlusion_blur.frag"};
    gl::Program multiply_{"flat.vert", "multiply.frag"};
    std::optional<gl::Target> surfaces_, noisy_, factors_;
    std::optional<View> view_;
    Subject subject_;
};

}  // namespace hitlab
