#pragma once

#include <map>

#include "core/scene/scene.hpp"

namespace hitlab {

struct Figure;

/// A scene, with everything that follows from it kept up to date: what can be hit, what can be seen, and where.
///
/// A character's triangles are skinned only when they are asked for. So while a clip is shown, threads may share the
/// worlds that it hands out, but not the stage itself.
class Stage {
public:
    /// An object as it stands in the world. It is kept small, since drawing reads all of them every frame.
    struct Placement {
        Sphere bounds;                        ///< Round the model.
        const Asset* model = nullptr;         ///< Null unless it is drawn.
        const DetailLevels* looks = nullptr;  ///< The model's.
        glm::mat3 linear{1};
        Color color = white;
        std::uint8_t layer = 0;
        bool is_mirrored = false;
    };

    explicit Stage(Scene scene = {});

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] SceneNotes& notes() { return scene_.notes; }
    [[nodiscard]] const World& colliders() const;
    /// The visible meshes.
    [[nodiscard]] const World& surfaces() const;
    /// The same for one cast. They may lack characters that come no nearer to the ray than `radius`.
    [[nodiscard]] const World& colliders_along(const Ray& ray, double radius = 0) const;
    [[nodiscard]] const World& surfaces_along(const Ray& ray, double radius = 0) const;
    /// An object's visible triangles as it is shown, in its model's coordinates. It must have a model.
    [[nodiscard]] ColliderPtr surface_of(ObjectId id) const;
    /// By id.
    [[nodiscard]] const std::vector<Placement>& placements() const { return placements_; }
    /// How many objects are drawn.
    [[nodiscard]] std::size_t model_count() const { return surfaces_.size() + actors_.size() - skins_.size(); }
    /// Of all models.
    [[nodiscard]] Aabb visible_bounds() const;
    /// Of all models and colliders.
    [[nodiscard]] Aabb bounds() const;
    /// Of the given objects and all below them.
    [[nodiscard]] Aabb bounds(std::span<const ObjectId> ids) const;

    struct Edit {
        ObjectChanges objects;
        /// The same as entries without an object, which take seventy times the memory.
        std::vector<ObjectId> removed;
    };
    /// Returns the edit that undoes this one. No object may be in it twice.
    Edit apply(Edit edit);

    /// Shows objects at other places in the world, in place of any earlier pose. Their children go with them. Queries
    /// and pictures see it, while the scene stays as it is, so nothing has to be restored.
    void show(const Poses& poses);
    [[nodiscard]] bool is_posed() const { return !poses_.empty(); }
    /// As it is shown. The identity for no_object.
    [[nodiscard]] Affine world_transform(ObjectId id) const;

    /// Shows each object that has an Animation this many seconds after its start. Like a pose, that is no edit.
    void show_time(double seconds);
    [[nodiscard]] double time() const { return time_; }
    [[nodiscard]] bool has_figures() const { return !actors_.empty(); }
    /// Null unless the object is shown in a clip. See core/scene/figure.hpp.
    [[nodiscard]] const Figure* figure(ObjectId id) const;

private:
    struct Actor;
    struct PartPoser;

    /// After these objects have changed.
    void update(const std::vector<ObjectId>& ids);
    void rebuild();
    /// Updates its placement, and returns its instance among the surfaces.
    Instance place(ObjectId id);
    [[nodiscard]] Instance collider_instance(ObjectId id) const;

    // In stage_figures.cpp.

    /// After an object has been placed at rest: puts it into its clip, if it has one.
    void cast_actor(ObjectId id);
    void pose_actor(ObjectId id, std::shared_ptr<const PartPoser> parts);
    /// Adds to both worlds the skins of the actors for which `is_wanted` holds.
    void skin_actors(const std::function<bool(ObjectId)>& is_wanted) const;
    [[nodiscard]] bool has_skin_as_collider(ObjectId id) const;

    Scene scene_;
    std::unordered_map<ObjectId, Affine> poses_;
    /// An actor's skin is in these only once it is in `skins_`.
    mutable World colliders_, surfaces_;
    std::vector<Placement> placements_;
    double time_ = 0;
    std::map<ObjectId, std::shared_ptr<const Actor>> actors_;
    mutable std::unordered_map<ObjectId, ColliderPtr> skins_;
    /// The last one made. The members of a crowd share it.
    std::shared_ptr<const PartPoser> last_poser_;
};

}  // namespace hitlab
