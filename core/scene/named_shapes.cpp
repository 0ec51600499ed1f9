#include <cassert>

#include "core/asset/roles.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/wrap.hpp"
#include "core/scene/split.hpp"

namespace hitlab {
namespace {

Result<Shape> collider_shape(MeshColliderType collider, const Mesh& mesh) {
    switch (collider) {
        case MeshColliderType::none:
        case MeshColliderType::mesh: break;
        case MeshColliderType::hull:
        case MeshColliderType::hulls: return wrap(mesh.vertices, ColliderKind::hull);
        // The mesh is already a box, so even the slightest gain in volume reveals its orientation.
        case MeshColliderType::box: return bounding_box(mesh.vertices, 1e-6);
        case MeshColliderType::sphere: return wrap(mesh.vertices, ColliderKind::sphere);
        case MeshColliderType::capsule: return wrap(mesh.vertices, ColliderKind::capsule);
    }
    return MeshShape(mesh);
}

}  // namespace

Result<std::vector<Shape>> collider_shapes(MeshColliderType collider, const Mesh& mesh) {
    assert(!mesh.triangles.empty());
    std::vector<Shape> shapes;
    for (const Mesh& piece :
         collider == MeshColliderType::hulls ? pieces_of(welded(mesh)) : std::vector{welded(mesh)}) {
        HITLAB_TRY(shape, collider_shape(collider, piece));
        shapes.push_back(shape);
    }
    return shapes;
}

Result<std::vector<Shape>> named_shapes(std::string_view name, const Mesh& mesh) {
    Result<std::vector<Shape>> shapes = collider_shapes(NameMeaning::of(name).collider, mesh);
    if (!shapes) return fail_in(name, shapes.error());
    return shapes;
}

}  // namespace hitlab
