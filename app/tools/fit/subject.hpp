#pragma once

#include "app/tools/tool.hpp"
#include "core/scene/figure.hpp"

namespace hitlab {

/// The object that the Fit tool works on: the active one, if it has a model.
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
        if (id == no_object || !document.scene()[id].model) return {};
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

    [[nodiscard]] Affine part_to_world(std::size_t part) const {
        return motions.empty() ? to_world : to_world * motions[part];
    }
    [[nodiscard]] ColliderPtr posed_collider() const {
        return motions.empty() ? collider : carried(*collider, motions);
    }
    /// Returns the scale along the model's axes. It is rounded to float, so that rotating the object does not change
    /// it.
    [[nodiscard]] Vec3 scale() const { return glm::vec3(column_lengths(to_world.linear)); }
    [[nodiscard]] Aabb scaled_bounds() const { return {model->bounds().min * scale(), model->bounds().max * scale()}; }
    /// Returns whether the collider is the model's own mesh, which has no parts to edit or check.
    [[nodiscard]] bool has_own_mesh() const { return model && collider == model->surface(); }
    bool operator==(const FitSubject&) const = default;

    /// Sets the object's collider, unless the object was removed or has another model now.
    void set_collider(const Context& context, std::string label, ColliderPtr parts) const {
        if (context.scene().contains(id) && context.scene()[id].model == model)
            context.edits.set_parts(std::move(label), id, std::move(parts));
    }
};

}  // namespace hitlab
