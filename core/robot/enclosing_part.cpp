#include "core/robot/enclosing_part.hpp"

#include <queue>

#include "core/fit/bounding.hpp"
#include "core/fit/contact/steps.hpp"

namespace hitlab {
namespace {

/// Every part clears its points by this share of their size. That outlasts the merging of a polytope's corners, and the
/// floats of a mesh file or an engine.
constexpr double safety_margin = 1e-5;
/// A hull whose corners are within this share of its size is not refined further.
constexpr double hull_tolerance = 5e-4;
/// The hull that guides the choice of faces has this many corners.
constexpr std::size_t guide_corners = 160;
/// The most significant of those are enough to turn a box by.
constexpr std::size_t box_corners = 48;
/// A flat face that has this share of a hull's area is kept exactly.
constexpr double large_face_share = 0.025;

/// A rough hull and a box of some points.
struct Guide {
    explicit Guide(std::span<const Vec3> points)
        : size(std::max(Aabb::of(points).diagonal(), 1e-9)),
          hull(contact::rough_hull(points, hull_tolerance * size / 4, guide_corners)),
          box(bounding_box(
              points, bounding_box(std::span(hull.corners).first(std::min(hull.corners.size(), box_corners))).axes)),
          margin(safety_margin * size + 1e-7 * max_magnitude(box.center)) {}

