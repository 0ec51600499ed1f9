#include "core/dynamics/bullet_queries.hpp"

#include "core/base/random.hpp"
#include "core/dynamics/bullet_shapes.hpp"

namespace hitlab {

struct BulletQueries::State {
    BulletShapes shapes{false};
    std::deque<btCollisionObject> objects;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    /// Queries have no use for the pairs of objects that overlap.
    btNullPairCache pairs;
    btDbvtBroadphase broadphase{&pairs};
    btCollisionWorld world{&dispatcher, &broadphase, &configuration};
};

BulletQueries::BulletQueries(std::span<const Instance> instances) : state_(std::make_unique<State>()) {
    for (std::size_t id = 0; id < instances.size(); ++id) {
        if (!instances[id].collider || instances[id].collider->parts().empty()) continue;
        const BulletShapes::Placed placed = state_->shapes.place(instances[id], false);
        btCollisionObject& object = state_->objects.emplace_back();
        object.setCollisionShape(placed.shape);
        object.setWorldTransform(to_bullet(placed.frame));
        object.setUserIndex(static_cast<int>(id));
    }
    // Objects that are added in a row would make its tree a list, and adding them quadratic.
    for (const std::size_t index : Random(1).shuffled(state_->objects.size()))
        state_->world.addCollisionObject(&state_->objects[index]);
    state_->broadphase.optimize();
}

BulletQueries::~BulletQueries() = default;

std::optional<Hit> BulletQueries::first_hit(const Ray& ray, double radius) const {
    const btVector3 from = to_bullet(ray.origin);
    const btVector3 to = to_bullet(ray.at(ray.max_distance));
    const auto hit = [&](const auto& result, const btCollisionObject* object) -> std::optional<Hit> {
        if (!result.hasHit()) return std::nullopt;
        return Hit{result.m_closestHitFraction * ray.max_distance, from_bullet(result.m_hitPointWorld),
                   from_bullet(result.m_hitNormalWorld), static_cast<ObjectId>(object->getUserIndex())};
    };
    if (radius > 0) {
        const btSphereShape ball(static_cast<btScalar>(radius));
        btCollisionWorld::ClosestConvexResultCallback result(from, to);
        state_->world.convexSweepTest(&ball, btTransform(btMatrix3x3::getIdentity(), from),
                                      btTransform(btMatrix3x3::getIdentity(), to), result);
        return hit(result, result.m_hitCollisionObject);
    }
    btCollisionWorld::ClosestRayResultCallback result(from, to);
    state_->world.rayTest(from, to, result);
    return hit(result, result.m_collisionObject);
}

std::size_t BulletQueries::count_all(const Ray& ray) const {
    btCollisionWorld::AllHitsRayResultCallback result(to_bullet(ray.origin), to_bullet(ray.at(ray.max_distance)));
    state_->world.rayTest(result.m_rayFromWorld, result.m_rayToWorld, result);
    return result.m_hitFractions.size();
}

}  // namespace hitlab
