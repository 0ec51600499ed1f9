#include "core/fit/contact/steps.hpp"

namespace hitlab::contact {
namespace {

Shape grown_box(const Box& box, double margin, const Vec2& levels) {
    if (box.axes[1] != upward) return Box{box.center, box.half + margin, box.axes};
    return Box{{box.center.x, (levels.x + levels.y) / 2, box.center.z},
               {box.half.x + margin, (levels.y - levels.x) / 2, box.half.z + margin},
               box.axes};
}

Shape grown_cylinder(const Cylinder& cylinder, double margin, const Vec2& levels) {
    const Vec3 along = normalize(cylinder.b - cylinder.a);
    Cylinder larger{cylinder.a - along * margin, cylinder.b + along * margin, cylinder.radius + margin};
    if (std::abs(along.y) == 1) {
        larger.a.y = levels.x;
        larger.b.y = levels.y;
    }
    return *Hull::of(larger);
}

/// Offsetting a hull's faces splits each corner where more than three meet. Scaling does not, but overshoots on a
/// slender hull, so it is used only for a tiny margin, or where there would be too many corners.
std::vector<Vec3> grown_corners(const Mesh& hull, double margin, const Vec2& levels, int max_corners) {
    std::vector<Plane> planes = face_planes(hull);
    const Aabb box = hull.bounds();
    Vec3 center(0);
    for (const Vec3& corner : hull.vertices) center += corner / static_cast<double>(hull.vertices.size());
    const double growth = margin / -height_above(planes, center);

    for (Plane& plane : planes) plane.offset += margin;
    planes.insert(planes.end(), {{-upward, -levels.x}, {upward, levels.y}});
    std::vector<Vec3> corners = Polytope({box.center(), box.size() / 2.0 + margin}).clipped_by(planes).corners();
    if (growth > 1e-3 && std::ssize(corners) <= max_corners) return corners;
    corners = hull.vertices;
    for (Vec3& corner : corners) corner += (corner - center) * growth;
    return corners;
}

}  // namespace

Shape grown(const Shape& part, double margin, const Aabb& model, int max_corners) {
    assert(is_solid(part) && margin >= 0);
    const Aabb box = bounds(part);
    // The limits lie just past the bounds, so that rounding leaves nothing outside.
    const Aabb limits = model.inflated(1e-9 * model.diagonal());
    const Vec2 levels(std::min(box.min.y, std::max(box.min.y - margin, limits.min.y)),
                      std::max(box.max.y, std::min(box.max.y + margin, limits.max.y)));
    return match(
        part,
        [&](const Sphere& sphere) -> Shape {
            return Sphere{sphere.center, sphere.radius + margin};
        },
        [&](const Capsule& capsule) -> Shape {
            return Capsule{capsule.a, capsule.b, capsule.radius + margin};
        },
        [&](const Box& solid) { return grown_box(solid, margin, levels); },
        [&](const Cylinder& cylinder) { return grown_cylinder(cylinder, margin, levels); },
        [&](const Faceted auto& hull) {
            const Result<Hull> larger = Hull::around(grown_corners(hull.mesh(), margin, levels, max_corners));
            return larger ? Shape(*larger) : part;
        });
}

}  // namespace hitlab::contact
