#pragma once

#include "app/tools/tool.hpp"
#include "core/scene/figure.hpp"

namespace hitlab {

/// The object that the Fit tool works on: the active one, if it has a model or a collider.
struct FitSubject {
    ObjectId id = no_object;
    AssetPtr model;
    ColliderPtr collider;
    Affine to_world;
    /// The pose of the rig in which the parts are edited. It is set only for hitboxes.
    std::optional<ClipTime> pose;
    /// Each part's transform from rest to that pose. It is empty at rest.
    std::vector<Affine> motions;

    static FitSubject of(const Document& document) {
        const ObjectId id = document.active();
        if (id == no_object || (!document.scene()[id].model && !document.scene()[id].collider.shape)) return {};
        return {id, document.scene()[id].model, document.scene()[id].collider.shape,
                document.stage().world_transform(id)};
    }
    /// Returns a character in its displayed pose. Its model must have a rig.
    static FitSubject in_pose(const Document& document, ObjectId id) {
        const Object& object = document.scene()[id];
        const Figure* figure = document.stage().figure(id);
        return {id,
                object.model,
                object.collider.shape,
                document.stage().world_transform(id),
                figure ? figure->at : ClipTime{},
                figure ? figure->parts : std::vector<Affine>()};
    }
    /// Returns the same object's subject after an edit.
    [[nodiscard]] FitSubject after_edit(const Document& document) const {
        return pose ? in_pose(document, id) : of(document);
    }

    /// Returns a part's transform from rest to the pose. A bone that is scaled to nothing counts as unmoved.
    [[nodiscard]] Affine motion_of(std::size_t part) const {
        return motions.empty() || !std::isnormal(determinant(motions[part].linear)) ? Affine{} : motions[part];
    }
    [[nodiscard]] Shape posed_shape(std::size_t part) const {
        return motions.empty() ? collider->parts()[part].shape : carried(collider->parts()[part], motion_of(part));
    }
    /// Returns one of the parts with another shape, which is given in the pose.
    [[nodiscard]] Part reshaped(std::size_t part, const Shape& posed) const {
        return collider->parts()[part].with_shape(motions.empty() ? posed : carried(posed, motion_of(part).inverse()));
    }
    /// Converts a ray to the model's coordinates.
    [[nodiscard]] Ray local_ray(const Ray& ray) const {
        const Affine back = to_world.inverse();
        const Vec3 direction = back.linear * ray.direction;
        return {back(ray.origin), normalize(direction), ray.max_distance * length(direction)};
    }
    /// Returns the width of a point of the user interface at a place of the model, in the model's coordinates.
    [[nodiscard]] double point_size_at(const View& view, const Vec3& local) const {
        return view.point_size_at(to_world(local)) / max_component(scale());
    }
    [[nodiscard]] Aabb local_bounds() const { return model ? model->bounds() : collider ? collider->bounds() : Aabb{}; }
    [[nodiscard]] ColliderPtr posed_collider() const {
        return motions.empty() ? collider : carried(*collider, motions);
    }
    /// Returns the scale along the model's axes. It is rounded to float, so that rotating the object does not change
    /// it.
    [[nodiscard]] Vec3 scale() const { return glm::vec3(column_lengths(to_world.linear)); }
    [[nodiscard]] Aabb scaled_bounds() const { return {model->bounds().min * scale(), model->bounds().max * scale()}; }
    /// Returns whether the collider is the model's own mesh, which has no parts to edit or check.
    [[nodiscard]] bool has_own_mesh() const { return model && collider == model->surface(); }
    [[nodiscard]] bool has_parts() const { return collider && !has_own_mesh(); }
    bool operator==(const FitSubject&) const = default;

    /// Sets the object's collider, unless the object was removed or has another model now.
    void set_collider(const Context& context, std::string label, ColliderPtr parts) const {
        if (context.scene().contains(id) && context.scene()[id].model == model)
            context.edits.set_parts(std::move(label), id, std::move(parts));
    }
};

}  // namespace hitlab
