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
    /// Set if its parts are hitboxes, which are worked on in this pose of its rig.
    std::optional<ClipTime> pose;
    /// For each part, how that pose moves it; or none.
    std::vector<Affine> motions;

    static FitSubject of(const Document& document) {
        const ObjectId id = document.active();
        if (id == no_object || !document.scene()[id].model) return {};
        return {id, document.scene()[id].model, document.scene()[id].collider.shape,
                document.stage().world_transform(id)};
    }
    /// A character as it is shown. Its model must have a rig.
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
    /// The same object, after an edit.
    [[nodiscard]] FitSubject anew(const Document& document) const {
        return pose ? in_pose(document, id) : of(document);
    }

    /// From the coordinates that a part is stored in.
    [[nodiscard]] Affine part_to_world(std::size_t part) const {
        return motions.empty() ? to_world : to_world * motions[part];
    }
    [[nodiscard]] ColliderPtr posed_collider() const {
        return motions.empty() ? collider : carried(*collider, motions);
    }
    /// Along the model's own axes. Rounded, so that turning the object does not change it.
    [[nodiscard]] Vec3 scale() const { return glm::vec3(column_lengths(to_world.linear)); }
    /// The model's bounds at that scale.
    [[nodiscard]] Aabb scaled_bounds() const { return {model->bounds().min * scale(), model->bounds().max * scale()}; }
    /// Whether its collider is the model's own triangles, which are no parts to edit or to check.
    [[nodiscard]] bool has_own_mesh() const { return model && collider == model->surface(); }
    bool operator==(const FitSubject&) const = default;

    /// Unless the object has gone or got another model since.
    void set_collider(const Context& context, std::string label, ColliderPtr parts) const {
        if (context.scene().contains(id) && context.scene()[id].model == model)
            context.edits.set_parts(std::move(label), id, std::move(parts));
    }
};

}  // namespace hitlab
