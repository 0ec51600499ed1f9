// Poses parts that each move with a bone. A crowd runs this for every part in every frame, so it has to be fast.

#include <cassert>

#include "core/collider/placed.hpp"

namespace hitlab {
namespace {

/// Returns the scale of a matrix, or nothing unless it is uniform to within the precision of float keyframes.
std::optional<double> uniform_scale(const Mat3& m) {
    const double xx = length_squared(m[0]);
    const double uneven = std::abs(length_squared(m[1]) - xx) + std::abs(length_squared(m[2]) - xx) +
                          std::abs(dot(m[0], m[1])) + std::abs(dot(m[1], m[2])) + std::abs(dot(m[2], m[0]));
    return uneven < 1e-4 * xx ? std::optional(std::sqrt(xx)) : std::nullopt;
}

bool is_singular(const Affine& motion) {
    return !std::isnormal(determinant(motion.linear));
}

Sphere carried_primitive(const Sphere& sphere, const Affine& motion) {
    const Mat3& m = motion.linear;
    const Vec3 squares(length_squared(m[0]), length_squared(m[1]), length_squared(m[2]));
    return {motion(sphere.center), sphere.radius * std::sqrt(max_component(squares))};
}

Capsule carried_primitive(const Capsule& capsule, const Affine& motion) {
    const std::optional<double> scale = uniform_scale(motion.linear);
    if (!scale) return transformed(capsule, motion);
    return {motion(capsule.a), motion(capsule.b), capsule.radius * *scale};
}

Box carried_primitive(const Box& box, const Affine& motion) {
    const Mat3 axes = motion.linear * box.axes;
    // Use cross products, so that the two square roots do not wait for each other.
    const Vec3 across = cross(axes[0], axes[1]);
    const double along = length(axes[0]);
    const double area = length(across);
    const Vec3 x = axes[0] * (1 / along);
    const Vec3 z = across * (1 / area);
    const Vec3 y = cross(z, x);
    return {motion(box.center), box.half * Vec3(along, dot(axes[1], y), std::abs(dot(axes[2], z))), {x, y, z}};
}

// Unlike bounds(), these functions skip the dispatch on a Shape.

Aabb primitive_bounds(const Sphere& sphere) {
    return Aabb::around(sphere.center, Vec3(sphere.radius));
}

Aabb primitive_bounds(const Capsule& capsule) {
    return Aabb::around((capsule.a + capsule.b) * 0.5, absolute(capsule.b - capsule.a) * 0.5 + capsule.radius);
}

Aabb primitive_bounds(const Box& box) {
    const Mat3& axes = box.axes;
    return Aabb::around(
        box.center, absolute(axes[0]) * box.half.x + absolute(axes[1]) * box.half.y + absolute(axes[2]) * box.half.z);
}

Aabb carry_part(const Shape& shape, const Affine& motion, PlacedPart& placed) {
    if (is_singular(motion)) return {};
    const auto take_primitive = [&]<Primitive Type>(const Type& primitive) {
        return primitive_bounds(placed.emplace<Type>(carried_primitive(primitive, motion)));
    };
    const auto place_anew = [&] {
        const auto [part, box] = place(shape, motion);
        placed = part;
        return box;
    };
    return match(
        shape, take_primitive, [&](const Cylinder&) { return place_anew(); },
        [&](const Faceted auto&) { return place_anew(); });
}

}  // namespace

Shape carried(const Shape& shape, const Affine& motion) {
    if (is_singular(motion)) return Sphere{motion(bounds(shape).center()), 0};
    return match(
        shape, [&](const Primitive auto& primitive) -> Shape { return carried_primitive(primitive, motion); },
        [&](const Cylinder& cylinder) -> Shape {
            const std::optional<double> scale = uniform_scale(motion.linear);
            if (!scale) return transformed(shape, motion);
            const Result<Shape> moved = Hull::of({motion(cylinder.a), motion(cylinder.b), cylinder.radius * *scale});
            return moved.value_or(shape);
        },
        [&](const Faceted auto& /*faceted*/) { return transformed(shape, motion); });
}

void PartTree::carry(std::span<const Part> shapes, std::span<const Affine> motions) {
    assert(shapes.size() == parts.size() && motions.size() == parts.size());
    // The origin follows the parts, so that the floats stay small however far root motion moves them.
    bool has_origin = false;
    bvh.refit([&](std::uint32_t part) {
        const Aabb box = carry_part(shapes[part], motions[part], parts[part]);
        if (!has_origin && !box.empty()) {
            bvh.origin = box.center();
            has_origin = true;
        }
        return BvhBox::from(box, bvh.origin);
    });
}

}  // namespace hitlab
