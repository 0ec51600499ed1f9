#include "core/dynamics/bullet_shapes.hpp"

#include "core/fit/bounding.hpp"

namespace hitlab {
namespace {

/// Bullet's default collision margin is 4 cm, which is as large as a small model.
btScalar margin_for(double size) {
    return static_cast<btScalar>(std::min(0.04, 0.004 * size));
}

/// Returns the centroid of a convex mesh's volume, or the centre of its bounds if it has no volume.
Vec3 centroid(const Mesh& mesh) {
    const Aabb box = mesh.bounds();
    Vec3 moment(0);
    double total = 0;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        Corners t = mesh.corners(i);
        for (Vec3& corner : t) corner -= box.center();
        const double weight = dot(t[0], cross(t[1], t[2]));
        moment += (t[0] + t[1] + t[2]) * (weight / 4);
        total += weight;
    }
    return total > 1e-9 * std::pow(box.diagonal(), 3) ? box.center() + moment / total : box.center();
}

/// Returns the distance from a point inside a convex mesh to its surface.
double depth_within(const Mesh& mesh, const Vec3& point) {
    double depth = infinity;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const Vec3 normal = normalize_or(area_normal(mesh.corners(i)), Vec3(0));
        if (normal != Vec3(0)) depth = std::min(depth, std::abs(dot(mesh.corners(i)[0] - point, normal)));
    }
    return depth;
}

/// Returns a frame whose Z axis runs from `a` to `b`, with its origin at the midpoint.
Affine frame_between(const Vec3& a, const Vec3& b) {
    return {basis_around(normalize_or(b - a, {0, 0, 1})), (a + b) / 2.0};
}

}  // namespace

btTransform to_bullet(const Affine& rigid) {
    const glm::qua<btScalar> q(normalize(quat_cast(rigid.linear)));
    return btTransform({q.x, q.y, q.z, q.w}, to_bullet(rigid.offset));
}

Affine from_bullet(const btTransform& transform) {
    const btQuaternion q = transform.getRotation();
    return {mat3_cast(normalize(Quat(q.w(), q.x(), q.y(), q.z()))), from_bullet(transform.getOrigin())};
}

template <class Type, class... Arguments>
Type* BulletShapes::make(Arguments&&... arguments) {
    auto shape = std::make_unique<Type>(std::forward<Arguments>(arguments)...);
    Type* const made = shape.get();
    shapes_.push_back(std::move(shape));
    return made;
}

BulletShapes::Placed BulletShapes::place(const Instance& instance, bool convex) {
    assert(instance.collider && !instance.collider->parts().empty());
    const BakedInstance baked(instance, convex);
    Placed& known = known_[baked.key];
    if (!known.shape) {
        std::vector<Placed> parts;
        for (const Shape& part : baked.parts()) parts.push_back(convert(part));
        known = parts.size() == 1 ? parts[0] : combine(std::move(parts));
    }
    return {known.shape, baked.rigid * known.frame, known.volume, known.inner_spheres};
}

BulletShapes::Placed BulletShapes::convert(const Shape& part) {
    return match(
        part,
        [&](const Sphere& sphere) -> Placed {
            return {make<btSphereShape>(static_cast<btScalar>(sphere.radius)),
                    {Mat3(1), sphere.center},
                    volume(Capsule{sphere.center, sphere.center, sphere.radius}),
                    {{Vec3(0), sphere.radius}}};
        },
        [&](const Capsule& capsule) -> Placed {
            return {make<btCapsuleShapeZ>(static_cast<btScalar>(capsule.radius),
                                          static_cast<btScalar>(distance(capsule.a, capsule.b))),
                    frame_between(capsule.a, capsule.b),
                    volume(capsule),
                    {{Vec3(0), capsule.radius}}};
        },
        [&](const Cylinder& cylinder) -> Placed {
            const Vec3 half(cylinder.radius, cylinder.radius, distance(cylinder.a, cylinder.b) / 2);
            return {make_padded<btCylinderShapeZ>(half),
                    frame_between(cylinder.a, cylinder.b),
                    2 * pi * half.x * half.y * half.z,
                    {{Vec3(0), min_component(half)}}};
        },
        [&](const Box& box) -> Placed {
            return {make_padded<btBoxShape>(box.half),
                    {mat3_cast(box.rotation()), box.center},
                    8 * box.half.x * box.half.y * box.half.z,
                    {{Vec3(0), min_component(box.half)}}};
        },
        [&](const Hull& hull) { return convert_convex(hull.mesh()); },
        [&](const MeshShape& surface) { return convert_concave(surface.mesh()); });
}

template <class Type>
Type* BulletShapes::make_padded(const Vec3& half) {
    const btScalar margin = margin_for(2 * length(half));
    auto* const shape = make<Type>(to_bullet(max(half, Vec3(margin))));
    shape->setMargin(margin);
    return shape;
}

BulletShapes::Placed BulletShapes::convert_convex(const Mesh& mesh) {
    const Vec3 center = centroid(mesh);
    auto* const shape = make<btConvexHullShape>();
    for (const Vec3& vertex : mesh.vertices) shape->addPoint(to_bullet(vertex - center), false);
    shape->setMargin(margin_for(mesh.bounds().diagonal()));
    shape->recalcLocalAabb();
    return {shape, {Mat3(1), center}, std::abs(mesh.signed_volume()), {{Vec3(0), depth_within(mesh, center)}}};
}

BulletShapes::Placed BulletShapes::convert_concave(const Mesh& mesh) {
    const Vec3 center = mesh.bounds().center();
    Mesh centered;
    centered.append(mesh, {Mat3(1), -center});
    btTriangleMesh& copy = meshes_.emplace_back();
    for (const auto& [a, b, c] : centered.triangles)
        copy.addTriangle(to_bullet(centered.vertices[a]), to_bullet(centered.vertices[b]),
                         to_bullet(centered.vertices[c]));
    // Bullet's quantized BVH can index only 2^21 triangles.
    auto* const shape = make<btBvhTriangleMeshShape>(&copy, mesh.triangles.size() < 1U << 21);
    if (finds_edges_) shape->setUserPointer(&edges_.emplace_back(centered));
    return {shape, {Mat3(1), center}};
}

BulletShapes::Placed BulletShapes::combine(std::vector<Placed> parts) {
    assert(!parts.empty());
    auto* const compound = make<btCompoundShape>();
    Placed whole{compound};
    for (Placed& part : parts) {
        part.volume = std::max(part.volume, 1e-100);
        whole.frame.offset += part.frame.offset * part.volume;
        whole.volume += part.volume;
    }
    whole.frame.offset /= whole.volume;
    for (const Placed& part : parts) {
        const Affine place = whole.frame.inverse() * part.frame;
        compound->addChildShape(to_bullet(place), part.shape);
        for (const Sphere& sphere : part.inner_spheres)
            whole.inner_spheres.push_back({place(sphere.center), sphere.radius});
    }
    return whole;
}

}  // namespace hitlab
