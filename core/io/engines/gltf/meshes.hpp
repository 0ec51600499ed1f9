#pragma once

#include "core/asset/tree.hpp"
#include "core/io/engines/names.hpp"
#include "core/io/json.hpp"

namespace hitlab::writers {

/// The meshes, materials and buffer of a glTF file.
class GltfMeshes {
public:
    /// Textures go into `side_files` if that is given, and otherwise into the buffer.
    explicit GltfMeshes(SideFiles* side_files = nullptr) : side_files_(side_files) {}

    /// Each returns the index of a mesh. A model's vertices are stored once, however often it is added.
    std::size_t add_model(const ExportModel& model, Color tint);
    std::size_t add_collision_mesh(const Mesh& mesh, const std::string& name);
    /// Adds a mesh with its morph targets. Given a `fallback_bone`, it is skinned, and unweighted vertices get that
    /// bone.
    std::size_t add_animated(const AssetMesh& mesh, std::span<const Material> materials,
                             std::optional<std::uint32_t> fallback_bone);
    /// Adds an accessor of `width` floats per element, for a skin or a clip, and returns its index.
    std::size_t add_floats(const std::vector<float>& values, std::size_t width, Json::Members more = {});

    /// Returns the whole file, with these nodes and further members.
    [[nodiscard]] std::string file(const std::vector<Json>& nodes, std::span<const std::size_t> roots,
                                   const Json::Members& more, bool binary) const;

private:
    /// The triangles of one material.
    struct Section {
        Json::Members members;
        std::string name;
        Color color;
        std::optional<std::size_t> texture;
    };

    struct Deformation {
        std::span<const MorphTarget> morphs;
        /// Each vertex has at least one influence. The list is empty if the mesh is not skinned.
        std::vector<std::vector<Influence>> influences;
    };

    std::size_t add_mesh(const std::string& name, std::span<const Section> sections, Color tint);
    std::vector<Section> add_sections(const Model& model, std::span<const Material> materials,
                                      const Deformation* deformation);
    Json::Members add_corners(const Model& model, std::span<const glm::vec3> normals,
                              std::span<const std::uint32_t> corners, const Deformation* deformation);
    /// `sources` maps each written vertex to the model's vertex.
    void add_weights(const Deformation& deformation, std::span<const std::uint32_t> sources, Json::Members& attributes);
    Json add_morphs(const Deformation& deformation, std::span<const std::uint32_t> sources);
    std::size_t add_material(const Section& section, Color tint);
    std::size_t add_texture(const ImagePtr& image);
    std::size_t add_view(std::string_view bytes, std::optional<int> target);
    template <class Vector>
    std::size_t add_vectors(const std::vector<Vector>& vectors, Json::Members more = {});
    std::size_t add_positions(const std::vector<glm::vec3>& points);
    std::size_t add_indices(std::string_view bytes);

    SideFiles* side_files_;
    std::vector<Json> meshes_, materials_, textures_, images_, accessors_, views_;
    std::string buffer_;
    std::map<const Model*, std::vector<Section>> sections_;
    std::map<ImagePtr, std::size_t> texture_indices_;
    /// These are keyed by the JSON text, so that equal meshes and materials are written once.
    std::map<std::string, std::size_t> mesh_indices_, material_indices_;
};

}  // namespace hitlab::writers
