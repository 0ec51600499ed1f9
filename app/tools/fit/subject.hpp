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
    [[nodiscard]] std::vector<Shape> parts() const { return collider ? collider->parts() : std::vector<Shape>(); }

    /// Unless the object has gone or got another model since.
    void set_parts(const Context& context, std::string label, std::vector<Shape> shapes) const {
        if (context.scene().contains(id) && context.scene()[id].model == model)
            context.edits.set_parts(std::move(label), id, make_collider(std::move(shapes)));
    }
};

}  // namespace hitlab
