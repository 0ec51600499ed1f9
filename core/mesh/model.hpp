#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "core/base/image.hpp"
#include "core/mesh/mesh.hpp"

namespace hitlab {

/// An indexed value for each triangle corner. `indices` is either empty or has an entry for every triangle.
template <class T>
struct CornerAttribute {
    static constexpr std::uint32_t missing = ~0U;

    std::vector<T> values;
    std::vector<Triangle> indices;

    /// Returns `missing` where the file gave no value.
    [[nodiscard]] std::uint32_t index(std::size_t triangle, int corner) const {
        return indices.empty() ? missing : indices[triangle][corner];
    }
};

/// When a reader decodes a model's textures.
enum class Textures : std::uint8_t {
    loaded,     ///< At once, into Material::texture.
    on_demand,  ///< When Material::load_texture() first asks, as drawing does. Queries never do.
};

struct Material {
    std::string name;
    Color color = white;
    ImagePtr texture;
    /// Replaces `texture` in a model that was read without its textures. It decodes the image on its first call, from
    /// any thread, and returns null if that fails.
    std::function<ImagePtr()> texture_on_demand;
    /// Texels with less alpha than this, from 0 to 1, are no surface. It is 0 for an opaque material.
    double alpha_cutoff = 0;

    /// The cutoff for a material that blends. Glass is a surface, and only what cannot be seen is none.
    static constexpr double invisible = 0.05;

    [[nodiscard]] bool has_texture() const { return texture || texture_on_demand; }
    [[nodiscard]] ImagePtr load_texture() const { return texture_on_demand ? texture_on_demand() : texture; }
};

/// Consecutive triangles of one group and one material.
struct TriangleRun {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    int group = -1;     ///< -1 for none.
    int material = -1;  ///< -1 for none.
};

struct NamedMesh {
    std::string name;
    Mesh mesh;
};

/// The scale and axes that convert a model file's coordinates to hitlab's.
struct Conversion {
    double scale = 1;
    Mat3 axes{1};

    [[nodiscard]] Affine affine() const { return {axes * scale}; }
    /// Returns the file's axis that became +Y, such as "z" or "-y".
    [[nodiscard]] std::string up_axis() const;
};

/// A mesh with the attributes, materials and groups that its file gives it.
struct Model {
    Mesh mesh;
    CornerAttribute<glm::vec3> normals;
    CornerAttribute<glm::vec2> uvs;
    std::vector<Color> colors;  ///< One for each vertex, or none.
    std::vector<std::string> groups;
    std::vector<Material> materials;
    std::vector<TriangleRun> runs;  ///< They cover all triangles, in order.

    struct Node {
        std::string name;
        int parent = -1;
    };
    /// For a model that was baked from a tree: its nodes, and the node of each group.
    std::vector<Node> nodes;
    std::vector<int> group_nodes;

    /// The meshes that the file names as colliders, such as UCX_door_00. They are not part of `mesh`.
    std::vector<NamedMesh> collision_meshes;
    Conversion declared;  ///< From the file's own unit and axes.
    Conversion asked;     ///< From the user's options, applied after `declared`.
    std::vector<std::string> warnings;
    /// The full paths of the existing files that the model refers to: buffers, material libraries and textures.
    std::vector<std::filesystem::path> side_files;

    static Model of(Mesh mesh);

    /// Puts the triangles that were added since the last call into a run.
    void end_run(int group, int material);
    /// Returns the triangles of one group.
    [[nodiscard]] Mesh group_mesh(int group) const;
    /// Removes the groups for which `dropped` is set, with their triangles.
    void drop_groups(const std::vector<bool>& dropped);
    /// Transforms the model by a rotation and a uniform scale.
    void convert(const Conversion& conversion) { transform(conversion.affine()); }
    /// Transforms the model. A mirroring transform reverses the winding, so fronts stay outside.
    void transform(const Affine& affine);
    /// Reverses the order of each triangle's corners.
    void turn_inside_out();
    /// Adds another model's triangles as one group. The material indices of its runs must refer to this model's list.
    void append(const Model& other, int group);
    /// Returns a model of some runs and the vertices that they use. Its lists of groups and materials are empty, but
    /// the runs keep their indices.
    [[nodiscard]] Model piece(std::span<const TriangleRun> some) const;
};

/// Returns the transformed unit normal, or zero if it degenerates. `normal_matrix` is the inverse transpose of the
/// points' matrix.
glm::vec3 transformed_normal(const Mat3& normal_matrix, const glm::vec3& normal);

/// Returns a unit normal for corner i of triangle t, at index 3 t + i. It uses the model's own normals where there are
/// any, and elsewhere smooths the surface except across sharp edges.
std::vector<glm::vec3> corner_normals(const Model& model);

}  // namespace hitlab
