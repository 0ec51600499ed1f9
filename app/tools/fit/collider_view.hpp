#pragma once

#include <set>
#include <tuple>

#include "app/tools/fit/subject.hpp"

namespace hitlab {

/// Draws the collider that is being edited over its model, each part in a shade of its type's colour. The model is
/// grey, because its own colours could be confused with those.
class ColliderView {
public:
    /// The subject's collider and transform may differ from its object's.
    void draw(const Context& context, Sketch& sketch, PaintOptions& scene, const FitSubject& subject,
              const std::set<std::size_t>& selected);
    /// Like draw(), but without the model, for a tool that draws the model itself.
    void draw_parts(const Context& context, Sketch& sketch, const FitSubject& subject,
                    const std::set<std::size_t>& selected);

private:
    void make_meshes(const FitSubject& subject, const std::set<std::size_t>& selected);

    /// The inputs that the cached meshes were built from.
    std::tuple<ColliderPtr, Vec3, std::set<std::size_t>> meshed_;
    RenderMeshPtr solid_, edges_, selected_;
};

/// Draws a model in grey, or translucent in the X-ray view. `bones` are for a skinned mesh.
void draw_plain_model(const Context& context, Sketch& sketch, const FitSubject& subject, const RenderMeshPtr& mesh,
                      std::span<const Affine> bones = {});

}  // namespace hitlab
