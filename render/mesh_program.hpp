#pragma once

#include <optional>

#include "render/gpu_store.hpp"

namespace hitlab {

/// mesh.vert with a fragment shader. Its twin for skinned meshes is compiled when the first of those is drawn.
class MeshProgram {
public:
    /// Both must outlive it.
    MeshProgram(std::string_view fragment, std::string_view defines = {})
        : fragment_(fragment), defines_(defines), rigid_("mesh.vert", fragment, defines) {}

    /// Makes the one that can draw `item` current.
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
