#pragma once

#include "app/tools/tool.hpp"

namespace hitlab {

/// What throws land on: the scene's colliders, and perhaps a level ground under them that is no part of the scene.
class Ground {
public:
    bool is_on = false;

    /// Turns it on for a model alone or an empty scene, and off for all else.
    void reset(const Scene& scene);
    /// Call it before world(), whenever the scene or the throw's layers may have changed.
    void update(const Context& context, LayerMask layers);
    [[nodiscard]] const World& world(const Context& context) const {
        return grounded_ ? *grounded_ : context.stage().colliders();
    }
    void draw(Sketch& sketch) const;

private:
    std::optional<World> grounded_;
    /// The scene's revision and the layers that it was made for.
    std::pair<std::uint64_t, LayerMask> made_for_;
    double height_ = 0;
};

}  // namespace hitlab
