#include "core/fit/wrap.hpp"

#include "core/fit/bounding.hpp"

namespace hitlab {

Result<Shape> wrap(std::span<const Vec3> points, ColliderKind kind) {
    if (points.empty()) return fail("there are no points to wrap");
    switch (kind) {
        case ColliderKind::sphere: return bounding_sphere(points);
        case ColliderKind::capsule: return bounding_capsule(points);
        case ColliderKind::box: return bounding_box(points);
        case ColliderKind::hull: return Hull::around(points);
        default: return fail("{} is not a single solid shape", name_of(kind));
    }
}

}  // namespace hitlab
