#pragma once

#include <btBulletDynamicsCommon.h>

#include "core/dynamics/active_edges.hpp"
#include "core/query/world.hpp"

namespace hitlab {

/// Bullet's world, with its contacts on meshes mended between finding and solving them. By itself it stumbles over the
/// edges within a flat mesh, and finds only one point of contact a step, so that a box which lands flat rocks aside.
/// The user pointer of each mesh must be its ActiveEdges.
class MeshAwareWorld final : public btDiscreteDynamicsWorld {
public:
    /// `fixed` has the fixed bodies, and must outlive it.
    MeshAwareWorld(const World& fixed, btDispatcher& dispatcher, btBroadphaseInterface& broadphase,
                   btConstraintSolver& solver, btCollisionConfiguration& configuration)
        : btDiscreteDynamicsWorld(&dispatcher, &broadphase, &solver, &configuration), fixed_(fixed) {}

    void performDiscreteCollisionDetection() override;

private:
    /// Adds the other points at which the manifold's moving part touches the plane of `first`.
    void add_lowest_points(btPersistentManifold& manifold, const btManifoldPoint& first) const;

    const World& fixed_;
};

}  // namespace hitlab
