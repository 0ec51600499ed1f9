#pragma once

#include <functional>

#include "core/collider/mass.hpp"
#include "core/io/engines/common.hpp"
#include "core/io/engines/export.hpp"
#include "core/mesh/model.hpp"

// The input of every writer. It is already in the output's unit and axes, and holds only what the engine supports.

namespace hitlab {

struct Ragdoll;

/// The character whose bones the parts of a single collider are attached to.
struct ExportCharacter {
    /// It has every bone that a part names.
    const Rig* rig = nullptr;
    /// Transforms the rig's coordinates into the output's.
    Affine frame;
    /// It is in the rig's coordinates, and null unless a ragdoll is written.
    std::shared_ptr<const Ragdoll> ragdoll;

    /// Returns a part's pose relative to its bone, or to the character's file if it has no bone.
    [[nodiscard]] Transform place(const Part& part) const;
    /// Returns it relative to the space that `from_rest` leads to.
    [[nodiscard]] static Transform place(const Part& part, const Affine& from_rest);
};

struct ExportCollider {
    std::string name;
    std::vector<Part> parts;
};

struct ExportModel {
    std::string name;
    std::shared_ptr<const Model> model;
};

/// Engines handle scaled bodies badly, each in its own way. So a node only rotates and translates its children, and
/// its model and its collider each have a scale of their own.
struct ExportNode {
    std::string name;
    std::optional<std::size_t> parent;
    Transform pose;  ///< Relative to the parent, without a scale.
    std::optional<std::size_t> model, collider;
    Vec3 model_scale{1};
    /// It is positive, and non-uniform only if no part of the collider is round or rotated.
    Vec3 collider_scale{1};
    Color tint = white;
    BodyDef body;
    std::optional<int> layer;
    /// In the node's space. It is set only where the engine needs it.
    std::optional<MassProperties> mass;

    [[nodiscard]] BodyType type() const { return body.type.value_or(BodyType::fixed); }
    /// Returns the transform of one of the collider's parts, in the node's space.
    [[nodiscard]] Transform place(const Shape& part) const {
        const Transform own = writers::pose_of(part);
        return {own.position * collider_scale, own.rotation, collider_scale};
    }
};

/// A tree of nodes that share models and colliders. A single collider is a scene of one node.
struct ExportScene {
    std::string name;
    Path path;
    UpAxis up = UpAxis::y;
    /// Whether it came from a Scene. If not, it has one node, with a collider, at the origin and without a scale.
    bool is_level = false;
    std::vector<ExportNode> nodes;  ///< Parents come before their children.
    std::vector<ExportModel> models;
    std::vector<ExportCollider> colliders;
    /// It is set if the parts are to be attached to bones.
    std::optional<ExportCharacter> character;

    /// The file of a single collider's model or character, if it is known.
    Path model_file;
    /// Whether the parts are in the unit and axes of that file.
    bool is_in_file_frame = false;
    /// Whether an engine that imports that file gets just the scene's one model, as it is here.
    bool is_as_in_file = false;
    /// See ExportOptions::with_visual.
    bool with_visual = false;
    /// See ExportOptions::is_library_item.
    bool is_library_item = false;
    /// Says whether a side file's path holds a file that must not be replaced.
    std::function<bool(const Path&)> is_taken;

    /// Returns the indices of each node's children.
    [[nodiscard]] std::vector<std::vector<std::size_t>> children() const;
};

}  // namespace hitlab
