#pragma once

#include <map>

#include "core/asset/tree.hpp"
#include "core/base/progress.hpp"
#include "core/io/files.hpp"

// A Godot scene as Godot has it when the game starts, before any script runs.

namespace hitlab::godot {

/// A shape or a mesh, once or many times, in the space of its node.
struct Use {
    int index = 0;
    std::vector<Affine> places;
    /// For a shape: the path from the body to the node that has it, or the name of a GridMap's item.
    std::string source;
    /// Whether that node is a CollisionPolygon3D, which has several shapes.
    bool is_polygon = false;
};

struct Node {
    /// The last two have no shape nodes, but get their collision from a MeshLibrary or from their own surface.
    enum class Kind : std::uint8_t { plain, fixed, rigid, character, area, grid, csg };

    /// From the scene's root, whose own path is ".".
    std::string path;
    std::string name;
    int parent = -1;
    bool is_3d = false;
    Affine world;
    Kind kind = Kind::plain;
    /// The scene that it is an instance of, or empty.
    std::string instance;
    /// The names of all its children, also of those that are not listed.
    std::vector<std::string> children;
    std::vector<Use> shapes, meshes;
    std::uint32_t layers = 1;
    BodyDef body;

    // These are for a CharacterBody3D.
    std::uint32_t mask = 1;
    double slope = 45;
    std::vector<std::string> groups;
    bool is_camera = false;

    /// For a skinned mesh: the path of its skeleton, and the inverse bind matrices by the bones' names.
    std::string skeleton;
    std::map<std::string, Affine> binds;
};

struct Description {
    std::vector<Node> nodes;  ///< Each comes after its parent.
    /// A shape that nothing can hit is empty.
    std::vector<std::optional<Shape>> shapes;
    /// Their runs index `materials`.
    std::vector<Model> meshes;
    std::vector<Material> materials;
    std::vector<std::string> layer_names;
    GameSetup::Physics physics;
    /// Whether the project uses Jolt, which treats scales differently from Godot Physics.
    bool has_jolt = false;
    /// For a retargeted model: the profile's name for each bone of the file.
    std::map<std::string, std::string> bone_names;
    std::vector<std::string> warnings;
    std::vector<Path> files;

    /// Returns the name of a node's object: its path, or the name of the root.
    [[nodiscard]] const std::string& object_name(int node) const {
        return node == 0 ? nodes[0].name : nodes[node].path;
    }
};

/// `path` is a scene, or a model that its project imports.
Result<Description> describe(const Path& path, Progress* progress = nullptr);

/// Returns the upper side of a HeightMapShape3D. It is centred on the origin, with a point at each metre, and has a
/// hole at each height that is not a number.
Mesh height_map_mesh(std::vector<float> heights, std::uint32_t width, bool has_jolt);

/// A body's collider as the project's physics engine has it.
struct BodyShapes {
    /// From the parts' space into the world. It is the body's transform, unless its scale would bend a round part.
    Affine frame;
    std::vector<Part> parts;
    /// For each part, its entry in Node::shapes.
    std::vector<const Use*> sources;
};

/// Places the shapes of bodies. Bodies that are alike share their hulls and meshes.
class ShapePlacer {
public:
    explicit ShapePlacer(const Description& scene) : scene_(scene) {}
    BodyShapes of(const Node& body);

private:
    Shape placed(int shape, const Affine& affine);

    const Description& scene_;
    std::map<std::pair<int, std::array<double, 12>>, Shape> known_;
};

/// Returns a transform without the shear and the uneven scale that come of rounding in a scene's file.
Affine without_noise(const Affine& affine);
/// Whether it scales all directions alike.
bool is_similarity(const Mat3& linear);
/// Whether a shape keeps its kind under any scale along the axes.
bool stretches_with_body(const Shape& shape);

}  // namespace hitlab::godot
