#pragma once

#include "core/scene/camera.hpp"
#include "core/view/draw/render_mesh.hpp"

namespace hitlab {

/// Render queues, as Unity numbers them. Any number in between works too.
namespace queue {
inline constexpr int background = 1000;
inline constexpr int geometry = 2000;
inline constexpr int alpha_test = 2450;
inline constexpr int transparent = 3000;
inline constexpr int overlay = 4000;
}  // namespace queue

enum class Shader : std::uint8_t {
    lit,      ///< Draws meshes with light and shadow.
    clay,     ///< Draws lit meshes entirely in the instance's colour.
    shell,    ///< Draws translucent meshes that are denser toward their silhouette.
    wire,     ///< Draws meshes unlit.
    outline,  ///< Draws a line around the silhouette of meshes.
    flat,     ///< Draws FlatVertex triangles.
};

enum class DepthTest : std::uint8_t { nearer, farther, always };
enum class Cull : std::uint8_t { none, clockwise, counter_clockwise };

struct DrawState {
    Shader shader = Shader::lit;
    DepthTest depth_test = DepthTest::nearer;
    bool depth_write = true;
    bool transparent = false;
    Cull cull = Cull::none;
    ImagePtr texture;  ///< Used by Shader::flat. A mesh has its own textures.
    /// Whether a transparent item uses additive blending in place of alpha blending.
    bool additive = false;
    /// Whether a mesh stays whole where the view's section plane cuts it, as a tool's marker does.
    bool stays_whole = false;
    /// Whether lines are hidden where they lie on a surface, instead of being drawn over it.
    bool is_sunk = false;

    static DrawState blended(Shader shader, DepthTest depth_test = DepthTest::nearer) {
        return {shader, depth_test, false, true};
    }
    bool operator==(const DrawState&) const = default;
};

struct MeshInstance {
    /// The rows of the matrix from a RenderMesh's positions to eye-relative positions.
    std::array<glm::vec4, 3> rows;
    Color color;

    /// `center` is the eye-relative position of the centre of the mesh's bounds.
    static MeshInstance at(const glm::mat3& m, const glm::vec3& center, Color color) {
        return {{{{m[0].x, m[1].x, m[2].x, center.x},
                  {m[0].y, m[1].y, m[2].y, center.y},
                  {m[0].z, m[1].z, m[2].z, center.z}}},
                color};
    }
    bool operator==(const MeshInstance&) const = default;
};

/// The rows of a skinning matrix, which is applied before the instance's matrix.
using BoneRows = std::array<glm::vec4, 3>;

struct FlatVertex {
    glm::vec4 clip{0};
    Color color = white;
    glm::vec2 uv{0};
    /// Anti-aliases edges: fragments where the interpolated (x, y) is longer than z pixels are cut off.
    glm::vec3 edge{0, 0, 1};

    bool operator==(const FlatVertex&) const = default;
};

/// One thing to draw: instances of a mesh, or flat triangles.
struct DrawItem {
    std::string name;
    int sorting_order = 0;
    int queue = queue::geometry;
    float distance = 0;  ///< The distance from the eye, which orders the items of one queue.
    DrawState state;
    RenderMeshPtr mesh;
    /// A range of DrawList::instances if the item has a mesh, or else of DrawList::vertices.
    std::uint32_t first = 0, count = 0;
    /// Overrides the view's projection, for a mesh in screen space.
    std::optional<glm::mat4> projection;
    /// If set, the item is never batched with the previous call, for this reason. The text must outlive the item.
    std::string_view unbatched_reason;
    /// For a skinned mesh, the index of its first instance's bones in DrawList::bones. Those of the others follow.
    std::uint32_t first_bone = 0;

    bool operator==(const DrawItem&) const = default;
};

/// Everything that one frame shows, as plain data and in any order.
struct DrawList {
    View view;
    std::vector<DrawItem> items;
    std::vector<MeshInstance> instances;
    std::vector<FlatVertex> vertices;
    /// Shadows are cast inside this sphere. A radius of 0 turns them off.
    Sphere shadow_region;
    std::vector<BoneRows> bones;
    /// Whether opaque meshes get ambient occlusion and creases.
    bool has_occlusion = false;

    void add(DrawItem item, std::span<const MeshInstance> its_instances);
    void add(DrawItem item, std::span<const FlatVertex> its_vertices);
    /// Adds one instance of the item's mesh. `transform` goes from model space to world space.
    void add(DrawItem item, const Affine& transform, Color color);
    /// Adds one instance of a mesh that may be skinned. `places` are its skinning matrices, in model space.
    void add(DrawItem item, const Affine& transform, Color color, std::span<const Affine> places);
    /// Adds the skinning matrices of one instance, whose origin is the model-space point `center`.
    void add_bones(std::span<const Affine> places, const Vec3& center);

    bool operator==(const DrawList&) const = default;
};

}  // namespace hitlab
