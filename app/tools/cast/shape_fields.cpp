#include "app/tools/cast/shape_fields.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/limits.hpp"

namespace hitlab {

void ShapeFields::reset(double radius) {
    radius_ = radius;
    height_ = 6 * radius;
    size_ = Vec3(2 * radius);
    axes_ = Mat3(1);
}

void ShapeFields::edit(Kind kind) {
    if (kind == Kind::box) {
        ui::vector("Size", size_, max_component(size_) / 200 + 1e-6, "The box's full size, in metres.");
        size_ = clamp(size_, 0.0, limits::coordinate);
    } else {
        ui::number("Radius", radius_, "m", {0, limits::coordinate / 2},
                   kind == Kind::sphere ? "The radius of the sphere." : "The radius of the capsule.");
    }
    if (kind == Kind::capsule) {
        height_ = std::max(height_, 2 * radius_);
        ui::number("Height", height_, "m", {2 * radius_, limits::coordinate},
                   "The height of the capsule, including its caps.");
    }
    if (kind != Kind::sphere) rotation_.edit("Rotation", axes_);
}

void ShapeFields::apply_to(QueryRequest& request, Kind kind) const {
    switch (kind) {
        case Kind::sphere: request.radius = radius_; break;
        case Kind::capsule: request.shape = QueryShape::capsule(radius_, height_, quat_cast(axes_)); break;
        case Kind::box: request.shape = QueryShape::box(size_, quat_cast(axes_)); break;
    }
}

}  // namespace hitlab
