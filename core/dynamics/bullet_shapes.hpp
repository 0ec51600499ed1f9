#pragma once

#include <btBulletCollisionCommon.h>
#include <deque>
#include <map>

#include "core/dynamics/active_edges.hpp"
#include "core/dynamics/back_ends.hpp"

// Bullet's headers are heavy, so only the .cpp files of this folder include this.

namespace hitlab {

inline btVector3 to_bullet(const Vec3& v) {
    return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}
inline Vec3 from_bullet(const btVector3& v) {
    return {v.x(), v.y(), v.z()};
}
/// The transform must be rigid.
btTransform to_bullet(const Affine& rigid);
Affine from_bullet(const btTransform& transform);

/// Converts colliders to Bullet shapes, and owns them. Instances of one collider at one scale share a shape.
class BulletShapes {
public:
    struct Placed {
        btCollisionShape* shape = nullptr;
        /// The rigid transform from the shape's local space, whose origin is its centre of mass.
        Affine frame;
        double volume = 0;
        /// A sphere inside each solid part, in the shape's local space.
        std::vector<Sphere> inner_spheres;
    };

    /// With `finds_edges`, the user pointer of each mesh shape points to its ActiveEdges.
    explicit BulletShapes(bool finds_edges) : finds_edges_(finds_edges) {}

    /// Bullet cannot move a concave mesh, so with `convex` each mesh becomes its hull. The instance must have parts.
    Placed place(const Instance& instance, bool convex);

private:
    Placed convert(const Shape& part);
    Placed convert_convex(const Mesh& mesh);
    Placed convert_concave(const Mesh& mesh);
    Placed combine(std::vector<Placed> parts);
    template <class Type, class... Arguments>
    Type* make(Arguments&&... arguments);
    /// Makes a box or a cylinder with a collision margin that suits its size.
    template <class Type>
    Type* make_padded(const Vec3& half);

    bool finds_edges_;
    std::deque<ActiveEdges> edges_;
    std::deque<btTriangleMesh> meshes_;
    std::vector<std::unique_ptr<btCollisionShape>> shapes_;
    std::map<BakedInstance::Key, Placed> known_;
};

}  // namespace hitlab
