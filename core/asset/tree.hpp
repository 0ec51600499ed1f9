#pragma once

#include "core/base/result.hpp"
#include "core/mesh/model.hpp"

// What a model file holds: a tree of nodes over shared meshes, with skins, clips and joints. It is plain data, in the
// file's own numbers. Indices are -1 for none.

namespace hitlab {

/// Another shape of a mesh, which is blended in by a weight.
struct MorphTarget {
    std::string name;
    std::vector<glm::vec3> offsets;  ///< One for each vertex.
};

/// How much one bone moves one vertex. A vertex's weights need not add up to 1.
struct Influence {
    std::uint32_t vertex = 0;
    std::uint32_t bone = 0;  ///< Among the bones of the skin that a node gives the mesh.
    float weight = 0;
};

struct AssetMesh {
    std::string name;
    /// It has no groups and no materials of its own: its runs count the tree's materials.
    Model model;
    std::vector<MorphTarget> morphs;
    std::vector<Influence> influences;
};

struct Skin {
    struct Bone {
        int node = -1;
        /// From the mesh's coordinates into the bone's, as they stood when the two were bound.
        Affine from_mesh;
    };
    std::vector<Bone> bones;
};

/// Where a node stands in its parent.
struct NodePlace {
    Transform transform;
    /// What `transform` leaves over of a matrix. It comes first.
    Mat3 shear{1};

    static NodePlace of(const Affine& affine);
    [[nodiscard]] Affine affine() const;
};

struct AssetNode {
    std::string name;  ///< As in the file: it may be empty, and need not be unique.
    int parent = -1;
    NodePlace place;
    int mesh = -1;
    /// With a skin, its bones alone place the mesh.
    int skin = -1;
    /// Of the mesh's morph targets when no clip plays. Those that it stops short of have 0.
    std::vector<double> morph_weights;
    /// Its index in a glTF file, for exports that add to that file.
    int in_file = -1;
};

/// One property of one node, over time.
struct Channel {
    enum class Property : std::uint8_t { position, rotation, scale, morph_weights };
    enum class Interpolation : std::uint8_t { step, linear, cubic };

    int node = -1;
    Property property = Property::position;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;  ///< In seconds, never falling.
    /// The same number for each time. A rotation is x, y, z, w. A cubic key is three values: the slope into it, its
    /// own, and the slope out of it.
    std::vector<float> values;
};

struct Clip {
    std::string name;
    double seconds = 0;
    std::vector<Channel> channels;
};

/// A mechanism's freedom: a node turns about an axis of its own, or slides along it.
struct Joint {
    std::string name;
    int node = -1;
    bool slides = false;
    Vec3 axis{1, 0, 0};
    /// In radians, or in the tree's lengths.
    double lower = -infinity, upper = infinity;
};

struct AssetTree {
    std::vector<AssetNode> nodes;  ///< Each comes after its parent.
    std::vector<AssetMesh> meshes;
    std::vector<Material> materials;
    std::vector<Skin> skins;
    std::vector<Clip> clips;
    std::vector<Joint> joints;

    // They apply above the top nodes.
    Conversion declared;  ///< By the file's own unit and axes.
    Conversion asked;     ///< By the user's options, after that.
    std::vector<std::string> warnings;
    std::vector<std::filesystem::path> side_files;  ///< As a Model has them.

    /// A node and a mesh for each group of a model that has no hierarchy, such as an OBJ.
    static AssetTree of(Model model);

    /// A clip that is not sound gets a warning and is left out, since the model does not need it.
    void add_clip(const std::string& name, Result<Clip> clip);

    [[nodiscard]] Affine conversion() const { return asked.affine() * declared.affine(); }
    /// The nodes that any skin uses, each once, in order.
    [[nodiscard]] std::vector<int> bones() const;
    /// "node 3" or "node \"door\"", for a message.
    [[nodiscard]] std::string describe(int node) const;
};

/// Whether every index is in range, every number finite, and the tree within our limits. All that uses a tree relies on
/// this, and the readers' trees have passed it.
Result<> check(const AssetTree& tree);

}  // namespace hitlab
