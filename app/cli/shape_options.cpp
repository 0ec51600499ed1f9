#include "app/cli/shape_options.hpp"

namespace hitlab::cli {

void ShapeOptions::declare(Options& options) {
    static constexpr std::array<std::string_view, 3> names{"sphere", "capsule", "box"};
    options.choice("--shape", kind_, names, "The shape to sweep or test, centred on the ray");
    options.optional(radius_, [&](double& radius) -> auto& {
        return options.length_or_zero("--radius", radius,
                                      "The radius of the sphere or capsule; a sphere of radius 0 is a ray");
    });
    options.optional(height_, [&](double& height) -> auto& {
        return options.length_or_zero("--height", height, "The capsule's height along its Y axis, including the caps");
    });
    options.optional(size_,
                     [&](Vec3& size) -> auto& { return options.vector("--size", size, "The full size of the box"); });
    options.optional(rotation_, [&](Quat& rotation) -> auto& {
        return options.rotation("--rotation", rotation, "The rotation of the capsule or box");
    });
}

Result<> ShapeOptions::check() const {
    if (kind_ != Kind::capsule && height_) return fail("--height is for --shape capsule");
    if (kind_ != Kind::box && size_) return fail("--size is for --shape box");
    if (kind_ == Kind::sphere && rotation_) return fail("--rotation is for --shape capsule or --shape box");
    if (kind_ == Kind::capsule) {
        if (!radius_ || !height_) return fail("--shape capsule needs --radius and --height");
        if (*height_ < 2 * *radius_)
            return fail("--height includes the caps, so it must be at least twice --radius, and is {}", *height_);
    }
    if (kind_ == Kind::box) {
        if (!size_) return fail("--shape box needs --size");
        if (radius_) return fail("a box has no --radius");
        if (min_component(*size_) < 0) return fail("--size must not be negative");
    }
    return {};
}

void ShapeOptions::apply_to(QueryRequest& request) const {
    const Quat rotation = rotation_.value_or(no_rotation);
    switch (kind_) {
        case Kind::sphere: request.radius = radius_.value_or(0); break;
        case Kind::capsule: request.shape = QueryShape::capsule(*radius_, *height_, rotation); break;
        case Kind::box: request.shape = QueryShape::box(*size_, rotation); break;
    }
}

}  // namespace hitlab::cli
