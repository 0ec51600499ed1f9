#include "core/fit/contact/steps.hpp"

#include "core/base/math.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/contact/piece.hpp"
#include "core/mesh/convex_hull.hpp"
#include "core/mesh/solid.hpp"

namespace hitlab::contact {
namespace {

/// An octagon keeps 92% of a round foot's margin.
constexpr int foot_directions = 8;

std::vector<Vec3> outermost_feet(const ContactChecker::Analysis& analysis) {
    std::vector<Vec3> feet;
    for (int i = 0; i < foot_directions; ++i) {
        const double angle = 2 * pi * i / foot_directions;
        const Vec3 outward(std::cos(angle), 0, std::sin(angle));
        Vec3 foot = std::ranges::max(analysis.base.feet, {}, [&](const Vec3& point) { return dot(point, outward); });
        foot.y = analysis.bounds.min.y;
        if (std::ranges::count(feet, foot) == 0) feet.push_back(foot);
    }
    return feet;
}

/// Returns the hull of `feet` and of as many of `others` as the limit allows, keeping those that add the most volume.
Result<Hull> hull_on_feet(std::span<const Vec3> feet, std::vector<Vec3> others, std::size_t max_vertices) {
    const auto points_without = [&](std::size_t left_out) {
        std::vector<Vec3> points(feet.begin(), feet.end());
        for (std::size_t i = 0; i < others.size(); ++i) {
            if (i != left_out) points.push_back(others[i]);
        }
        return points;
    };
    while (!others.empty() && feet.size() + others.size() > max_vertices) {
        std::vector<double> volumes;
        for (std::size_t i = 0; i < others.size(); ++i)
            volumes.push_back(convex_hull(points_without(i)).value_or(Mesh()).signed_volume());
        others.erase(others.begin() + (std::ranges::max_element(volumes) - volumes.begin()));
    }
    if (others.empty()) return fail("the limit of vertices leaves only the feet");
    return Hull::around(points_without(others.size()));
}

/// A slide must widen some opening by this share of its radius.
constexpr double min_widening = 0.03;
/// A jamb that fills this share of its box is offered as that box first.
constexpr double min_box_filling = 0.85;
/// The limit on calls of `is_acceptable`, each of which runs all checks.
constexpr int max_checks = 12;

/// Returns how far a part reaches into the openings, as the sum of the shares of their radii.
double narrowing_by(const Task& task, const Shape& part) {
    const World world(make_collider({part}));
    double total = 0;
    for (const Bore& bore : task.analysis.bores) {
        if (!bore.passage) continue;
        constexpr int stations = 16;
        double clear = bore.radius;
        for (int i = 0; i <= stations; ++i) {
            const Vec3 point =
                bore.center + bore.axis * std::lerp(bore.passage->x, bore.passage->y, 1.0 * i / stations);
            if (const std::optional<Hit> hit = closest_point(world, point, clear)) clear = hit->distance;
        }
        total += 1 - clear / bore.radius;
    }
    return total;
}

/// Clips a convex mesh at `level` along a unit direction, and returns the corners of what is below.
std::vector<Vec3> part_below(const Mesh& convex, const Vec3& direction, double level) {
    std::vector<Vec3> points;
    for (std::size_t triangle = 0; triangle < convex.triangles.size(); ++triangle) {
        const Corners corners = convex.corners(triangle);
        for (int i = 0; i < 3; ++i) {
            const Vec3& next = corners[(i + 1) % 3];
            const double from = dot(corners[i], direction) - level;
            const double to = dot(next, direction) - level;
            if (from <= 0) points.push_back(corners[i]);
            if (from < 0 && to > 0) points.push_back(mix(corners[i], next, from / (from - to)));
        }
    }
    return points;
}

/// Moves one hull's face along `direction` back to its next row of corners, and extends the parts that touched that
/// face. Returns nothing if there is no such seam, or if no opening gets wider.
std::optional<std::vector<Shape>> with_seam_slid(const Task& task, std::vector<Shape> parts, std::size_t jamb,
                                                 const Vec3& direction) {
    assert(jamb < parts.size());
    const Mesh before = surface_mesh(parts[jamb]);
    const double seam = extent_along(before.vertices, direction).y;
    double level = -infinity;
    for (const Vec3& corner : before.vertices) {
        if (const double along = dot(corner, direction); along < seam - task.flush) level = std::max(level, along);
    }
    // The curve of the arch would be left uncovered by more than the gap.
    if (seam - level > task.gap) return std::nullopt;
    const Result<Hull> upright = Hull::around(part_below(before, direction, level));
    if (!upright || narrowing_by(task, parts[jamb]) - narrowing_by(task, *upright) < min_widening) return std::nullopt;

    const Aabb reach = bounds(parts[jamb]).inflated(task.flush);
    parts[jamb] = *upright;
    bool has_neighbour = false;
    for (Shape& other : parts) {
        const ShapeType type = type_of(other);
        if (&other == &parts[jamb] || (type != ShapeType::hull && type != ShapeType::box) ||
            !bounds(other).overlaps(reach))
            continue;
        std::vector<Vec3> corners = surface_mesh(other).vertices;
        if (std::abs(extent_along(corners, direction).x - seam) > task.flush) continue;
        for (Vec3& corner : corners) {
            if (const double along = dot(corner, direction); along < seam + task.flush)
                corner += direction * (level - along);
        }
        const Result<Hull> longer = Hull::around(corners);
        if (!longer) return std::nullopt;
        other = type == ShapeType::box ? Shape(bounding_box(corners, task.frame)) : Shape(*longer);
        has_neighbour = true;
    }
    const auto has_too_many = [&](const Shape& part) {
        return type_of(part) == ShapeType::hull && std::ssize(surface_mesh(part).vertices) > task.options.hull_vertices;
    };
    if (!has_neighbour || std::ranges::any_of(parts, has_too_many)) return std::nullopt;
    return parts;
}

/// Returns the candidates for a moved seam, the simplest first.
std::vector<std::vector<Shape>> offers_of(const Task& task, const std::vector<Shape>& slid, std::size_t jamb) {
    const Box box = bounding_box(surface_mesh(slid[jamb]).vertices, task.frame);
    if (!task.allows(ShapeType::box) || volume_of(slid[jamb]) < min_box_filling * volume_of(box)) return {slid};
    std::vector<Shape> boxed = slid;
    boxed[jamb] = box;
    return {boxed, slid};
}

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

std::vector<Shape> with_feet(const Task& task, std::vector<Shape> parts) {
    const World world = [&] {
        std::vector<Instance> instances;
        for (const Shape& part : parts) instances.push_back({make_collider({part})});
        return World(instances);
    }();
    std::vector<std::vector<Vec3>> feet_of(parts.size());
    for (const Vec3& foot : outermost_feet(task.analysis)) {
        if (const std::optional<Hit> nearest = closest_point(world, foot)) feet_of[nearest->object].push_back(foot);
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (feet_of[i].empty() || type_of(parts[i]) != ShapeType::hull) continue;
        const Result<Hull> standing =
            hull_on_feet(feet_of[i], surface_mesh(parts[i]).vertices, task.options.hull_vertices);
        if (standing) parts[i] = *standing;
    }
    return parts;
}

std::vector<Shape> with_upright_jambs(const Task& task, std::vector<Shape> parts,
                                      const std::function<bool(const std::vector<Shape>&)>& is_acceptable) {
    int checks = 0;
    const auto is_taken = [&](const std::vector<Shape>& offer) {
        return ++checks <= max_checks && is_acceptable(offer);
    };
    const Mat3& axes = task.frame;
    for (std::size_t jamb = 0; jamb < parts.size(); ++jamb) {
        for (const Vec3& direction : {axes[0], -axes[0], axes[2], -axes[2], axes[1], -axes[1]}) {
            if (type_of(parts[jamb]) != ShapeType::hull) break;
            const std::optional<std::vector<Shape>> slid = with_seam_slid(task, parts, jamb, direction);
            if (!slid) continue;
            const std::vector<std::vector<Shape>> offers = offers_of(task, *slid, jamb);
            if (const auto taken = std::ranges::find_if(offers, is_taken); taken != offers.end()) parts = *taken;
        }
    }
    return parts;
}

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
