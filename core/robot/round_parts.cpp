// Finds the wheels and the ball feet of a robot, which must roll as smoothly in a simulator as they do on the floor.

#include "core/fit/bounding.hpp"
#include "core/fit/common/distance.hpp"
#include "core/robot/enclosing_part.hpp"

namespace hitlab {
namespace {

/// A tread, or a polygon of twelve sides, varies by less than this share of its radius.
constexpr double roundness = 0.05;
/// What is nearer to the axis than this share of the radius is a hub or an axle, and may stick out of a wheel.
constexpr double hub_share = 0.6;
/// A hub that widens a wheel by less than this share is taken into its cylinder.
constexpr double hub_widening = 0.25;
/// The surface within this many radii of a ball's centre, on its far side, belongs to the ball.
constexpr double ball_reach = 1.3;
/// A ball may be this much larger or smaller than the sphere that the makers gave it.
constexpr double ball_change = 0.2;
/// A foot with a tread or flat sides still reaches this share of its ball's radius. A head in a crude sphere does not.
constexpr double ball_fill = 0.7;
constexpr double round_margin = 1e-6;

std::optional<Shape> wheel_around(std::span<const Vec3> points, const Vec3& center, const Vec3& axis) {
    constexpr int directions = 45;
    const Mat3 basis = basis_around(axis);
    const auto radius_of = [&](const Vec3& point) { return length(cross(point - center, axis)); };
    const double radius = radius_of(std::ranges::max(points, {}, radius_of));
    for (int i = 0; i < directions; ++i) {
        const Vec3 outward = basis * Vec3(std::cos(2 * pi * i / directions), std::sin(2 * pi * i / directions), 0);
        if (!(extent_along(points, outward).y - dot(center, outward) > (1 - roundness) * radius)) return std::nullopt;
    }
    std::vector<Vec3> tyre;
    std::ranges::copy_if(points, std::back_inserter(tyre),
                         [&](const Vec3& point) { return radius_of(point) > hub_share * radius; });
    const Vec2 whole = extent_along(points, axis), narrow = extent_along(tyre, axis);
    const Vec2 ends =
        (whole.y - whole.x <= (1 + hub_widening) * (narrow.y - narrow.x) ? whole : narrow) - dot(center, axis);
    const double margin = round_margin * radius;
    return Cylinder{center + axis * (ends.x - margin), center + axis * (ends.y + margin), radius + margin};
}

/// Returns the smallest sphere around the end of a link that `guess` roughly has, if that is of about the same size.
std::optional<Sphere> ball_near(std::span<const Vec3> points, const Sphere& guess, const Vec3& joint) {
    const Vec3 outward = normalize_or(guess.center - joint, Vec3(0));
    std::vector<Vec3> cap;
    for (const Vec3& point : points) {
        const bool is_near = distance(point, guess.center) <= ball_reach * guess.radius;
        const double height = dot(point - guess.center, outward);
        if (!is_near && height > guess.radius / 2) return std::nullopt;
        if (is_near && (height >= 0 || distance(point, guess.center) <= (1 + roundness) * guess.radius))
            cap.push_back(point);
    }
    if (cap.empty()) return std::nullopt;
    Sphere ball = bounding_sphere(cap);
    ball.radius *= 1 + round_margin;
    const auto is_filled = [&](const Vec3& direction) {
        return dot(direction, outward) < 0 ||
               extent_along(cap, direction).y - dot(ball.center, direction) > ball_fill * ball.radius;
    };
    const bool is_alike = std::abs(ball.radius - guess.radius) <= ball_change * guess.radius;
    return is_alike && std::ranges::all_of(even_directions(80), is_filled) ? std::optional(ball) : std::nullopt;
}

/// Fits a sphere by least squares. Its radius is not a number if the points lie in a plane.
Sphere sphere_through(std::span<const Vec3> points) {
    glm::dmat4 normal(0);
    glm::dvec4 right(0);
    for (const Vec3& point : points) {
        const glm::dvec4 row(2.0 * (point - points[0]), 1);
        normal += outerProduct(row, row);
        right += row * length_squared(point - points[0]);
    }
    const glm::dvec4 solved = inverse(normal) * right;
    return {points[0] + Vec3(solved), std::sqrt(solved.w + length_squared(Vec3(solved)))};
}

/// Returns whether nearly half of a sphere, on the side of `outward`, is the link's outer surface.
bool shows_half_of(const World& surface, const Sphere& sphere, const Vec3& outward) {
    static const std::vector<Vec3> directions = even_directions(80);
    return std::ranges::all_of(directions, [&](const Vec3& direction) {
        if (dot(direction, outward) < 0.25) return true;
        const std::optional<Hit> hit =
            raycast(surface, {sphere.center + direction * (2 * sphere.radius), -direction}, two_sided);
        return hit && std::abs(hit->distance - sphere.radius) < roundness * sphere.radius;
    });
}

std::optional<Sphere> ball_at_tip(const Link& link, std::span<const Vec3> points, const Vec3& joint) {
    const ColliderPtr& shape = link.visual ? link.visual : link.collision;
    const World surface(shape);
    const Vec3 tip = std::ranges::max(points, {}, [&](const Vec3& point) { return length_squared(point - joint); });
    const double size = shape->bounds().diagonal();
    std::vector<Vec3> near(points.begin(), points.end());
    for (int step = 0; step < 9; ++step) {
        std::erase_if(near, [&](const Vec3& point) { return distance(point, tip) > size * std::pow(0.6, step); });
        const Sphere guess = sphere_through(near);
        if (guess.radius < size &&
            shows_half_of(surface, guess, normalize_or(guess.center - joint, normalize(tip - guess.center))))
            return ball_near(points, guess, joint);
    }
    return std::nullopt;
}

/// An arm's last joint may make more than a turn too, but it has limits, and more joints above it than a wheel has.
bool is_a_flange(const Robot& robot, int body) {
    constexpr int min_arm_joints = 5;
    int joints = 0;
    for (int link = body; link > 0; link = robot.parent_of(link))
        joints += static_cast<int>(robot.links[link].has_value());
    return joints >= min_arm_joints && robot.links[body].joint != JointType::continuous;
}

}  // namespace

std::optional<Shape> round_part_of(const Robot& robot, int index, std::span<const Vec3> points,
                                   const PartStyle& style) {
    assert(!points.empty());
    const Link& link = robot.links[index];
    const int body = robot.body_of(index);
    const Joint& joint = robot.tree.joints[body];
    const std::vector<Affine> places = robot.places(robot.rest_values());
    const Affine from_body = body == index ? Affine{} : places[index].inverse() * places[body];
    const Vec3 pivot = from_body(joint.anchor);
    const std::span<const Part> own = link.collision ? std::span(link.collision->parts()) : std::span<const Part>();
    const bool is_at_an_end = robot.is_extremity(index);

    if (const std::optional<Sphere> ball =
            is_at_an_end && style.has_balls ? ball_at_tip(link, points, pivot) : std::nullopt)
        return *ball;
    const bool spins = robot.links[body].has_value() && !joint.slides && joint.upper - joint.lower >= 2 * pi;
    if (style.has_wheels && spins && is_at_an_end && !is_a_flange(robot, body)) {
        if (std::optional<Shape> wheel = wheel_around(points, pivot, normalize(from_body.linear * joint.axis)))
            return wheel;
    }
    // The makers' geometry shows what is meant to be round: a foot with a tread, or a caster that is bolted on.
    for (const Shape& part : own) {
        const auto* const sphere = std::get_if<Sphere>(&part);
        const bool is_a_foot = sphere && style.has_balls && (is_at_an_end || own.size() == 1);
        if (const std::optional<Sphere> ball = is_a_foot ? ball_near(points, *sphere, pivot) : std::nullopt)
            return *ball;
        const auto* const cylinder = std::get_if<Cylinder>(&part);
        if (cylinder && own.size() == 1 && style.has_wheels && is_at_an_end)
            return wheel_around(points, cylinder->a, normalize(cylinder->b - cylinder->a));
    }
    return std::nullopt;
}

}  // namespace hitlab
