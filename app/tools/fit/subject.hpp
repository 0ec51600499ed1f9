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
                document.scene().world_transform(id)};
    }
    [[nodiscard]] std::vector<Shape> parts() const { return collider ? collider->parts() : std::vector<Shape>(); }

    /// Unless the object has gone or got another model since.
    void set_parts(Editor& editor, std::string label, std::vector<Shape> shapes) const {
        if (editor.document.scene().contains(id) && editor.document.scene()[id].model == model)
            editor.set_parts(std::move(label), id, std::move(shapes));
    }
};

}  // namespace hitlab
