#include <cassert>

#include "core/asset/roles.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/wrap.hpp"
#include "core/scene/split.hpp"

namespace hitlab {
namespace {

Result<Shape> named_shape(NamedCollider collider, const Mesh& mesh) {
    switch (collider) {
        case NamedCollider::none:
        case NamedCollider::mesh: break;
        case NamedCollider::hull:
        case NamedCollider::hulls: return wrap(mesh.vertices, ColliderKind::hull);
        // It is a box already, so the slightest gain shows how it is turned.
        case NamedCollider::box: return bounding_box(mesh.vertices, 1e-6);
        case NamedCollider::sphere: return wrap(mesh.vertices, ColliderKind::sphere);
        case NamedCollider::capsule: return wrap(mesh.vertices, ColliderKind::capsule);
    }
    return MeshShape(mesh);
}

}  // namespace

Result<std::vector<Shape>> named_shapes(std::string_view name, const Mesh& mesh) {
    assert(!mesh.triangles.empty());
    const NamedCollider collider = Role::of(name).collider;
    std::vector<Shape> shapes;
    for (const Mesh& piece : collider == NamedCollider::hulls ? pieces_of(welded(mesh)) : std::vector{welded(mesh)}) {
        const Result<Shape> shape = named_shape(collider, piece);
        if (!shape) return fail_in(name, shape.error());
        shapes.push_back(*shape);
    }
    return shapes;
}

}  // namespace hitlab
