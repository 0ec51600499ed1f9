#include "core/dynamics/back_ends.hpp"

#include "core/base/random.hpp"
#include "core/dynamics/bullet_shapes.hpp"

namespace hitlab {
namespace {

std::optional<Hit> hit_from_bullet(const Ray& ray, const auto& result, const btCollisionObject* object) {
    if (!result.hasHit()) return std::nullopt;
    return Hit{result.m_closestHitFraction * ray.max_distance, from_bullet(result.m_hitPointWorld),
               from_bullet(result.m_hitNormalWorld), static_cast<ObjectId>(object->getUserIndex())};
}

}  // namespace

struct BulletQueries::State {
    BulletShapes shapes{false};
    std::deque<btCollisionObject> objects;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    /// Queries do not need the broad phase's overlapping pairs.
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
    // Inserting objects in spatial order would degenerate Bullet's tree to a list and take quadratic time.
    for (const std::size_t index : Random(1).shuffled(state_->objects.size()))
        state_->world.addCollisionObject(&state_->objects[index]);
    state_->broadphase.optimize();
}

BulletQueries::~BulletQueries() = default;

std::optional<Hit> BulletQueries::first_hit(const Ray& ray) const {
    btCollisionWorld::ClosestRayResultCallback result(to_bullet(ray.origin), to_bullet(ray.at(ray.max_distance)));
    state_->world.rayTest(result.m_rayFromWorld, result.m_rayToWorld, result);
    return hit_from_bullet(ray, result, result.m_collisionObject);
}

std::optional<Hit> BulletQueries::shape_cast(const Ray& ray, const QueryShape& shape) const {
    const auto sweep_with = [&](const btConvexShape& convex) {
        const btTransform from = to_bullet(Affine{shape.axes, ray.origin});
        const btTransform to = to_bullet(Affine{shape.axes, ray.at(ray.max_distance)});
        btCollisionWorld::ClosestConvexResultCallback result(from.getOrigin(), to.getOrigin());
        state_->world.convexSweepTest(&convex, from, to, result);
        return hit_from_bullet(ray, result, result.m_hitCollisionObject);
    };
    const auto radius = static_cast<btScalar>(shape.radius);
    if (!shape.is_round()) return sweep_with(btBoxShape(to_bullet(shape.half)));
    if (shape.half.y > 0) return sweep_with(btCapsuleShape(radius, static_cast<btScalar>(2 * shape.half.y)));
    return sweep_with(btSphereShape(radius));
}

std::size_t BulletQueries::count_all(const Ray& ray) const {
    btCollisionWorld::AllHitsRayResultCallback result(to_bullet(ray.origin), to_bullet(ray.at(ray.max_distance)));
    state_->world.rayTest(result.m_rayFromWorld, result.m_rayToWorld, result);
    return result.m_hitFractions.size();
}

}  // namespace hitlab
