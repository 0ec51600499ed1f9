#include "core/fit/contact/seams.hpp"

#include <cassert>

#include "core/fit/bounding.hpp"

namespace hitlab::contact {
namespace {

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

}  // namespace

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

}  // namespace hitlab::contact
