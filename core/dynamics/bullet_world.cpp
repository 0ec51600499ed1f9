#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>

#include "core/dynamics/bullet_shapes.hpp"
#include "core/geometry/nearest.hpp"
#include "core/mesh/adjacency.hpp"

namespace hitlab {
namespace {

/// Gives a contact its triangle's face normal, unless it lies on an active edge. Returns whether it did.
bool smooth_contact(const btPersistentManifold& manifold, btManifoldPoint& point, const ActiveEdges& edges) {
    const auto triangle = static_cast<std::size_t>(point.m_index1);
    if (triangle >= edges.mesh().triangles.size()) return false;
    const btTransform& place = manifold.getBody1()->getWorldTransform();
    const Vec3 center = from_bullet(place.invXform(manifold.getBody0()->getWorldTransform().getOrigin()));
    const std::optional<Vec3> normal =
        edges.face_normal(triangle, from_bullet(point.m_localPointB), center, manifold.getContactBreakingThreshold());
    if (!normal) return false;
    // The point on the dynamic body stays, and the point on the mesh moves to its projection along the normal.
    point.m_normalWorldOnB = place.getBasis() * to_bullet(*normal);
    point.m_distance1 = (point.m_positionWorldOnA - point.m_positionWorldOnB).dot(point.m_normalWorldOnB);
    point.m_positionWorldOnB = point.m_positionWorldOnA - point.m_normalWorldOnB * point.m_distance1;
    point.m_localPointB = place.invXform(point.m_positionWorldOnB);
    return true;
}

void add_contact(btPersistentManifold& manifold, const btManifoldPoint& like, const btVector3& on_mesh, btScalar gap) {
    const auto wrap = [](const btCollisionObject* body) {
        return btCollisionObjectWrapper(nullptr, body->getCollisionShape(), body, body->getWorldTransform(), -1, -1);
    };
    const btCollisionObjectWrapper moving = wrap(manifold.getBody0());
    const btCollisionObjectWrapper mesh = wrap(manifold.getBody1());
    btManifoldResult result(&moving, &mesh);
    result.setPersistentManifold(&manifold);
    result.setShapeIdentifiersA(like.m_partId0, like.m_index0);
    result.setShapeIdentifiersB(like.m_partId1, like.m_index1);
    result.addContactPoint(like.m_normalWorldOnB, on_mesh, gap);
}

/// Returns a part's shape and world transform. For a body that is not a compound, the index is ignored.
std::pair<const btCollisionShape*, btTransform> part_of(const btCollisionObject& body, int index) {
    if (!body.getCollisionShape()->isCompound()) return {body.getCollisionShape(), body.getWorldTransform()};
    const auto& compound = static_cast<const btCompoundShape&>(*body.getCollisionShape());
    index = std::clamp(index, 0, compound.getNumChildShapes() - 1);
    return {compound.getChildShape(index), body.getWorldTransform() * compound.getChildTransform(index)};
}

}  // namespace

void MeshAwareWorld::performDiscreteCollisionDetection() {
    btDiscreteDynamicsWorld::performDiscreteCollisionDetection();
    for (int i = 0; i < m_dispatcher1->getNumManifolds(); ++i) {
        btPersistentManifold& manifold = *m_dispatcher1->getManifoldByIndexInternal(i);
        // A mesh is always the second body of a manifold.
        const auto* edges = static_cast<const ActiveEdges*>(manifold.getBody1()->getCollisionShape()->getUserPointer());
        const btCollisionObject& body = *manifold.getBody0();
        if (!edges || !body.isActive()) continue;
        std::optional<btManifoldPoint> on_face;
        for (int k = 0; k < manifold.getNumContacts(); ++k) {
            if (smooth_contact(manifold, manifold.getContactPoint(k), *edges)) on_face = manifold.getContactPoint(k);
        }
        // Three contact points are enough for a stable rest.
        if (on_face && manifold.getNumContacts() < 3) add_lowest_points(manifold, *on_face);
    }
}

// The corners of a face that lies nearly flat on the plane are the support points in directions tilted slightly from
// straight down. A cylinder gets almost no tilt, or its round side would get corners too.
void MeshAwareWorld::add_lowest_points(btPersistentManifold& manifold, const btManifoldPoint& first) const {
    const btCollisionShape* shape = nullptr;
    btTransform place;
    std::tie(shape, place) = part_of(*manifold.getBody0(), first.m_index0);
    const bool has_flat_faces = shape->isPolyhedral() || shape->getShapeType() == CYLINDER_SHAPE_PROXYTYPE;
    if (!has_flat_faces) return;

    const double reach = manifold.getContactBreakingThreshold();
    const Mat3 frame = basis_around(normalize(from_bullet(first.m_normalWorldOnB)));
    const auto add_farthest = [&](const Vec3& direction) {
        const btVector3 local_direction = to_bullet(frame * direction) * place.getBasis();
        const btVector3 point =
            place(static_cast<const btConvexShape*>(shape)->localGetSupportingVertex(local_direction));
        const btScalar gap = (point - first.m_positionWorldOnB).dot(first.m_normalWorldOnB);
        const btVector3 on_plane = point - first.m_normalWorldOnB * gap;
        // The mesh may end before this point of its plane.
        const Ray through{from_bullet(on_plane) + frame[2] * reach, -frame[2], 2 * reach};
        if (gap <= reach && any_hit(static_world_, through, 0, {all_layers, true}))
            add_contact(manifold, first, on_plane, gap);
    };

    constexpr int directions = 8;
    const double lean = shape->isPolyhedral() ? 0.1 : 0.002;
    for (int i = 0; i < directions; ++i) {
        // The directions avoid the axes, along which a box's corners would tie.
        const double angle = 2 * pi * (i + 0.5) / directions;
        add_farthest({lean * std::cos(angle), lean * std::sin(angle), -1});
    }
}

ActiveEdges::ActiveEdges(const Mesh& mesh) : mesh_(welded(mesh)), sides_(3 * mesh.triangles.size()) {
    // The sine of 5 degrees. A flatter ridge is inactive, so that bodies slide over it.
    constexpr double min_sine = 0.087;
    const Adjacency adjacency(mesh_);
    for (std::uint32_t side = 0; side < sides_.size(); ++side) {
        const Vec3& start = mesh_.vertices[vertex_at(mesh_, side)];
        const Vec3 along = normalize_or(mesh_.vertices[vertex_at(mesh_, Adjacency::next(side))] - start, Vec3(0));
        const Vec3 front = normalize_or(area_normal(mesh_.corners(side / 3)), Vec3(0));
        sides_[side] = from_front | from_behind;
        // A neighbour deactivates the edge on the side that it leans toward, and on both sides if it is coplanar.
        for (std::uint32_t other = adjacency.across(side); other != side; other = adjacency.across(other)) {
            const Vec3 tip = mesh_.vertices[vertex_at(mesh_, Adjacency::previous(other))] - start;
            const Vec3 lean = normalize_or(tip - along * dot(tip, along), Vec3(0));
            const double rise = dot(lean, front);
            const double allowance = dot(lean, cross(along, front)) > 0 ? min_sine : -min_sine;
            if (rise > -allowance) sides_[side] &= from_behind;
            if (rise < allowance) sides_[side] &= from_front;
        }
    }
}

std::optional<Vec3> ActiveEdges::face_normal(std::size_t triangle, const Vec3& point, const Vec3& center,
                                             double margin) const {
    assert(triangle < mesh_.triangles.size());
    const Corners corners = mesh_.corners(triangle);
    const Vec3 front = normalize_or(area_normal(corners), Vec3(0));
    if (front == Vec3(0)) return std::nullopt;
    const bool is_in_front = dot(center - corners[0], front) >= 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const bool is_active = (sides_[3 * triangle + i] & (is_in_front ? from_front : from_behind)) != 0;
        if (is_active && distance(nearest_on_segment(corners[i], corners[(i + 1) % 3], point), point) <= margin)
            return std::nullopt;
    }
    return is_in_front ? front : -front;
}

}  // namespace hitlab
