#include "core/collider/placed.hpp"

#include "core/geometry/cylinder.hpp"
#include "core/mesh/shapes.hpp"

namespace hitlab {
namespace {

using PartAndBox = std::pair<PlacedPart, Aabb>;

template <class Primitive>
PartAndBox place_primitive(const Primitive& primitive) {
    return {primitive, bounds(primitive)};
}

PlacedMesh place_tree(const TriangleTree* tree, const Affine& affine) {
    const LocalSpace space = LocalSpace::of(affine);
    return {space, tree, static_cast<float>(max_stretch(space.to_local) * (1 + 1e-6)), affine.linear == Mat3(1)};
}

PartAndBox place_hull(const Hull& hull, const Affine& affine) {
    return {PlacedHull{place_tree(&hull.tree(), affine)}, hull.tree().bounds_under(affine)};
}

PartAndBox place_cylinder(const Cylinder& cylinder, const Affine& affine) {
    return {PlacedHull{place_tree(nullptr, affine), &cylinder}, OvalCylinder(cylinder, affine).bounds()};
}

PartAndBox place_box(const Box& box, const Affine& affine) {
    if (const auto square_box = transformed(box, affine)) return place_primitive(*square_box);
    static const Hull cube = Hull::around(box_mesh(Box{Vec3(0), Vec3(1)}).vertices).value();
    const Vec3 half = max(box.half, Vec3(1e-9 * max_component(box.half) + 1e-20));
    return place_hull(cube, affine * Affine{box.axes * scaling(half), box.center});
}

/// Returns the cylinder relative to the position of its space, which may be far from the origin.
OvalCylinder oval_of(const PlacedHull& hull) {
    assert(hull.cylinder);
    return {*hull.cylinder, Affine{inverse(hull.surface.space.to_local)}};
}

// Poses parts that each move with a bone. A crowd runs this for every part in every frame, so it has to be fast.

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

double max_stretch(const Mat3& linear) {
    // Gershgorin's bound on the largest eigenvalue of M M^T, which is diagonal unless M's inverse shears.
    const Mat3 gram = linear * transpose(linear);
    return std::sqrt(max_component(absolute(gram[0]) + absolute(gram[1]) + absolute(gram[2])));
}

PartAndBox place(const Shape& shape, const Affine& affine) {
    assert(determinant(affine.linear) != 0);
    return match(
        shape, [&](const Sphere& sphere) { return place_primitive(transformed(sphere, affine)); },
        [&](const Capsule& capsule) { return place_primitive(transformed(capsule, affine)); },
        [&](const Box& box) { return place_box(box, affine); },
        [&](const Cylinder& cylinder) { return place_cylinder(cylinder, affine); },
        [&](const Hull& hull) { return place_hull(hull, affine); },
        [&](const MeshShape& mesh) {
            return PartAndBox{place_tree(&mesh.tree(), affine), mesh.tree().bounds_under(affine)};
        });
}

PartTree::PartTree(std::span<const Part> shapes, const Affine& affine) {
    std::vector<Aabb> boxes;
    Aabb all;
    for (const Shape& shape : shapes) {
        const auto [part, box] = place(shape, affine);
        parts.push_back(part);
        boxes.push_back(box);
        all.grow(box);
    }
    if (all.empty()) return;
    std::vector<BvhItem> items;
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
        if (!boxes[i].empty()) items.push_back({BvhBox::from(boxes[i], all.center()), i});
    }
    bvh = build_bvh(items, all.center());
}

std::optional<Touch> entry(const PlacedCylinder& placed, const Vec3& origin, const Vec3& direction, double radius,
                           double slack) {
    const PlacedMesh& surface = placed.hull.surface;
    const LocalSpace& space = surface.space;
    if (radius > 0) return oval_of(placed.hull).sweep_entry(origin - space.position, direction, radius);

    const Vec3 local_origin = space.point(origin);
    const double local_slack =
        slack * surface.stretch + 0x1p-50 * (max_magnitude(local_origin) + reach_of(*placed.hull.cylinder));
    std::optional<Touch> touch =
        ray_entry(*placed.hull.cylinder, local_origin, space.to_local * direction, local_slack);
    if (touch && !surface.is_upright) touch->normal = normalize(touch->normal * space.to_local);
    return touch;
}

Touch nearest_surface(const PlacedCylinder& placed, const Vec3& point) {
    return oval_of(placed.hull).nearest_surface(point - placed.hull.surface.space.position);
}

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
