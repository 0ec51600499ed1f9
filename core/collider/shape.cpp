#include "core/collider/shape.hpp"

#include "core/mesh/convex_hull.hpp"
#include "core/mesh/shapes.hpp"

namespace hitlab {

Hull::Hull(Mesh mesh) : tree_(std::make_shared<TriangleTree>(std::make_shared<Mesh>(std::move(mesh)))) {}

Result<Hull> Hull::around(std::span<const Vec3> points) {
    HITLAB_TRY(mesh, convex_hull(points));
    return Hull(std::move(mesh));
}

MeshShape::MeshShape(std::shared_ptr<const Mesh> mesh) : tree_(std::make_shared<TriangleTree>(std::move(mesh))) {}

MeshShape::MeshShape(Mesh mesh) : MeshShape(std::make_shared<Mesh>(std::move(mesh))) {}

std::string_view type_name(const Shape& shape) {
    constexpr std::array<std::string_view, std::variant_size_v<Shape>> names{"sphere", "capsule", "box", "hull",
                                                                             "mesh"};
    return names[shape.index()];
}

Aabb bounds(const Shape& shape) {
    return std::visit(Overloaded{[](const Sphere& sphere) { return Aabb::around(sphere.center, Vec3(sphere.radius)); },
                                 [](const Capsule& capsule) {
                                     return Aabb::of(std::array{capsule.a, capsule.b}).inflated(capsule.radius);
                                 },
                                 [](const Box& box) {
                                     return Aabb{-box.half, box.half}.transformed({box.axes, box.center});
                                 },
                                 [](const auto& faceted) { return faceted.tree().bounds(); }},
                      shape);
}

Mesh surface_mesh(const Shape& shape, int segments) {
    return std::visit(
        Overloaded{[&](const Sphere& sphere) { return sphere_mesh(sphere, segments); },
                   [&](const Capsule& capsule) { return capsule_mesh(capsule, segments); },
                   [](const Box& box) { return box_mesh(box); }, [](const auto& faceted) { return faceted.mesh(); }},
        shape);
}

Sphere transformed(const Sphere& sphere, const Affine& affine) {
    return {affine(sphere.center), sphere.radius * max_component(column_lengths(affine.linear))};
}

Capsule transformed(const Capsule& capsule, const Affine& affine) {
    const Mat3 frame = affine.linear * basis_around(normalize_or(capsule.b - capsule.a, {0, 1, 0}));
    // The largest singular value of the two columns across the axis.
    const double uu = length_squared(frame[0]);
    const double vv = length_squared(frame[1]);
    const double across = std::sqrt((uu + vv) / 2 + std::sqrt(square((uu - vv) / 2) + square(dot(frame[0], frame[1]))));
    const double along = length(frame[2]);
    const double radius = capsule.radius * across;
    const double half_height = (distance(capsule.a, capsule.b) / 2 + capsule.radius) * along;
    const Vec3 half_axis = half_height > radius ? frame[2] * ((half_height - radius) / along) : Vec3(0);
    const Vec3 center = affine((capsule.a + capsule.b) * 0.5);
    return {center - half_axis, center + half_axis, radius};
}

std::optional<Box> transformed(const Box& box, const Affine& affine) {
    Mat3 axes = affine.linear * box.axes;
    const Vec3 stretch = column_lengths(axes);
    axes = {axes[0] * (1 / stretch.x), axes[1] * (1 / stretch.y), axes[2] * (1 / stretch.z)};
    if (!(max_magnitude({dot(axes[0], axes[1]), dot(axes[1], axes[2]), dot(axes[2], axes[0])}) < 1e-13))
        return std::nullopt;
    if (determinant(axes) < 0) axes[0] = -axes[0];
    return Box{affine(box.center), box.half * stretch, axes};
}

Shape transformed(const Shape& shape, const Affine& affine) {
    if (const auto* sphere = std::get_if<Sphere>(&shape)) return transformed(*sphere, affine);
    if (const auto* capsule = std::get_if<Capsule>(&shape)) return transformed(*capsule, affine);
    if (const auto* box = std::get_if<Box>(&shape)) {
        if (const auto square_box = transformed(*box, affine)) return *square_box;
    }
    Mesh mesh;
    mesh.append(surface_mesh(shape), affine);
    if (!std::holds_alternative<MeshShape>(shape)) {
        if (auto hull = Hull::around(mesh.vertices)) return *std::move(hull);
    }
    return MeshShape(std::move(mesh));
}

}  // namespace hitlab
