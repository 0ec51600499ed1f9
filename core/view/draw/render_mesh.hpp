#pragma once

#include "core/collider/shape.hpp"
#include "core/mesh/model.hpp"

namespace hitlab {

struct MeshVertex {
    glm::vec3 position{0};
    glm::i8vec4 normal{0};  ///< Times 127.
    Color color = white;
    glm::vec2 uv{0};
};

/// The four bones with the largest shares in a vertex.
struct SkinVertex {
    glm::vec4 bones{0};
    glm::u16vec4 shares{0};  ///< Times 65,535.
};

/// Triangles or lines as the GPU wants them. It never changes, so the renderer uploads it once.
struct RenderMesh {
    /// Indices that share a texture.
    struct Section {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        ImagePtr texture;
    };

    std::string name;
    /// Positions are relative to its centre, so that survey coordinates fit floats.
    Sphere bounds;
    bool is_lines = false;
    /// Whether it faces outward all round, so that its back faces can never be seen from outside.
    bool is_closed = false;
    std::vector<MeshVertex> vertices;
    std::vector<std::uint32_t> indices;
    std::vector<Section> sections;
    /// For each vertex, the model's that it was made from. Empty if it was not made from a model.
    std::vector<std::uint32_t> sources;
    /// Empty unless the GPU skins it. Then its positions are unskinned, and each instance brings `bone_count` bones.
    std::vector<SkinVertex> skin;
    std::uint32_t bone_count = 0;
};

using RenderMeshPtr = std::shared_ptr<const RenderMesh>;

/// Where the model has no normals, it is shaded smooth except across sharp edges.
RenderMeshPtr make_render_mesh(const Model& model, std::string name);
RenderMeshPtr make_render_mesh(Mesh mesh, std::string name);

/// The edges that show a shape's form: circles on round shapes, and no diagonals on a box's or a hull's flat faces.
/// Each shape has its own colour.
RenderMeshPtr make_wireframe(std::span<const Shape> shapes, std::span<const Color> colors, std::string name);
/// The surfaces of the same.
RenderMeshPtr make_shells(std::span<const Shape> shapes, std::span<const Color> colors, std::string name);

/// A model as it looks from so far that it is a few pixels wide: an ellipsoid of one colour.
struct Speck {
    /// From the centre of the mesh's bounds.
    glm::vec3 center{0};
    glm::mat3 axes{0};
    Color color = white;

    /// The one whose surface spreads as the mesh's does.
    static Speck of(const RenderMesh& mesh);
};

/// A model at several levels of detail.
class DetailLevels {
public:
    DetailLevels(const Model& model, const std::string& name);

    /// The same levels, each made into another mesh.
    [[nodiscard]] DetailLevels remade(const std::function<RenderMesh(const RenderMesh&)>& make) const;

    [[nodiscard]] std::size_t count() const { return levels_.size(); }
    [[nodiscard]] const Speck& speck() const { return speck_; }
    /// Level 0 is the model itself.
    [[nodiscard]] const RenderMeshPtr& mesh(std::size_t level) const { return levels_[level].mesh; }
    /// The coarsest level that strays by at most `tolerance`, as a share of the model's radius.
    [[nodiscard]] std::size_t level_for(double tolerance) const {
        // Errors rise with the level. Counting takes no branch that depends on the object.
        std::size_t level = 0;
        for (std::size_t i = 1; i < levels_.size(); ++i)
            level += static_cast<std::size_t>(levels_[i].error <= tolerance);
        return level;
    }

private:
    struct Level {
        RenderMeshPtr mesh;
        double error = 0;
    };
    std::vector<Level> levels_;
    Speck speck_;
};

}  // namespace hitlab
