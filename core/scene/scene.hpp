#pragma once

#include <functional>

#include "core/asset/body.hpp"
#include "core/measure/measurement.hpp"
#include "core/query/request.hpp"
#include "core/scene/asset.hpp"
#include "core/scene/camera.hpp"
#include "core/trajectory/setup.hpp"
#include "core/walk/player.hpp"

namespace hitlab {

struct Body;
struct FileNode;
struct Hud;
struct SkinSelection;

struct ObjectCollider {
    /// The kind has no value if the parts were placed individually, or are those of the model's file.
    std::optional<ColliderKind> kind = ColliderKind::none;
    ColliderPtr shape;

    /// Returns the colliders that a model's file gives it, or else the collider of its default kind.
    static ObjectCollider of(const Asset& model);
    /// Returns a short description, such as "box" or "16 parts".
    [[nodiscard]] std::string description() const;
    bool operator==(const ObjectCollider&) const = default;
};

/// The clip that an object plays. The scene does not store the playback time: see Stage::show_time().
struct Animation {
    std::string clip;  ///< Empty for the rest pose.
    /// The position in the clip at time 0, in seconds. collider_world() and surface_world() use this pose.
    double start = 0;

    bool operator==(const Animation&) const = default;
};

struct Object {
    std::string name;
    ObjectId parent = no_object;
    Transform transform;  ///< Relative to the parent.
    AssetPtr model;       ///< Null for a group.
    ObjectCollider collider;
    int layer = 0;
    std::optional<Color> color;
    /// A hidden object and its children are neither drawn nor hit.
    bool hidden = false;
    /// Measurements are in model space, so they move with the object.
    std::vector<Measurement> measurements;
    /// The fields from the file that this version does not know, as a JSON object. They are written back on saving.
    std::string unknown_fields;
    BodyDef body;
    /// The node of a model file that this object stands for, or null. See core/scene/split.hpp.
    std::shared_ptr<const FileNode> node;
    Animation animation;
    /// The skin and clips that hitboxes are fitted to and scored on, or null for the default.
    std::shared_ptr<const SkinSelection> hitboxes_for;

    /// Returns an object that is named after the model and has the collider, body and layer that the model comes with.
    static Object of(const AssetPtr& model);
    /// Whether it is a whole model with the colliders of its file. They follow the file, and so do the body and the
    /// layer while those equal the file's.
    [[nodiscard]] bool has_own_colliders() const {
        return model && !node && !collider.kind && collider.shape == model->own().collider;
    }
    /// Whether queries, the player and other bodies pass through its collider.
    [[nodiscard]] bool is_trigger() const { return body.type == BodyType::trigger; }
    /// Returns the further layers of a body from Godot. They hold until its layer is changed.
    [[nodiscard]] LayerMask more_layers() const;
    bool operator==(const Object&) const = default;
};

/// Everything in a scene but its objects and its camera.
struct SceneNotes {
    std::string hint;                      ///< Tells the user what to try first.
    std::string tool;                      ///< The tool that the scene opens with.
    std::vector<std::string> layer_names;  ///< Indexed by layer. It may have fewer than 32 entries.
    std::vector<QueryRequest> pinned_casts;
    std::optional<ThrowSetup> throw_setup;
    std::vector<ThrowSetup> pinned_throws;
    std::shared_ptr<const Hud> hud;  ///< Null if the scene has no panels and no effects.
    std::string unknown_fields;
    WalkSetup walk;

    bool operator==(const SceneNotes&) const = default;
};

/// A hierarchy of objects. An id is never reused for another object, and siblings are in the order of their ids.
class Scene {
public:
    std::optional<Camera> camera;
    SceneNotes notes;

    ObjectId add(Object object);
    void reserve(std::size_t ids) {
        if (ids > slots_.capacity()) slots_.reserve(std::max(ids, 2 * slots_.size()));
    }
    /// Sets or restores an object, or removes it if given nothing. Returns the previous object. The children are kept.
    std::optional<Object> replace(ObjectId id, std::optional<Object> object);

