#include "core/dynamics/bullet_shapes.hpp"

#include "core/fit/bounding.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab {
namespace {

/// Bullet pads convex shapes by 4 cm unless told otherwise, which is the whole of a small model.
btScalar margin_for(double size) {
    return static_cast<btScalar>(std::min(0.04, 0.004 * size));
}

/// Of a convex mesh's volume, or of its bounds if it has none.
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
    // Bullet's transforms cannot scale, so all but the rotation is baked into the shape.
    const Affine rigid{mat3_cast(Transform::from(instance.transform).rotation), instance.transform.offset};
    Mat3 baked = transpose(rigid.linear) * instance.transform.linear;
    const double noise = 1e-9 * max_component(column_lengths(baked));
    std::array<float, 9> key{};
    for (int i = 0; i < 9; ++i) {
        double& entry = baked[i / 3][i % 3];
        if (i / 3 != i % 3 && std::abs(entry) < noise) entry = 0;
        key[i] = static_cast<float>(entry);
    }
    Placed& known = known_[{instance.collider, convex, key}];
    if (!known.shape) {
        std::vector<Placed> parts;
        for (const Shape& part : instance.collider->parts())
            parts.push_back(convert(transformed(part, Affine{baked}), convex));
        known = parts.size() == 1 ? parts[0] : combine(std::move(parts));
    }
    return {known.shape, rigid * known.frame, known.volume};
}

BulletShapes::Placed BulletShapes::convert(const Shape& part, bool convex) {
    return std::visit(
        Overloaded{
            [&](const Sphere& sphere) -> Placed {
                return {make<btSphereShape>(static_cast<btScalar>(sphere.radius)),
                        {Mat3(1), sphere.center},
                        volume({sphere.center, sphere.center, sphere.radius})};
            },
            [&](const Capsule& capsule) -> Placed {
                return {make<btCapsuleShapeZ>(static_cast<btScalar>(capsule.radius),
                                              static_cast<btScalar>(distance(capsule.a, capsule.b))),
                        {basis_around(normalize_or(capsule.b - capsule.a, {0, 0, 1})), (capsule.a + capsule.b) / 2.0},
                        volume(capsule)};
            },
            [&](const Box& box) -> Placed {
                const btScalar margin = margin_for(2 * length(box.half));
                auto* const shape = make<btBoxShape>(to_bullet(max(box.half, Vec3(margin))));
                shape->setMargin(margin);
                return {shape, {mat3_cast(box.rotation()), box.center}, 8 * box.half.x * box.half.y * box.half.z};
            },
            [&](const Hull& hull) { return convert_convex(hull.mesh()); },
            [&](const MeshShape& surface) -> Placed {
                const Mesh& mesh = surface.mesh();
                if (convex) return convert_convex(convex_hull(compacted(mesh).vertices).value_or(mesh));
                const Vec3 center = mesh.bounds().center();
                btTriangleMesh& copy = meshes_.emplace_back();
                for (const auto& [a, b, c] : mesh.triangles)
                    copy.addTriangle(to_bullet(mesh.vertices[a] - center), to_bullet(mesh.vertices[b] - center),
                                     to_bullet(mesh.vertices[c] - center));
                // Its compact tree has room for the numbers of 2^21 triangles.
                return {make<btBvhTriangleMeshShape>(&copy, mesh.triangles.size() < 1U << 21), {Mat3(1), center}};
            }},
        part);
}

BulletShapes::Placed BulletShapes::convert_convex(const Mesh& mesh) {
    const Vec3 center = centroid(mesh);
    auto* const shape = make<btConvexHullShape>();
    for (const Vec3& vertex : mesh.vertices) shape->addPoint(to_bullet(vertex - center), false);
    shape->setMargin(margin_for(mesh.bounds().diagonal()));
    shape->recalcLocalAabb();
    return {shape, {Mat3(1), center}, std::abs(mesh.signed_volume())};
}

BulletShapes::Placed BulletShapes::combine(std::vector<Placed> parts) {
    auto* const compound = make<btCompoundShape>();
    Placed whole{compound};
    for (Placed& part : parts) {
        part.volume = std::max(part.volume, 1e-100);
        whole.frame.offset += part.frame.offset * part.volume;
        whole.volume += part.volume;
    }
    whole.frame.offset /= whole.volume;
    for (const Placed& part : parts) compound->addChildShape(to_bullet(whole.frame.inverse() * part.frame), part.shape);
    return whole;
}

}  // namespace hitlab
