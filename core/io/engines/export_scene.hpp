#pragma once

#include <functional>

#include "core/collider/mass.hpp"
#include "core/io/engines/common.hpp"
#include "core/mesh/model.hpp"

// What the writers are given. It is in the output's frame, and holds only what their engine can take, so they convert
// nothing, and touch no file.

namespace hitlab {

class Rig;

/// The character whose bones the parts of a single collider go onto.
struct ExportCharacter {
    /// It has every bone that a part names.
    const Rig* rig = nullptr;
    /// From the rig's coordinates into the output's.
    Affine frame;
    /// For Godot and glTF: the character as one glTF file, which names no other.
    std::string gltf;
    /// For each of the rig's nodes, its index in that file.
    std::vector<int> gltf_nodes;
    /// The name of a node that this file has above all of those, if it has one.
    std::string gltf_top;
    /// For Godot: how the output can refer to the model's own file, if that will do in place of `gltf`.
    std::string reference;

    /// Where a part stands in its bone; or, if it has none, in that file.
    [[nodiscard]] Transform place(const Part& part) const;
};

struct ExportCollider {
    std::string name;
    std::vector<Part> parts;
};

struct ExportModel {
    std::string name;
    std::shared_ptr<const Model> model;
    /// How the output can refer to the model's own file, if the engine reads that just as it is here. Else empty.
    std::string reference;
};

/// Engines take scaled bodies badly, each in its own way. So a node only turns and moves its children, and its model
/// and its collider each have a scale of their own.
struct ExportNode {
    std::string name;
    std::optional<std::size_t> parent;
    Transform pose;  ///< Relative to the parent, without a scale.
    std::optional<std::size_t> model, collider;
    Vec3 model_scale{1};
    /// Above 0, and uneven only if no part of the collider is round or turned.
    Vec3 collider_scale{1};
    Color tint = white;
    BodyDef body;
    std::optional<int> layer;
    /// In the node's space. Set where the engine wants it.
    std::optional<MassProperties> mass;

    [[nodiscard]] BodyType type() const { return body.type.value_or(BodyType::fixed); }
    /// Of one of its collider's parts, in the node's space.
    [[nodiscard]] Transform place(const Shape& part) const {
        const Transform own = exporters::pose_of(part);
        return {own.position * collider_scale, own.rotation, collider_scale};
    }
};

/// Nodes over shared models and colliders. A single collider is a scene of one node.
struct ExportScene {
    std::string name;
    Path path;
    /// Whether it came from a scene. If not, it has one node, with a collider, at the origin and without a scale.
    bool is_level = false;
    std::vector<ExportNode> nodes;  ///< Parents first.
    std::vector<ExportModel> models;
    std::vector<ExportCollider> colliders;
    /// Null unless the parts are to go onto its bones.
    const ExportCharacter* character = nullptr;

    /// Whether the parts lie on the model as its file has it.
    bool is_in_file_frame = false;
    /// For MJCF: whether the model is written, and not only weighed.
    bool with_visual = false;
    /// For URDF: what stands before the name of a file beside the output, such as "package://arm/urdf/".
    std::string folder_uri;
    /// Whether a file beside the output is somebody else's, so that another name must be found.
    std::function<bool(const Path&)> is_taken;

    /// For each node.
    [[nodiscard]] std::vector<std::vector<std::size_t>> children() const {
        std::vector<std::vector<std::size_t>> lists(nodes.size());
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            if (const std::optional<std::size_t> parent = nodes[i].parent) lists[*parent].push_back(i);
        }
        return lists;
    }
};

// Each is defined in the file of its name. The last three take no level.
namespace writers {

Exported unity(const ExportScene& scene);
Exported godot(const ExportScene& scene);
Exported unreal(const ExportScene& scene);
Exported gltf(const ExportScene& scene);
Exported mjcf(const ExportScene& scene);
Exported urdf(const ExportScene& scene);
Exported obj(const ExportScene& scene);

// What godot() and gltf() hand a character to.
Exported godot_character(const ExportScene& scene);
/// `parts` is the glTF of the collider alone.
std::string gltf_character(const ExportScene& scene, std::string_view parts);

}  // namespace writers
}  // namespace hitlab
