#pragma once

#include <deque>

#include "core/asset/tree.hpp"
#include "core/scene/scene.hpp"

// A model file as objects. One object, the root, stands for the file, and one for each of its nodes. Whatever the user
// has not changed of such an object follows the file: core/scene/asset_store.hpp brings that about.

namespace hitlab {

struct Robot;

/// What the user has changed of a node's object, of all that its file has a say in.
struct NodeEdits {
    bool name = false;
    bool place = false;  ///< Its transform, or its parent.
    bool collider = false;
    bool motion = false;
};

/// A node of a split model, as it is before any edit.
struct FileNode {
    const SplitModel* file = nullptr;
    /// Finds it in later versions of the file. It is its name, or where that is not unique, its parent's key, a slash,
    /// its name, and "#2" and so on among siblings. Empty for the root.
    std::string key;
    /// Null for the root, and for a node that is gone.
    const FileNode* parent = nullptr;

    std::string name;
    Transform transform;
    AssetPtr model;
    ObjectCollider collider;
    std::optional<BodyType> motion;

    /// It is only known by its key: the file no longer has it, or could not be read.
    bool is_gone = false;
    /// Those that its object had then, which comparing the two no longer tells.
    NodeEdits kept_edits;

    [[nodiscard]] bool is_root() const { return key.empty(); }
};

using FileNodePtr = std::shared_ptr<const FileNode>;

/// One version of a model file, with an asset for each of its meshes. Those stand upright and have their true size,
/// whatever the file's unit and axes, so that a collider is fitted to what one sees.
class SplitModel : public std::enable_shared_from_this<SplitModel> {
public:
    /// Meshes that are named as colliders become the colliders of their nodes, and coarse levels of detail are left
    /// out. If more than one mesh is drawn it is taken for a level, whose nodes are fixed.
    static Result<SplitModelPtr> of(AssetSource source, AssetTree tree);
    /// With a node for each link, in their order after the root, and the robot's own collision geometry.
    static Result<SplitModelPtr> of_robot(AssetSource source, std::shared_ptr<const Robot> robot);

    /// With only a root, to be filled by add(). It must be owned by a shared_ptr.
    explicit SplitModel(AssetSource source);
    SplitModel(const SplitModel&) = delete;
    SplitModel& operator=(const SplitModel&) = delete;
    FileNode& add(FileNode node);
    /// For an object whose node is only known by its key.
    FileNodePtr add_gone(std::string key, const Object& object, const NodeEdits& edits);

    [[nodiscard]] const AssetSource& source() const { return source_; }
    /// The root comes first, and each node after its parent.
    [[nodiscard]] const std::deque<FileNode>& nodes() const { return nodes_; }
    /// Null if it has none. It also finds a node whose name has become unique, or ceased to be, since the key was
    /// taken.
    [[nodiscard]] const FileNode* find(std::string_view key) const;
    /// A pointer to one of its nodes that keeps it alive.
    [[nodiscard]] FileNodePtr share(const FileNode& node) const { return {shared_from_this(), &node}; }
    [[nodiscard]] const std::vector<AssetPtr>& meshes() const { return meshes_; }

    Conversion declared;  ///< By the file's own unit and axes.
    std::vector<std::string> warnings;
    std::vector<std::filesystem::path> side_files;  ///< As a Model has them.
    std::shared_ptr<const Robot> robot;             ///< Null unless the file is one.

private:
    friend class Splitter;

    AssetSource source_;
    std::deque<FileNode> nodes_;
    std::vector<AssetPtr> meshes_;
    /// It is made when it is first needed, since opening a model alone looks nothing up.
    mutable std::unordered_map<std::string_view, const FileNode*> by_key_;
    mutable std::once_flag indexed_;
};

/// How the error ends with which SplitModel::of refuses a tree that is sound, but too deep for a scene.
inline constexpr std::string_view only_whole = "so it can only be one model";

/// The object that a node is before any edit, at the top of a scene.
Object object_of(const FileNode& node);

/// The root and all nodes of a file, with ids from `first_id` on.
ObjectChanges objects_of(const SplitModel& file, ObjectId first_id);

/// The changes that put the nodes of `file` in the place of an object that has it as one model. They take its layer,
/// its colour and a kind of collider that was chosen for it. The root is the first change, with the scene's next id.
Result<ObjectChanges> split_object(const Scene& scene, ObjectId id, const SplitModel& file);

/// The way back: the root becomes one object with the whole model, and its nodes go.
ObjectChanges joined_object(const Scene& scene, ObjectId root, const AssetPtr& whole);

/// The root of its file that a node's object lies below, or no_object.
ObjectId root_above(const Scene& scene, ObjectId id);

/// The file that an object comes from, as a model, a node or a root. Null for a group and a built-in shape.
const AssetSource* file_of(const Object& object);

/// The key of the node that an object shows, also if it only borrows that node's mesh, as a spawned one does. Nothing
/// for any other.
std::optional<std::string_view> node_key_of(const Object& object);

/// Of an object that has such a key.
NodeEdits edits_of(const Scene& scene, ObjectId id);

/// A node's object without those edits. It goes back below its parent in the file, if its root still has that.
Object reverted(const Scene& scene, ObjectId id);

/// The shapes that a mesh stands for by its name, such as UCX_door_00 or door-colonly.
Result<std::vector<Shape>> named_shapes(std::string_view name, const Mesh& mesh);

}  // namespace hitlab
