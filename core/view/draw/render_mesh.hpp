#pragma once

#include <functional>

#include "core/collider/shape.hpp"
#include "core/mesh/model.hpp"

namespace hitlab {

struct MeshVertex {
    glm::vec3 position{0};
    glm::i8vec4 normal{0};  ///< Scaled by 127.
    Color color = white;
    glm::vec2 uv{0};
};

/// The four bones with the largest weights at a vertex.
struct SkinVertex {
    glm::vec4 bones{0};
    glm::u16vec4 weights{0};  ///< Scaled by 65,535.
};

/// Triangles or lines in the GPU's layout. A mesh is immutable, so the renderer uploads it once.
struct RenderMesh {
    /// A range of indices that share a texture.
    struct Section {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        ImagePtr texture;
        /// Texels with less alpha than this are not drawn.
        float alpha_cutoff = 0;
    };

    std::string name;
    /// Positions are relative to the centre of these bounds, so that large coordinates keep their precision as floats.
    Sphere bounds;
    bool is_lines = false;
    /// Whether the mesh is closed and faces outward, so that back-face culling is safe from outside.
    bool is_closed = false;
    std::vector<MeshVertex> vertices;
    std::vector<std::uint32_t> indices;
    std::vector<Section> sections;
    /// The index of the model's vertex that each vertex was made from. It is empty for a mesh without a model.
    std::vector<std::uint32_t> sources;
    /// This is empty unless the GPU skins the mesh. Then its positions are unskinned, and each instance has
    /// `bone_count` bones.
    std::vector<SkinVertex> skin;
    std::uint32_t bone_count = 0;

    [[nodiscard]] bool has_cut_outs() const {
        return std::ranges::any_of(sections, [](const Section& section) { return section.alpha_cutoff > 0; });
    }
};

using RenderMeshPtr = std::shared_ptr<const RenderMesh>;

/// Returns the nearest texel of a repeating texture.
Color texel_at(const Image& image, const Vec2& uv);

/// Converts a model for drawing. Where it has no normals, it is shaded smooth except across sharp edges.
RenderMeshPtr make_render_mesh(const Model& model, std::string name);
RenderMeshPtr make_render_mesh(Mesh mesh, std::string name);

/// Returns the edges that show the shapes' form: circles on round shapes, and no diagonals on the flat faces of a box
/// or a hull. There must be one colour for each shape.
RenderMeshPtr make_wireframe(std::span<const Shape> shapes, std::span<const Color> colors, std::string name);
/// Returns a wireframe with its lines broken into dashes, whose length is in proportion to its size.
RenderMeshPtr dashed_lines(const RenderMesh& wireframe);
/// Returns the shapes' surfaces. There must be one colour for each shape.
RenderMeshPtr make_shells(std::span<const Shape> shapes, std::span<const Color> colors, std::string name);

/// An impostor for a model that is only a few pixels wide: an ellipsoid of one colour.
struct Speck {
    /// The centre is relative to that of the mesh's bounds.
    glm::vec3 center{0};
    glm::mat3 axes{0};
    Color color = white;

    /// Returns the ellipsoid whose surface has the same covariance as the mesh's.
    static Speck of(const RenderMesh& mesh);
};

/// A model at several levels of detail (LODs).
class DetailLevels {
public:
    DetailLevels(const Model& model, const std::string& name);

    /// Returns a copy with `make` applied to the mesh of each level.
    [[nodiscard]] DetailLevels remade(const std::function<RenderMesh(const RenderMesh&)>& make) const;

    [[nodiscard]] std::size_t count() const { return levels_.size(); }
    [[nodiscard]] const Speck& speck() const { return speck_; }
    /// Level 0 is the model itself.
    [[nodiscard]] const RenderMeshPtr& mesh(std::size_t level) const { return levels_[level].mesh; }
    /// Returns the coarsest level whose error is at most `tolerance`, as a fraction of the model's radius.
    [[nodiscard]] std::size_t level_for(double tolerance) const {
        // Errors rise with the level. Counting avoids a branch that depends on the object.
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
