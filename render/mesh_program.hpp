#pragma once

#include <optional>

#include "render/gpu_store.hpp"

namespace hitlab {

/// A program of mesh.vert and a fragment shader. Its variant for skinned meshes is compiled on first use.
class MeshProgram {
public:
    /// Both strings must outlive the program.
    MeshProgram(std::string_view fragment, std::string_view defines = {})
        : fragment_(fragment), defines_(defines), rigid_("mesh.vert", fragment, defines) {}

    /// Binds the variant that can draw `item`.
    const gl::Program& use(const DrawItem& item) {
        if (item.mesh->bone_count == 0) return rigid_.use();
        if (!skinned_) skinned_.emplace("mesh.vert", fragment_, std::string(defines_) + "#define SKINNED\n");
        return skinned_->use()
            .set("bones", GpuStore::bones_unit)
            .set("first_bone", static_cast<int>(item.first_bone))
            .set("bone_count", static_cast<int>(item.mesh->bone_count));
    }

private:
    std::string_view fragment_, defines_;
    gl::Program rigid_;
    std::optional<gl::Program> skinned_;
};

}  // namespace hitlab
