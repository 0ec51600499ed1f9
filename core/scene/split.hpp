#pragma once

#include <deque>

#include "core/asset/tree.hpp"
#include "core/scene/scene.hpp"

// A model file as scene objects: a root for the file, and an object for each node. Properties that the user has not
// edited follow the file, through core/scene/asset_store.hpp.

namespace hitlab {

struct Robot;

/// Which of the properties that come from the file the user has edited.
struct NodeEdits {
    bool name = false;
    bool place = false;  ///< Its transform, or its parent.
    bool collider = false;
    bool motion = false;   ///< The type of its body.
    bool physics = false;  ///< The mass, density or material of its body.
    bool layer = false;
};

/// A node of a split model, as it is before any edit.
struct FileNode {
    const SplitModel* file = nullptr;
    /// Identifies the node in later versions of the file. It is the name if that is unique. Otherwise it is the
    /// parent's key, a slash and the name, with "#2" and so on among siblings. It is empty for the root.
    std::string key;
    /// Null for the root, and for a node that is gone.
    const FileNode* parent = nullptr;

    std::string name;
    Transform transform;
    AssetPtr model;
    ObjectCollider collider;
    int layer = 0;
    LayerMask more_layers = 0;
    BodyDef body;

    /// Whether only the key is known, because the file no longer has the node or could not be read.
    bool is_gone = false;
    /// The edits that its object had when the node went. Comparing the two no longer reveals them.
    NodeEdits kept_edits;

    [[nodiscard]] bool is_root() const { return key.empty(); }
};

using FileNodePtr = std::shared_ptr<const FileNode>;

/// One version of a model file, with an asset for each mesh. The assets are upright and in metres, whatever the file's
/// unit and axes, so that a collider is fitted to what one sees.
class SplitModel : public std::enable_shared_from_this<SplitModel> {
public:
    /// Takes each node's colliders, body and layer, and leaves out detail levels above 0. A file with several drawn
    /// meshes counts as a level, whose bodies are static by default. The tree must have passed check(). Fails with
    /// ErrorCode::too_deep if a scene cannot hold it.
    static Result<SplitModelPtr> of(AssetSource source, AssetTree tree);
    /// The result has a node for each link, in order after the root.
    static Result<SplitModelPtr> of_robot(AssetSource source, std::shared_ptr<const Robot> robot);

    /// Creates only the root; add() adds the nodes. The object must be owned by a shared_ptr.
    explicit SplitModel(AssetSource source);
    SplitModel(const SplitModel&) = delete;
    SplitModel& operator=(const SplitModel&) = delete;
    FileNode& add(FileNode node);
    /// Adds a placeholder node for an object of which only the key is known.
    FileNodePtr add_gone(std::string key, const Object& object, const NodeEdits& edits);

    [[nodiscard]] const AssetSource& source() const { return source_; }
    /// The root comes first, and each node after its parent.
    [[nodiscard]] const std::deque<FileNode>& nodes() const { return nodes_; }
    /// Returns the node with a key, or null. It also finds a node whose name has since become unique, or ceased to be.
    [[nodiscard]] const FileNode* find(std::string_view key) const;
    /// Returns a pointer to one of the nodes that keeps this model alive.
    [[nodiscard]] FileNodePtr share(const FileNode& node) const { return {shared_from_this(), &node}; }
    [[nodiscard]] const std::vector<AssetPtr>& meshes() const { return meshes_; }

    Conversion declared;  ///< By the file's own unit and axes.
    std::vector<std::string> warnings;
    std::vector<std::filesystem::path> side_files;  ///< See Model::side_files.
    std::shared_ptr<const Robot> robot;             ///< Null unless the file is a robot.
    std::optional<GameSetup> game;                  ///< Set if the file is a Godot scene.

private:
    friend class Splitter;

    AssetSource source_;
    std::deque<FileNode> nodes_;
    std::vector<AssetPtr> meshes_;
    /// Built on first use, since merely opening a model looks nothing up.
    mutable std::unordered_map<std::string_view, const FileNode*> by_key_;
    mutable std::once_flag indexed_;
};

/// Returns a node's unedited object, without a parent.
Object object_of(const FileNode& node);

/// Returns objects for the root and all nodes of a file, with ids from `first_id` on.
ObjectChanges objects_of(const SplitModel& file, ObjectId first_id);

/// Returns the changes that replace an object of the whole model with the nodes of `file`. The nodes take its layer,
/// colour, body and collider kind. The root is the first change, with the scene's next id.
Result<ObjectChanges> split_object(const Scene& scene, ObjectId id, const SplitModel& file);

/// Undoes a split: the root becomes one object with the whole model, and its nodes are removed.
ObjectChanges joined_object(const Scene& scene, ObjectId root, const AssetPtr& whole);

/// Returns the ancestor that is the root of the object's file, or no_object.
ObjectId root_above(const Scene& scene, ObjectId id);

/// Returns the file of an object's model, node or root. Returns null for a group and for a built-in shape.
const AssetSource* file_of(const Object& object);

/// Returns the key of the node that an object shows, or nothing. An object that only borrows a node's mesh, as a
/// spawned one does, has a key too.
std::optional<std::string_view> node_key_of(const Object& object);

/// The object must have a node key.
NodeEdits edits_of(const Scene& scene, ObjectId id);

/// Returns a node's object with its name, place, collider and body type reset. It goes back below its parent in the
/// file, if that still exists.
Object reverted(const Scene& scene, ObjectId id);

/// Returns `notes` with the layer names and the player of a Godot scene. Those that differ from what an `earlier`
/// version of the file gave are the user's, and stay.
SceneNotes with_game_setup(SceneNotes notes, const SplitModel& file, const SplitModel* earlier = nullptr);

/// Whether any object comes from a Godot scene.
bool has_godot_scene(const Scene& scene);
/// Returns the layers that a query takes unless it is told. Godot has no layer Ignore Raycast.
inline LayerMask default_layers_of(const Scene& scene) {
    return has_godot_scene(scene) ? all_layers : default_layers;
}

/// Returns the rules of a throw under `physics`. The default is Godot's for a Godot scene, and else the simple ones.
/// Godot's take the gravity, the step, the damping and the physics engine of the scene's project.
ThrowOptions default_throw_options(const Scene& scene, std::optional<ThrowPhysics> physics = std::nullopt);

/// Calls fit_colliders() for a file's nodes. Their drawn meshes replace all of the file's colliders, also those on
/// nodes that draw nothing.
Result<> replace_file_colliders(ObjectChanges& nodes, ColliderKind kind, Progress* progress = nullptr);

}  // namespace hitlab
