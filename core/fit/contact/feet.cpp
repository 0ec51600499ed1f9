#include "core/fit/contact/feet.hpp"

#include "core/mesh/convex_hull.hpp"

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

}  // namespace hitlab::contact
