#pragma once

#include "core/asset/tree.hpp"
#include "core/io/models/gltf/data.hpp"

namespace hitlab::gltf {

/// A primitive's numbers, by the name of each attribute.
struct PrimitiveData {
    std::map<std::string, Numbers> attributes;
    std::optional<Numbers> indices;
};

/// Decodes a primitive's KHR_draco_mesh_compression.
Result<PrimitiveData> unpack_draco(const tinygltf::Model& model, Data& data, const tinygltf::Primitive& primitive);

/// A material's base colour, and its texture mapping.
struct BaseColor {
    glm::vec3 factor{1};  ///< In linear light.
    int texture = -1;
    int uv_set = 0;
    glm::dmat3x2 uv_transform{1};

    static BaseColor of(const tinygltf::Material& material);
};

/// Reads the triangles of all primitives. Points and lines are left out, so the result may be empty.
Result<AssetMesh> read_mesh(const tinygltf::Model& model, Data& data, const tinygltf::Mesh& mesh,
                            std::vector<std::string>& warnings);

}  // namespace hitlab::gltf
