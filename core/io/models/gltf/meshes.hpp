#pragma once

#include "core/asset/tree.hpp"
#include "core/io/models/gltf/data.hpp"

namespace hitlab::gltf {

/// A primitive's numbers, by the name of each attribute.
struct PrimitiveData {
    std::map<std::string, Numbers> attributes;
    std::optional<Numbers> indices;
};

/// What a primitive's KHR_draco_mesh_compression holds.
Result<PrimitiveData> unpack_draco(const tinygltf::Model& model, Data& data, const tinygltf::Primitive& primitive);

/// The colour of a material, and how its texture is laid on.
struct BaseColor {
    glm::vec3 factor{1};  ///< In linear light.
    int texture = -1;
    int uv_set = 0;
    glm::dmat3x2 uv_transform{1};

    static BaseColor of(const tinygltf::Material& material);
};

/// All the triangles of its primitives. Points and lines are left out, so it may have none.
Result<AssetMesh> read_mesh(const tinygltf::Model& model, Data& data, const tinygltf::Mesh& mesh,
                            std::vector<std::string>& warnings);

}  // namespace hitlab::gltf
