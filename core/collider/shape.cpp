#include "core/collider/shape.hpp"

#include "core/mesh/convex_hull.hpp"
#include "core/mesh/shapes.hpp"

namespace hitlab {

Hull::Hull(Mesh mesh) : tree_(std::make_shared<TriangleTree>(TriangleTree::of_hull(std::move(mesh)))) {}

Result<Hull> Hull::around(std::span<const Vec3> points) {
    HITLAB_TRY(mesh, convex_hull(points));
    return Hull(std::move(mesh));
}

Result<Shape> Hull::of(const Cylinder& cylinder) {
    if (!(cylinder.radius > 0 && distance(cylinder.a, cylinder.b) > 0))
        return fail("a cylinder needs a radius above 0, and ends that lie apart");
    return cylinder;
}

MeshShape::MeshShape(std::shared_ptr<const Mesh> mesh) : tree_(std::make_shared<TriangleTree>(std::move(mesh))) {}

MeshShape MeshShape::deformed(std::vector<Vec3> vertices) const {
    MeshShape shape = *this;
    shape.tree_ = std::make_shared<TriangleTree>(tree_->refitted(std::move(vertices)));
    return shape;
}

MeshShape::MeshShape(Mesh mesh) : MeshShape(std::make_shared<Mesh>(std::move(mesh))) {}

std::vector<Shape> shapes_of(std::span<const Part> parts) {
    return {parts.begin(), parts.end()};
}

std::string_view type_name(const Shape& shape) {
    return shape_type_names[static_cast<std::size_t>(type_of(shape))];
}

const Mesh* as_mesh(const Shape& shape) {
    const auto* surface = std::get_if<MeshShape>(&shape);
    return surface ? &surface->mesh() : nullptr;
}

Vec3 support(const Shape& shape, const Vec3& direction) {
    const Vec3 unit = normalize_or(direction, Vec3(0));
    const auto farther = [&](const Vec3& a, const Vec3& b) { return dot(b - a, unit) > 0 ? b : a; };
    return match(
        shape, [&](const Sphere& sphere) { return sphere.center + unit * sphere.radius; },
        [&](const Capsule& capsule) { return farther(capsule.a, capsule.b) + unit * capsule.radius; },
        [&](const Box& box) {
            const Vec3 local = transpose(box.axes) * unit;
            return box.corner((local.x > 0 ? 1 : 0) | (local.y > 0 ? 2 : 0) | (local.z > 0 ? 4 : 0));
        },
        [&](const Cylinder& cylinder) {
            // Work in the cap's plane, so that the rounding residue of a direction along the axis stays in that plane.
            const Mat3 frame = basis_around(normalize(cylinder.b - cylinder.a));
            const Vec3 across = normalize_or({dot(unit, frame[0]), dot(unit, frame[1]), 0}, Vec3(0));
            return farther(cylinder.a, cylinder.b) + frame * across * cylinder.radius;
        },
        [&](const Faceted auto& faceted) {
            const Mesh& mesh = faceted.mesh();
            Vec3 best = mesh.triangles.empty() ? Vec3(0) : mesh.vertices[mesh.triangles[0][0]];
            for (const Triangle& triangle : mesh.triangles) {
                for (const std::uint32_t corner : triangle) best = farther(best, mesh.vertices[corner]);
            }
            return best;
        });
}

Aabb bounds(const Shape& shape) {
    return match(
        shape, [](const Sphere& sphere) { return Aabb::around(sphere.center, Vec3(sphere.radius)); },
        [](const Capsule& capsule) {
            return Aabb::of(std::array{capsule.a, capsule.b}).inflated(capsule.radius);
        },
        [](const Box& box) {
            return Aabb{-box.half, box.half}.transformed({box.axes, box.center});
        },
        [](const Cylinder& cylinder) {
            const Mat3 frame = basis_around(normalize(cylinder.b - cylinder.a));
            const Vec3 reach = sqrt(frame[0] * frame[0] + frame[1] * frame[1]) * cylinder.radius;
            return Aabb{min(cylinder.a, cylinder.b) - reach, max(cylinder.a, cylinder.b) + reach};
        },
        [](const Faceted auto& faceted) { return faceted.tree().bounds(); });
}

Mesh surface_mesh(const Shape& shape, int segments) {
    return match(
        shape, [&](const Sphere& sphere) { return sphere_mesh(sphere, segments); },
        [&](const Capsule& capsule) { return capsule_mesh(capsule, segments); },
        [](const Box& box) { return box_mesh(box); },
        [&](const Cylinder& cylinder) { return cylinder_mesh(cylinder, segments); },
        [](const Faceted auto& faceted) { return faceted.mesh(); });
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

std::optional<Cylinder> transformed(const Cylinder& cylinder, const Affine& affine) {
    const Box frame{Vec3(0), Vec3(1), basis_around(normalize(cylinder.b - cylinder.a))};
    const std::optional<Box> moved = transformed(frame, affine);
    if (!moved || std::abs(moved->half.x - moved->half.y) > 1e-12 * moved->half.x) return std::nullopt;
    return Cylinder{affine(cylinder.a), affine(cylinder.b), cylinder.radius * moved->half.x};
}

Shape transformed(const Shape& shape, const Affine& affine) {
    const auto stretched = [&]() -> Shape {
        Mesh mesh;
        mesh.append(surface_mesh(shape), affine);
        if (is_solid(shape)) {
            if (auto hull = Hull::around(mesh.vertices)) return *std::move(hull);
        }
        return MeshShape(std::move(mesh));
    };
    return match(
        shape, [&](const Sphere& sphere) -> Shape { return transformed(sphere, affine); },
        [&](const Capsule& capsule) -> Shape { return transformed(capsule, affine); },
        [&](const Box& box) {
            const std::optional<Box> moved = transformed(box, affine);
            return moved ? Shape(*moved) : stretched();
        },
        [&](const Cylinder& cylinder) {
            const Result<Shape> moved = Hull::of(transformed(cylinder, affine).value_or(Cylinder{}));
            return moved ? Shape(*moved) : stretched();
        },
        [&](const Faceted auto&) { return stretched(); });
}

}  // namespace hitlab
