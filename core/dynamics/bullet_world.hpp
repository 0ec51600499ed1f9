#pragma once

#include <btBulletDynamicsCommon.h>

#include "core/dynamics/active_edges.hpp"
#include "core/query/world.hpp"

namespace hitlab {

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
