#pragma once

#include "app/tools/tool.hpp"

namespace hitlab {

/// The object that the Fit tool works on: the active one, if it has a model.
struct FitSubject {
    ObjectId id = no_object;
    AssetPtr model;
    ColliderPtr collider;
    Affine to_world;

    static FitSubject of(const Document& document) {
        const ObjectId id = document.active();
        if (id == no_object || !document.scene()[id].model) return {};
        return {id, document.scene()[id].model, document.scene()[id].collider.shape,
                document.stage().world_transform(id)};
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
