#pragma once

#include <functional>

#include "core/dynamics/simulation.hpp"
#include "core/fit/hitboxes/choice.hpp"
#include "core/measure/measurement.hpp"
#include "core/query/request.hpp"
#include "core/scene/asset.hpp"
#include "core/scene/hud.hpp"
#include "core/trajectory/setup.hpp"
#include "core/walk/player.hpp"

namespace hitlab {

struct ObjectCollider {
    /// Nothing if its parts were placed one by one.
    std::optional<ColliderKind> kind = ColliderKind::none;
    ColliderPtr shape;

    /// "box", or "16 parts".
    [[nodiscard]] std::string description() const;
    bool operator==(const ObjectCollider&) const = default;
};

struct FileNode;

/// What an object's model plays. How far it has got is not the scene's to know: see Stage::show_time().
struct Animation {
    std::string clip;  ///< Empty for its rest pose.
    /// Where in the clip it is at time 0, in seconds. That is the pose in which a Scene's own worlds have it.
    double start = 0;

    bool operator==(const Animation&) const = default;
};

struct Object {
    std::string name;
    ObjectId parent = no_object;
    Transform transform;  ///< Relative to the parent.
    AssetPtr model;       ///< Null in a group.
    ObjectCollider collider;
    int layer = 0;
    std::optional<Color> color;
    /// A hidden object and its children are neither drawn nor hit.
    bool hidden = false;
    /// In the model's coordinates, so they go wherever the object goes.
    std::vector<Measurement> measurements;
    /// The fields of its file that this version does not know, as a JSON object, to be written back.
    std::string unknown_fields;
    BodyDef body;
    /// The node of a model file that it stands for, if any. See core/scene/split.hpp.
    std::shared_ptr<const FileNode> node;
    Animation animation;
    /// What its hitboxes are fitted to and proved on. Null for the usual.
    std::shared_ptr<const SkinSelection> hitboxes_for;

    /// An object named after the model, with the model's default collider.
    static Object of(const AssetPtr& model);
    /// Whether queries, the player and other bodies pass through its collider.
    [[nodiscard]] bool is_trigger() const { return body.type == BodyType::trigger; }
    bool operator==(const Object&) const = default;
};

/// Everything in a scene but its objects and its camera.
struct SceneNotes {
    std::string hint;                      ///< What to try first.
    std::string tool;                      ///< The one to start with.
    std::vector<std::string> layer_names;  ///< By layer; it may stop short.
    std::vector<QueryRequest> pinned_casts;
    std::optional<ThrowSetup> throw_setup;
    std::vector<ThrowSetup> pinned_throws;
    HudPtr hud;  ///< Null if it has no panels and no effects.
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
    /// Sets, restores or, given nothing, removes an object, and returns what was there. Its children stay its own.
    std::optional<Object> replace(ObjectId id, std::optional<Object> object);

    [[nodiscard]] bool contains(ObjectId id) const { return id < slots_.size() && slots_[id].present; }
    [[nodiscard]] const Object& operator[](ObjectId id) const { return slots_[id].object; }
    /// The id that the next object will get.
    [[nodiscard]] ObjectId next_id() const { return static_cast<ObjectId>(slots_.size()); }
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Of no_object, these are the roots.
    [[nodiscard]] std::vector<ObjectId> children(ObjectId parent) const;
    [[nodiscard]] bool has_children(ObjectId id) const { return slots_[id].children.count > 0; }
    /// Those of the given objects that exist, and are not below another of them.
    [[nodiscard]] std::vector<ObjectId> topmost(std::span<const ObjectId> ids) const;
    /// The given objects and all below them, each once, parents first.
    [[nodiscard]] std::vector<ObjectId> subtrees(std::span<const ObjectId> tops) const;
    /// Parents first.
    [[nodiscard]] std::vector<ObjectId> all() const { return subtrees(children(no_object)); }

    /// The identity for no_object.
    [[nodiscard]] Affine world_transform(ObjectId id) const;
    [[nodiscard]] bool is_shown(ObjectId id) const;
    /// The models in use, each once.
    [[nodiscard]] std::vector<AssetPtr> assets() const;

private:
    /// Every object that is or ever was a child, in order. Leaving them listed makes removal cheap.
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

/// New states of objects, by id. Nothing stands for an object that does not exist.
using ObjectChanges = std::vector<std::pair<ObjectId, std::optional<Object>>>;

/// Copies of the given objects and all below them, with ids from `first_id` on. The tops keep their parents.
ObjectChanges copies_of(const Scene& scene, std::span<const ObjectId> tops, ObjectId first_id);

/// The changes that remove the given objects and all below them.
ObjectChanges removal_of(const Scene& scene, std::span<const ObjectId> tops);

/// The given objects as they are, to be changed and applied.
ObjectChanges states_of(const Scene& scene, std::span<const ObjectId> ids);

/// The changes that give objects a new version of their model. Fitted colliders are fitted anew; those placed by hand
/// follow a change of the model's unit or up axis.
ObjectChanges with_model(const Scene& scene, std::span<const ObjectId> ids, const AssetPtr& model);

/// Takes a model's coordinates from those of one import to those of another.
Affine import_change(const ImportOptions& before, const ImportOptions& after);
/// Moves along with that what was placed on an object's model by hand: its parts and its measurements.
void follow_import(Object& object, const ImportOptions& before, const ImportOptions& after);

/// Gives the changed objects colliders of one kind. It needs no scene, so it can run while that is edited.
Result<> fit_colliders(ObjectChanges& changes, ColliderKind kind, Progress* progress = nullptr);

/// The shown objects' colliders, under the objects' ids.
World collider_world(const Scene& scene);
/// The same for their visible meshes.
World surface_world(const Scene& scene);
/// What the colliders' world is built from.
std::vector<Instance> collider_instances(const Scene& scene);
/// The shown objects that have colliders.
std::vector<Body> bodies_of(const Scene& scene);

}  // namespace hitlab
