#pragma once

#include "core/asset/tree.hpp"
#include "core/io/engines/names.hpp"
#include "core/io/json.hpp"

namespace hitlab::writers {

/// The meshes, materials and buffer of a glTF file.
class GltfMeshes {
public:
    /// Textures go into `side_files` if that is given, and else into the buffer.
    explicit GltfMeshes(SideFiles* side_files = nullptr) : side_files_(side_files) {}

    /// Each returns the index of a mesh. A model's vertices are stored once, however often it is added.
    std::size_t add_model(const ExportModel& model, Color tint);
    std::size_t add_bare(const Mesh& mesh, const std::string& name);
    /// With its morphs. Given a `spare_bone`, also with its skin: a vertex that no bone moves is bound to that one.
    std::size_t add_moving(const AssetMesh& mesh, std::span<const Material> materials,
                           std::optional<std::uint32_t> spare_bone);
    /// For skins and clips. Returns the index of an accessor, whose items are each `width` numbers.
    std::size_t add_floats(const std::vector<float>& values, std::size_t width, Json::Members more = {});

    /// The whole file, with these nodes and further members.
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

    struct Movement {
        std::span<const MorphTarget> morphs;
        /// For each vertex, at least one; or none at all.
        std::vector<std::vector<Influence>> influences;
    };

    std::size_t add_mesh(const std::string& name, std::span<const Section> sections, Color tint);
    std::vector<Section> add_sections(const Model& model, std::span<const Material> materials,
                                      const Movement* movement);
    Json::Members add_corners(const Model& model, std::span<const glm::vec3> normals,
                              std::span<const std::uint32_t> corners, const Movement* movement);
    /// `sources` has the model's vertex for each that was written.
    void add_weights(const Movement& movement, std::span<const std::uint32_t> sources, Json::Members& attributes);
    Json add_morphs(const Movement& movement, std::span<const std::uint32_t> sources);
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
    /// By their text, so that equal ones are written once.
    std::map<std::string, std::size_t> mesh_indices_, material_indices_;
};

}  // namespace hitlab::writers