    double size;
    contact::RoughHull hull;
    Box box;
    double margin;
};

/// Returns the normals of the large flat faces, the largest first.
std::vector<Vec3> large_face_normals(const contact::RoughHull& hull) {
    std::vector<std::pair<double, Vec3>> faces;
    double total = 0;
    for (std::size_t i = 0; i < hull.facets.size(); ++i) {
        const double area = length(area_normal(hull.facets[i]));
        const auto same = std::ranges::find_if(
            faces, [&](const auto& face) { return dot(face.second, hull.planes[i].normal) > contact::identical; });
        (same == faces.end() ? faces.emplace_back(0, hull.planes[i].normal) : *same).first += area;
        total += area;
    }
    std::ranges::stable_sort(faces, std::greater(), &std::pair<double, Vec3>::first);
    std::vector<Vec3> normals;
    for (const auto& [area, normal] : faces) {
        if (area >= large_face_share * total) normals.push_back(normal);
    }
    return normals;
}

// The hull starts as a box. Its corner that is farthest from the points is cut off by a plane that touches them, again
// and again. Unlike a hull of some of the points, it is never too small.
Shape hull_along(const Guide& guide, std::span<const Vec3> points, int max_vertices, double padding,
                 std::span<const Vec3> normals) {
    const double clearance = guide.margin + padding;
    contact::Polytope solid({guide.box.center, guide.box.half + clearance, guide.box.axes});
    std::vector<Vec3> corners = solid.corners();
    const std::vector<Plane>& planes = guide.hull.planes;
    const auto cut = [&](const Vec3& normal) {
        const Plane plane{normal, extent_along(points, normal).y + clearance};
        if (extent_along(corners, normal).y < plane.offset + guide.margin) return true;
        contact::Polytope next = solid;
        next.clip(plane);
        std::vector<Vec3> more = next.corners();
        if (std::ssize(more) > max_vertices) return false;
        std::tie(solid, corners) = std::pair(std::move(next), std::move(more));
        return true;
    };
    for (const Vec3& normal : large_face_normals(guide.hull)) {
        if (3 * std::ssize(corners) < max_vertices) cut(normal);
    }
    for (const Vec3& normal : normals) {
        if (3 * std::ssize(corners) < 2 * std::ptrdiff_t{max_vertices}) cut(normal);
    }
    // Cutting only lowers how far the corners stand out beyond a plane, so a stale figure is an upper bound.
    std::priority_queue<std::pair<double, std::size_t>> by_excess;
    for (std::size_t i = 0; i < planes.size(); ++i) by_excess.emplace(infinity, i);
    while (!by_excess.empty() && by_excess.top().first > clearance + hull_tolerance * guide.size) {
        const std::size_t index = by_excess.top().second;
        by_excess.pop();
        const double excess = extent_along(corners, planes[index].normal).y - planes[index].offset;
        if (excess <= clearance + hull_tolerance * guide.size) continue;
        if (!by_excess.empty() && excess < by_excess.top().first) {
            by_excess.emplace(excess, index);
        } else if (!cut(planes[index].normal)) {
            break;
        }
    }
    const Result<Hull> hull = Hull::around(corners);
    return hull ? Shape(*hull) : padded_part(guide.box, clearance);
}

double farthest_outside(const Shape& primitive, std::span<const Vec3> points) {
    double farthest = 0;
    for (const Vec3& point : points) farthest = std::max(farthest, -contact::depth_in(primitive, point));
    return farthest;
}

/// Returns the smallest allowed primitive around the guide's corners, which the other points may stick out of.
std::optional<Shape> best_primitive(const Guide& guide, const PartStyle& style) {
    const std::vector<Vec3>& corners = guide.hull.corners;
    std::vector<Shape> parts;
    if (style.allows(ShapeType::box)) parts.emplace_back(guide.box);
    if (style.allows(ShapeType::sphere)) parts.emplace_back(bounding_sphere(corners));
    if (style.allows(ShapeType::capsule))
        parts.emplace_back(bounding_capsule(corners, guide.box.axes[largest_axis(guide.box.half)]));
    for (int axis = 0; axis < 3 && style.allows(ShapeType::cylinder); ++axis) {
        Cylinder cylinder = bounding_cylinder(corners, guide.box.axes[axis]);
        cylinder.b += guide.box.axes[axis] * guide.margin;
        parts.emplace_back(cylinder);
    }
    if (parts.empty()) return std::nullopt;
    return std::ranges::min(parts, {}, [&](const Shape& part) { return volume_of(padded_part(part, guide.margin)); });
}

}  // namespace

Shape padded_part(const Shape& solid, double padding) {
    if (padding == 0) return solid;
    return match(
        solid,
        [&](const Sphere& sphere) -> Shape {
            return Sphere{sphere.center, sphere.radius + padding};
        },
        [&](const Capsule& capsule) -> Shape {
            return Capsule{capsule.a, capsule.b, capsule.radius + padding};
        },
        [&](const Box& box) -> Shape {
            return Box{box.center, box.half + padding, box.axes};
        },
        [&](const Cylinder& cylinder) -> Shape {
            const Vec3 along = normalize(cylinder.b - cylinder.a) * padding;
            return Cylinder{cylinder.a - along, cylinder.b + along, cylinder.radius + padding};
        },
        [&](const Faceted auto& hull) {
            const std::vector<Vec3>& corners = hull.mesh().vertices;
            return enclosing_hull(
                corners, std::clamp(static_cast<int>(corners.size()), LinkRule::min_vertices, LinkRule::max_vertices),
                padding);
        });
}

Shape enclosing_hull(std::span<const Vec3> points, int max_vertices, double padding) {
    assert(!points.empty() && max_vertices >= LinkRule::min_vertices);
    return hull_along(Guide(points), points, max_vertices, padding, {});
}

Shape enclosing_part(std::span<const Vec3> points, const PartStyle& style, std::span<const Vec3> normals) {
    assert(!points.empty() && !style.shapes.empty());
    const Guide guide(points);
    const double padding = std::max(style.padding, style.min_thickness / 2 - min_component(guide.box.half));
    std::optional<Shape> hull;
    if (style.allows(ShapeType::hull)) hull = hull_along(guide, points, style.vertices, padding, normals);
    const double excess = normals.empty() ? style.primitive_excess : 1;
    const auto is_too_large = [&](const Shape& part) { return hull && volume_of(part) > excess * volume_of(*hull); };
    const std::optional<Shape> rough = best_primitive(guide, style);
    if (!rough || is_too_large(*rough)) return hull.value();
    const Shape primitive = padded_part(*rough, farthest_outside(*rough, points) + guide.margin + padding);
    return is_too_large(primitive) ? hull.value() : primitive;
}

}  // namespace hitlab