    [[nodiscard]] bool contains(ObjectId id) const { return id < slots_.size() && slots_[id].present; }
    [[nodiscard]] const Object& operator[](ObjectId id) const { return slots_[id].object; }
    /// Returns the id that the next object will get.
    [[nodiscard]] ObjectId next_id() const { return static_cast<ObjectId>(slots_.size()); }
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Returns the children of an object, or the roots for no_object.
    [[nodiscard]] std::vector<ObjectId> children(ObjectId parent) const;
    [[nodiscard]] bool has_children(ObjectId id) const { return slots_[id].children.count > 0; }
    /// Returns those of the given objects that exist and are not descendants of another of them.
    [[nodiscard]] std::vector<ObjectId> topmost(std::span<const ObjectId> ids) const;
    /// Returns the given objects and their descendants, each once, parents first.
    [[nodiscard]] std::vector<ObjectId> subtrees(std::span<const ObjectId> tops) const;
    /// Returns all objects, parents first.
    [[nodiscard]] std::vector<ObjectId> all() const { return subtrees(children(no_object)); }

    /// Returns an object's local-to-world transform, or the identity for no_object.
    [[nodiscard]] Affine world_transform(ObjectId id) const;
    [[nodiscard]] bool is_shown(ObjectId id) const;
    /// Returns the models in use, each once.
    [[nodiscard]] std::vector<AssetPtr> assets() const;

private:
    /// Lists every object that is or ever was a child, in order. Leaving them listed makes removal cheap.
    struct Children {
        std::vector<ObjectId> candidates;
        std::size_t count = 0;
    };
    struct Slot {
        Object object;
        Children children;
        bool present = false;
    };

    Children& children_of(ObjectId parent) { return parent == no_object ? roots_ : slots_[parent].children; }

    std::vector<Slot> slots_;
    Children roots_;
    std::size_t size_ = 0;
};

/// New states of objects, by id. An empty optional means that the object does not exist.
using ObjectChanges = std::vector<std::pair<ObjectId, std::optional<Object>>>;

/// Returns copies of the given objects and their descendants, with ids from `first_id` on. The tops keep their parents.
ObjectChanges copies_of(const Scene& scene, std::span<const ObjectId> tops, ObjectId first_id);

/// Returns the changes that remove the given objects and their descendants.
ObjectChanges removal_of(const Scene& scene, std::span<const ObjectId> tops);

/// Returns the current states of the given objects, for the caller to change and apply.
ObjectChanges states_of(const Scene& scene, std::span<const ObjectId> ids);

/// Returns the changes that give objects a new version of their model. Fitted colliders are refitted, the file's own
/// follow the file, and those placed by hand follow a change of the model's unit, up axis or rest pose.
ObjectChanges with_model(const Scene& scene, std::span<const ObjectId> ids, const AssetPtr& model);

/// Returns the transform from a model's coordinates under one set of import options to those under another.
Affine import_change(const ImportOptions& before, const ImportOptions& after);

/// Moves what was placed on objects by hand, their parts and their measurements, to a new version of their model.
class ModelFollower {
public:
    /// Applies import_change(), and moves hitboxes with their bones to the rest pose of `rig`, which may be null. The
    /// object must still have its old model. Objects that shared a collider still do.
    void follow(Object& object, const ImportOptions& before, const ImportOptions& after, const Rig* rig);

private:
    std::map<std::pair<ColliderPtr, const Rig*>, ColliderPtr> moved_;
};

/// Gives the changed objects colliders of one kind. It does not read the scene, so it can run during edits.
Result<> fit_colliders(ObjectChanges& changes, ColliderKind kind, Progress* progress = nullptr);

/// Returns the collider that an object's node or whole model has from its file, or nothing if that is just its mesh.
std::optional<ObjectCollider> own_collider_of(const Object& object);

/// Returns a world of the shown objects' colliders, without triggers. Its ids are those of the objects.
World collider_world(const Scene& scene);
/// Returns a world of the shown objects' visible meshes. Its ids are those of the objects.
World surface_world(const Scene& scene);
/// These return the instances that those worlds are built from, indexed by object id.
std::vector<Instance> collider_instances(const Scene& scene);
std::vector<Instance> surface_instances(const Scene& scene);
/// Returns a rigid body for each shown object that has a collider and is not a trigger.
std::vector<Body> bodies_of(const Scene& scene);

}  // namespace hitlab
