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
    lit,      ///< Meshes, with light and shadow.
    clay,     ///< The same, but all in the instance's colour.
    shell,    ///< Meshes, see-through, and denser toward their silhouette.
    wire,     ///< Meshes, in their plain colour.
    outline,  ///< A line round the silhouette of meshes.
    flat,     ///< FlatVertex triangles.
};

enum class DepthTest : std::uint8_t { nearer, farther, always };
enum class Cull : std::uint8_t { none, clockwise, counter_clockwise };

struct DrawState {
    Shader shader = Shader::lit;
    DepthTest depth_test = DepthTest::nearer;
    bool depth_write = true;
    bool transparent = false;
    Cull cull = Cull::none;
    ImagePtr texture;  ///< For Shader::flat. A mesh brings its own.
    /// A transparent item adds its light, instead of covering what is behind it.
    bool additive = false;

    static DrawState blended(Shader shader, DepthTest depth_test = DepthTest::nearer) {
        return {shader, depth_test, false, true};
    }
    bool operator==(const DrawState&) const = default;
};

struct MeshInstance {
    /// The rows of the matrix from a RenderMesh's positions to offsets from the eye.
    std::array<glm::vec4, 3> rows;
    Color color;

    /// `center` is where the centre of the mesh's bounds goes, as an offset from the eye.
    static MeshInstance at(const glm::mat3& m, const glm::vec3& center, Color color) {
        return {{{{m[0].x, m[1].x, m[2].x, center.x},
                  {m[0].y, m[1].y, m[2].y, center.y},
                  {m[0].z, m[1].z, m[2].z, center.z}}},
                color};
    }
    bool operator==(const MeshInstance&) const = default;
};

/// The rows of the matrix from a skinned mesh's positions to those that its instance takes on from there.
using BoneRows = std::array<glm::vec4, 3>;

struct FlatVertex {
    glm::vec4 clip{0};
    Color color = white;
    glm::vec2 uv{0};
    /// For smooth edges: what lies further than z pixels from where x and y are 0 is cut off.
    glm::vec3 edge{0, 0, 1};

    bool operator==(const FlatVertex&) const = default;
};

/// One thing to draw: instances of a mesh, or flat triangles.
struct DrawItem {
    std::string name;
    int sorting_order = 0;
    int queue = queue::geometry;
    float distance = 0;  ///< From the eye. It orders the items of one queue.
    DrawState state;
    RenderMeshPtr mesh;
    /// Of the list's instances if it has a mesh, else of its vertices.
    std::uint32_t first = 0, count = 0;
    /// In place of the view's, for a mesh that stands on the screen and not in the world.
    std::optional<glm::mat4> projection;
    /// If given, it never joins the call before it, and this is why. It must outlive the item.
    std::string_view kept_apart;
    /// For a skinned mesh, where the bones of its first instance start among the list's. The others' follow.
    std::uint32_t first_bone = 0;

    bool operator==(const DrawItem&) const = default;
};

/// All that one picture shows, as plain data and in any order.
struct DrawList {
    View view;
    std::vector<DrawItem> items;
    std::vector<MeshInstance> instances;
    std::vector<FlatVertex> vertices;
    /// Shadows are cast inside this ball; none if it has no radius.
    Sphere shadow_region;
    std::vector<BoneRows> bones;

    void add(DrawItem item, std::span<const MeshInstance> its_instances);
    void add(DrawItem item, std::span<const FlatVertex> its_vertices);
    /// One instance of the item's mesh, whose model's coordinates `transform` takes to the world.
    void add(DrawItem item, const Affine& transform, Color color);
    /// The same for a mesh that may be skinned, whose bones then stand at `places` in the model.
    void add(DrawItem item, const Affine& transform, Color color, std::span<const Affine> places);
    /// The bones of one instance, which has `center` of the model at its own centre.
    void add_bones(std::span<const Affine> places, const Vec3& center);

    bool operator==(const DrawList&) const = default;
};

}  // namespace hitlab
