#pragma once

#include <btBulletCollisionCommon.h>
#include <btBulletDynamicsCommon.h>
#include <deque>
#include <map>
#include <optional>

#include "core/dynamics/back_ends.hpp"
#include "core/mesh/mesh.hpp"
#include "core/query/world.hpp"

// Bullet's headers are heavy, so only the .cpp files of this folder include this.

namespace hitlab {

/// The active edges of a mesh: its boundary and its convex edges. An engine collides with each triangle separately, so
/// a body that slides over a flat floor has ghost collisions with the other, internal edges.
class ActiveEdges {
public:
    explicit ActiveEdges(const Mesh& mesh);

    /// Returns the triangle's face normal on the side of a body centred at `center`, which is the correct normal for a
    /// contact at `point`. Returns nothing if the point is within `margin` of an active edge.
    [[nodiscard]] std::optional<Vec3> face_normal(std::size_t triangle, const Vec3& point, const Vec3& center,
                                                  double margin) const;
    [[nodiscard]] const Mesh& mesh() const { return mesh_; }

private:
    static constexpr std::uint8_t from_front = 1, from_behind = 2;

    Mesh mesh_;
    /// For each edge of each triangle, the sides on which it is active. A ridge is a groove from the other side.
    std::vector<std::uint8_t> sides_;
};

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

/// A Bullet world that corrects mesh contacts between collision detection and the solver. Plain Bullet catches on the
/// internal edges of a flat mesh, and finds only one contact point per step, so a box that lands flat rocks aside. The
/// user pointer of each mesh shape must point to its ActiveEdges.
class MeshAwareWorld final : public btDiscreteDynamicsWorld {
public:
    /// `static_world` holds the static bodies, and must outlive this world.
    MeshAwareWorld(const World& static_world, btDispatcher& dispatcher, btBroadphaseInterface& broadphase,
                   btConstraintSolver& solver, btCollisionConfiguration& configuration)
        : btDiscreteDynamicsWorld(&dispatcher, &broadphase, &solver, &configuration), static_world_(static_world) {}

    void performDiscreteCollisionDetection() override;

private:
    /// Adds the other points at which the manifold's dynamic part touches the plane of `first`.
    void add_lowest_points(btPersistentManifold& manifold, const btManifoldPoint& first) const;

    const World& static_world_;
};

}  // namespace hitlab
