#pragma once

#include <map>
#include <unordered_map>

#include "core/dynamics/simulation.hpp"
#include "core/scene/scene.hpp"

namespace hitlab {

struct Figure;

/// A scene with its derived state kept up to date: the colliders' world, the visible meshes' world, and the placements.
/// Characters are skinned lazily, by const functions. So while a clip is shown, threads may share the worlds that a
/// stage returns, but not the stage itself.
class Stage {
public:
    /// An object's state in world space. It is kept small, because all of them are read every frame.
    struct Placement {
        Sphere bounds;                   ///< The model's bounding sphere.
        const Asset* model = nullptr;    ///< Null unless the object is shown and has a model.
        const Figure* figure = nullptr;  ///< Null unless the object plays a clip.
        glm::mat3 linear{1};
        Color color = white;
        std::uint8_t layer = 0;
        bool is_mirrored = false;
    };

    explicit Stage(Scene scene = {});

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] SceneNotes& notes() { return scene_.notes; }
    [[nodiscard]] const World& colliders() const;
    /// Returns the world of the visible meshes.
    [[nodiscard]] const World& surfaces() const;
    /// These return the two worlds for one cast. Characters farther than `radius` from the ray may be left out.
    [[nodiscard]] const World& colliders_along(const Ray& ray, double radius = 0) const;
    [[nodiscard]] const World& surfaces_along(const Ray& ray, double radius = 0) const;
    /// Returns an object's visible triangles in its current pose, in model space. The object must have a model.
    [[nodiscard]] ColliderPtr surface_of(ObjectId id) const;
    /// Returns the placements, indexed by object id.
    [[nodiscard]] const std::vector<Placement>& placements() const { return placements_; }
    /// Returns the number of shown objects that have a model.
    [[nodiscard]] std::size_t model_count() const { return surfaces_.size() + posed_objects_.size() - skins_.size(); }
    /// Returns the bounds of all shown models.
    [[nodiscard]] Aabb visible_bounds() const;
    /// Returns the bounds of all shown models and solid colliders.
    [[nodiscard]] Aabb bounds() const;
    /// Returns the bounds of the given objects and their descendants.
    [[nodiscard]] Aabb bounds(std::span<const ObjectId> ids) const;

    struct Edit {
        ObjectChanges objects;
        /// Objects to remove. An empty entry in `objects` does the same, but takes seventy times the memory.
        std::vector<ObjectId> removed;
    };
    /// Applies an edit and returns its inverse. No object may appear in it twice.
    Edit apply(Edit edit);

    /// Overrides the world transforms of objects, replacing any earlier poses. Children follow their parents. Queries
    /// and drawing see the poses, but the scene is unchanged, so nothing has to be restored.
    void show(const Poses& poses);
    [[nodiscard]] bool is_posed() const { return !poses_.empty(); }
    /// Returns an object's world transform with any pose applied, or the identity for no_object.
    [[nodiscard]] Affine world_transform(ObjectId id) const;

    /// Shows only these objects, their descendants and objects that are added later. An empty list shows all again.
    /// Queries and drawing leave the others out, but the scene is unchanged.
    void isolate(std::span<const ObjectId> ids);
    [[nodiscard]] bool is_isolating() const { return !is_left_out_.empty(); }
    /// Whether an object is neither hidden nor left out by isolate().
    [[nodiscard]] bool is_shown(ObjectId id) const {
        return scene_.is_shown(id) && !(id < is_left_out_.size() && is_left_out_[id]);
    }

    /// Poses each animated object at this many seconds after its start. The scene is unchanged.
    void show_time(double seconds);
    /// Poses a character by the model-space transform of each of its rig's nodes, until it changes or the time does. An
    /// empty list puts it back into its clip.
    void show_skeleton(ObjectId id, std::vector<Affine> nodes);
    [[nodiscard]] double time() const { return time_; }
    [[nodiscard]] bool has_figures() const { return !posed_objects_.empty(); }
    /// Returns an object's pose, or null unless it is shown in a clip. See core/scene/figure.hpp.
    [[nodiscard]] const Figure* figure(ObjectId id) const;

private:
    struct PosedObject;
    struct PartPoser;

    /// Updates the derived state after these objects have changed.
    void update(const std::vector<ObjectId>& ids);
    void rebuild();
    /// Updates an object's placement, and returns its instance for the world of visible meshes.
    Instance place(ObjectId id);
    [[nodiscard]] Instance collider_instance(ObjectId id) const;

    /// Poses an object in its clip, if it has one. It must have been placed at rest first.
    void start_clip(ObjectId id);
    /// Returns null unless the object's collider has bones.
    std::shared_ptr<const PartPoser> part_poser_of(const Object& object);
    /// Unless they are empty, `nodes` take the place of the clip.
    void pose_in_clip(ObjectId id, std::shared_ptr<const PartPoser> parts, std::vector<Affine> nodes = {});
    /// Skins the animated objects for which `is_wanted` holds, and adds them to both worlds.
    void skin_posed_objects(const std::function<bool(ObjectId)>& is_wanted) const;
    [[nodiscard]] bool has_skin_as_collider(ObjectId id) const;

    Scene scene_;
    std::unordered_map<ObjectId, Affine> poses_;
    std::vector<bool> is_left_out_;
    /// An animated object's mesh is in these worlds only once it is in `skins_`.
    mutable World colliders_, surfaces_;
    std::vector<Placement> placements_;
    double time_ = 0;
    std::map<ObjectId, std::shared_ptr<const PosedObject>> posed_objects_;
    mutable std::unordered_map<ObjectId, ColliderPtr> skins_;
    /// The most recent poser is cached, so that the members of a crowd share it.
    std::shared_ptr<const PartPoser> last_poser_;
};

}  // namespace hitlab
