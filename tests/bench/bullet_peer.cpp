#include <btBulletCollisionCommon.h>

#include <deque>

#include "tests/bench/bench.hpp"

namespace hitlab::bench {
namespace {

btVector3 to_bullet(const glm::vec3& v) {
    return {v.x, v.y, v.z};
}

btTransform to_bullet(const Vec3& position, const glm::quat& q = no_rotation) {
    return btTransform({q.x, q.y, q.z, q.w}, to_bullet(glm::vec3(position)));
}

/// For the workloads' colliders: built-in shapes and meshes, unscaled.
class BulletPeer : public Peer {
public:
    BulletPeer(const Scene& scene, double radius, bool all_hits)
        : radius_(static_cast<float>(radius)), all_hits_(all_hits) {
        for (const ObjectId id : scene.all()) {
            auto& shape = shapes_[scene[id].collider.shape.get()];
            if (!shape) shape = convert(scene[id].collider.shape->parts().at(0));
            btCollisionObject& object = objects_.emplace_back();
            object.setCollisionShape(shape.get());
            object.setWorldTransform(to_bullet(scene[id].transform.position, scene[id].transform.rotation));
            world_.addCollisionObject(&object);
        }
        broadphase_.optimize();
    }

    [[nodiscard]] std::size_t cast(std::span<const Ray> rays) const override {
        std::size_t hits = 0;
        const btSphereShape ball(radius_);
        for (const Ray& ray : rays) {
            const btTransform from = to_bullet(ray.origin);
            const btTransform to = to_bullet(ray.at(ray.max_distance));
            if (radius_ > 0) {
                btCollisionWorld::ClosestConvexResultCallback result(from.getOrigin(), to.getOrigin());
                world_.convexSweepTest(&ball, from, to, result);
                hits += static_cast<std::size_t>(result.hasHit());
            } else if (all_hits_) {
                btCollisionWorld::AllHitsRayResultCallback result(from.getOrigin(), to.getOrigin());
                world_.rayTest(from.getOrigin(), to.getOrigin(), result);
                hits += result.m_hitFractions.size();
            } else {
                btCollisionWorld::ClosestRayResultCallback result(from.getOrigin(), to.getOrigin());
                world_.rayTest(from.getOrigin(), to.getOrigin(), result);
                hits += static_cast<std::size_t>(result.hasHit());
            }
        }
        return hits;
    }

private:
    std::unique_ptr<btCollisionShape> convert(const Shape& shape) {
        if (const auto* sphere = std::get_if<Sphere>(&shape)) return std::make_unique<btSphereShape>(sphere->radius);
        if (const auto* capsule = std::get_if<Capsule>(&shape))
            return std::make_unique<btCapsuleShape>(capsule->radius, distance(capsule->a, capsule->b));
        if (const auto* box = std::get_if<Box>(&shape))
            return std::make_unique<btBoxShape>(to_bullet(glm::vec3(box->half)));
        const Mesh& mesh = std::get<MeshShape>(shape).mesh();
        btTriangleMesh& triangles = meshes_.emplace_back();
        for (const auto& [a, b, c] : mesh.triangles)
            triangles.addTriangle(to_bullet(mesh.vertices[a]).getOrigin(), to_bullet(mesh.vertices[b]).getOrigin(),
                                  to_bullet(mesh.vertices[c]).getOrigin());
        return std::make_unique<btBvhTriangleMeshShape>(&triangles, true);
    }

    float radius_;
    bool all_hits_;
    std::deque<btTriangleMesh> meshes_;
    std::map<const Collider*, std::unique_ptr<btCollisionShape>> shapes_;
    std::deque<btCollisionObject> objects_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btCollisionWorld world_{&dispatcher_, &broadphase_, &configuration_};
};

}  // namespace

std::unique_ptr<Peer> bullet_peer(const Scene& scene, double radius, bool all_hits) {
    return std::make_unique<BulletPeer>(scene, radius, all_hits);
}

}  // namespace hitlab::bench
