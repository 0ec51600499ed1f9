#pragma once

#include "core/asset/body.hpp"
#include "core/base/result.hpp"
#include "core/collider/shape.hpp"
#include "core/mesh/model.hpp"

// What a model file holds: a tree of nodes over shared meshes, with skins, clips and joints. It is plain data, in the
// file's own numbers. Indices are -1 for none.

namespace hitlab {

/// A blend shape of a mesh.
struct MorphTarget {
    std::string name;
    std::vector<glm::vec3> offsets;  ///< One for each vertex.
};

/// How much one bone moves one vertex. A vertex's weights need not add up to 1.
struct Influence {
    std::uint32_t vertex = 0;
    std::uint32_t bone = 0;  ///< An index into the bones of the node's skin.
    float weight = 0;
};

struct AssetMesh {
    std::string name;
    /// The model has no groups or materials of its own: its runs index the tree's materials.
    Model model;
    std::vector<MorphTarget> morphs;
    std::vector<Influence> influences;
};

struct Skin {
    struct Bone {
        int node = -1;
        /// The inverse bind matrix, from the mesh's coordinates into the bone's.
        Affine from_mesh;
    };
    std::vector<Bone> bones;
};

/// A node's transform relative to its parent.
struct NodePlace {
    Transform transform;
    /// The part of a matrix that `transform` cannot express. It is applied first.
    Mat3 shear{1};

    static NodePlace of(const Affine& affine);
    [[nodiscard]] Affine affine() const;
};

/// The shape that a mesh is turned into, and the node name that asks for it.
enum class MeshColliderType : std::uint8_t {
    none,     ///< As a node's collider, it keeps the node's drawn mesh from being solid.
    mesh,     ///< Godot's -col and -colonly.
    hull,     ///< Godot's -convcol and -convcolonly.
    hulls,    ///< Unreal's UCX_: a hull for each connected piece.
    box,      ///< Unreal's UBX_.
    sphere,   ///< Unreal's USP_.
    capsule,  ///< Unreal's UCP_.
};

/// A collider that is made of a node's mesh, at that node's place. See core/scene/own_colliders.hpp.
struct MeshCollider {
    int node = -1;
    MeshColliderType type = MeshColliderType::mesh;
};

/// A Part is in the coordinates of the node that has it.
using NodeCollider = std::variant<Part, MeshCollider>;

enum class NodeRole : std::uint8_t {
    visible,
    collision,  ///< Its mesh is not drawn. It becomes an object only if it has colliders, a body or children.
    lod,        ///< It is left out: a detail level above 0, or a node that its name excludes.
    hidden,     ///< Its mesh is neither drawn nor solid, but the node keeps its own colliders.
};

struct AssetNode {
    std::string name;  ///< As in the file: it may be empty, and need not be unique.
    int parent = -1;
    NodePlace place;
    int mesh = -1;
    /// A skinned mesh is placed by its bones alone.
    int skin = -1;
    /// The weights of the mesh's morph targets when no clip plays. Missing ones are 0.
    std::vector<double> morph_weights;
    /// Its index in a glTF file, for exports that add to that file.
    int in_file = -1;

    NodeRole role = NodeRole::visible;
    int layer = 0;
    /// In Godot a body can be on further layers. Bit n stands for layer n.
    std::uint32_t more_layers = 0;
    /// They make up the collider of its object.
    std::vector<NodeCollider> colliders;
    BodyDef body;

    [[nodiscard]] bool is_drawn() const { return mesh >= 0 && role == NodeRole::visible; }
};

/// One property of one node, over time.
struct Channel {
    enum class Property : std::uint8_t { position, rotation, scale, morph_weights };
    enum class Interpolation : std::uint8_t { step, linear, cubic };

    int node = -1;
    Property property = Property::position;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;  ///< In seconds, non-decreasing.
    /// Each key has the same number of values. A rotation is x, y, z, w. A cubic key has an in-tangent, a value and an
    /// out-tangent.
    std::vector<float> values;
};

struct Clip {
    std::string name;
    double seconds = 0;
    std::vector<Channel> channels;
};

/// A revolute or prismatic joint: a node turns about a local axis, or slides along it.
struct Joint {
    std::string name;
    int node = -1;
    bool slides = false;
    Vec3 axis{1, 0, 0};
    /// In radians, or in the tree's lengths.
    double lower = -infinity, upper = infinity;
    /// A point on the axis, in the node's coordinates.
    Vec3 anchor{0};
    /// The value at which the node is at its own place.
    double reference = 0;

    /// Returns what a value adds to the node's place. It is clamped to the range.
    [[nodiscard]] Affine motion(double value) const;
};

/// What a game engine's scene says beside its nodes.
struct GameSetup {
    struct Player {
        Vec3 feet{0};
        double radius = 0, height = 0;
        double slope = 0;          ///< The steepest floor, in degrees.
        std::uint32_t layers = 0;  ///< Those that it collides with.
    };

    /// The project's settings for a rigid body.
    struct Physics {
        Vec3 gravity{0, -9.8, 0};
        double step = 1.0 / 60;
        double linear_damping = 0.1, angular_damping = 0.1;
        bool has_jolt = true;
    };

    std::vector<std::string> layer_names;
    std::optional<Player> player;
    Physics physics;
};

struct AssetTree {
    std::vector<AssetNode> nodes;  ///< Each comes after its parent.
    std::vector<AssetMesh> meshes;
    std::vector<Material> materials;
    std::vector<Skin> skins;
    std::vector<Clip> clips;
    std::vector<Joint> joints;

    // Both conversions apply above the root nodes.
    Conversion declared;  ///< By the file's own unit and axes.
    Conversion asked;     ///< By the user's options, after that.
    std::vector<std::string> warnings;
    std::vector<std::filesystem::path> side_files;  ///< See Model::side_files.

    /// Whether a drawn node without colliders collides by its mesh. If not, it has no collider.
    bool collides_by_meshes = true;
    /// It is set for a Godot scene.
    std::optional<GameSetup> game;

    /// Makes a node and a mesh of each group of a model without a hierarchy, such as an OBJ.
    static AssetTree of(Model model);

    /// An invalid clip is left out with a warning, since the model is usable without it.
    void add_clip(const std::string& name, Result<Clip> clip);

    [[nodiscard]] Affine conversion() const { return asked.affine() * declared.affine(); }
    /// Returns the nodes that any skin uses, sorted and without duplicates.
    [[nodiscard]] std::vector<int> bones() const;
    /// Returns "node 3" or "node \"door\"", for a message.
    [[nodiscard]] std::string describe(int node) const;
};

/// Checks that every index is in range, every number is finite, and the tree is within our limits. All users of a tree
/// rely on this. The readers' trees have passed it.
Result<> check(const AssetTree& tree);

}  // namespace hitlab
