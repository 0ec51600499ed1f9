#pragma once

#include "app/ui/rotation_field.hpp"
#include "core/query/request.hpp"

namespace hitlab {

/// The sizes of the sphere, the capsule and the box that the Cast tool sweeps or places.
class ShapeFields {
public:
    enum class Kind : std::uint8_t { sphere, capsule, box };

    /// Resets all three shapes to sizes that match a sphere of this radius.
    void reset(double radius);
    void edit(Kind kind);
    void apply_to(QueryRequest& request, Kind kind) const;

private:
    double radius_ = 0.25, height_ = 1.5;
    Vec3 size_{0.5};
    Mat3 axes_{1};
    ui::RotationField rotation_;
};

}  // namespace hitlab
