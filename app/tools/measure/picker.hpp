#pragma once

#include "app/tools/tool.hpp"

namespace hitlab {

/// Finds the visible surface under the mouse in two ways that need no collider: from the depth that the GPU renders
/// there, and by a ray against the visible meshes.
class SurfacePicker {
public:
    void update(Context& context);
    void panel(const Context& context);

    /// By the ray, which is exact, and then snapped to a vertex if that is asked for.
    [[nodiscard]] const std::optional<Hit>& hit() const { return hit_; }
    /// Where to show the cursor's dot. The depth arrives a frame late, since nothing waits for it.
    [[nodiscard]] std::optional<Vec3> cursor() const {
        return snaps_ && hit_ ? hit_->point : hit_ ? by_depth_ : std::nullopt;
    }

private:
    /// A depth pick, with the ray's answer to the same question.
    struct Request {
        Ray ray;
        std::uint64_t revision = 0;
        LayerMask layers = 0;
        std::optional<double> ray_distance;
        double pixel_size = 0;

        bool operator==(const Request&) const = default;
    };

    LayerMask layers_ = all_layers;
    bool snaps_ = false;
    std::optional<Hit> hit_;
    std::optional<Vec3> by_depth_;
    Request asked_;
    bool waiting_ = false;
    double depth_seconds_ = 0, ray_seconds_ = 0;
    /// Between the two ways, in metres and in pixels.
    std::optional<Vec2> difference_;
};

}  // namespace hitlab
