#pragma once

#include "core/scene/scene.hpp"

namespace hitlab {

/// A scene, with everything that follows from it kept up to date: what can be hit, what can be seen, and where.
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
    [[nodiscard]] const World& colliders() const { return colliders_; }
    /// The visible meshes.
    [[nodiscard]] const World& surfaces() const { return surfaces_; }
    /// By id.
    [[nodiscard]] const std::vector<Placement>& placements() const { return placements_; }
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

    /// Like show(), but it writes the poses into the scene. Kept for programs written against 0.1.
    void set_poses(const Poses& poses);

private:
    /// After these objects have changed.
    void update(const std::vector<ObjectId>& ids);
    void rebuild();
    /// Updates its placement, and returns its instance among the surfaces.
    Instance place(ObjectId id);
    [[nodiscard]] Instance collider_instance(ObjectId id) const;

    Scene scene_;
    std::unordered_map<ObjectId, Affine> poses_;
    World colliders_, surfaces_;
    std::vector<Placement> placements_;
};

}  // namespace hitlab
