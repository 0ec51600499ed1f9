#pragma once

#include "app/tools/tool.hpp"

namespace hitlab {

/// The world that throws collide with: the scene's colliders, plus an optional ground plane that is not in the scene.
class GroundPlane {
public:
    bool is_on = false;

    /// Turns the plane on for a single model or an empty scene, and off otherwise.
    void reset(const Scene& scene);
    /// Call this before world() whenever the scene or the throw's layers may have changed.
    void update(const Context& context, LayerMask layers);
    [[nodiscard]] const World& world(const Context& context) const {
        return grounded_ ? *grounded_ : context.stage().colliders();
    }
    void draw(Sketch& sketch) const;

private:
    std::optional<World> grounded_;
    /// The scene revision and the layers that `grounded_` was built for.
    std::pair<std::uint64_t, LayerMask> made_for_;
    double height_ = 0;
};

}  // namespace hitlab
