#include "core/geometry/cylinder.hpp"

namespace hitlab {
namespace {

constexpr double few_ulps = 0x1p-50;
/// Both searches below are Newton's method, which takes about five steps. At a double root, as where a sphere only
/// grazes, it gains one bit a step, and so still ends within this many.
constexpr int max_newton_steps = 100;

Vec3 across(const Vec3& v, const Vec3& axis) {
    return v - axis * (dot(v, axis) / length_squared(axis));
}

/// Returns the matrix that maps the unit cylinder along Z onto this one.
Mat3 unit_frame(const Cylinder& cylinder) {
    assert(cylinder.radius > 0 && cylinder.a != cylinder.b);
    const Mat3 basis = basis_around(normalize(cylinder.b - cylinder.a));
    return {basis[0] * cylinder.radius, basis[1] * cylinder.radius, (cylinder.b - cylinder.a) * 0.5};
}

/// Returns the (cos t, sin t) of the point (a cos t, b sin t) that is nearest to `point`. It requires a >= b and a
/// point with no negative coordinate.
///
/// That vector is (a x / (s + a^2 - b^2), b y / s) for the one s > 0 that gives it unit length (Eberly, "Distance from
/// a Point to an Ellipse, an Ellipsoid, or a Hyperellipsoid"). One over its length is concave in s and nearly linear,
/// so Newton's method converges from below without overshooting.
Vec2 nearest_phase(double a, double b, const Vec2& point) {
    const double spread = (a - b) * (a + b);
    // On the major axis the root can be s = 0. A tiny offset gives the same answer without a special case.
    const Vec2 pull(a * point.x, b * std::max(point.y, 1e-30 * b));
    double s = std::max(pull.y, pull.x - spread);
    Vec2 phase(0);
    for (int step = 0; step < max_newton_steps; ++step) {
        phase = pull / Vec2(s + spread, s);
        const double size = length(phase);
        if (size - 1 <= few_ulps) break;
        s += (size - 1) * square(size) / (square(phase.x) / (s + spread) + square(phase.y) / s);
    }
    return normalize(phase);
}

}  // namespace

std::optional<Touch> ray_entry(const Cylinder& cylinder, const Vec3& origin, const Vec3& direction, double slack) {
    const double half_height = distance(cylinder.a, cylinder.b) / 2;
    Vec3 axis = (cylinder.b - cylinder.a) * (0.5 / half_height);
    if (dot(axis, direction) < 0) axis = -axis;
    // Work from the line's closest approach to the centre, so that a distant origin loses no precision.
    const Vec3 offset = origin - (cylinder.a + cylinder.b) * 0.5;
    const double approach = -dot(offset, direction) / length_squared(direction);
    const Vec3 start = offset + direction * approach;

    // Clip the line to the slab between the caps.
    const double height = dot(start, axis);
    const double climb = dot(direction, axis);
    const double rate = 1 / (climb + 1e-100);
    const double enters_slab = (-half_height - slack - height) * rate;
    const double leaves_slab = (half_height + slack - height) * rate;
    const Touch at_end{approach + (-half_height - height) * rate, -axis};

    // Clip it to the infinite cylinder, starting from the line's closest approach to the axis.
    const Vec3 aside = start - axis * height;
    const Vec3 drift = direction - axis * climb;
    const double drift_squared = length_squared(drift);
    const bool is_parallel = drift_squared <= square(few_ulps * climb);
    const double middle = is_parallel ? 0 : -dot(aside, drift) / drift_squared;
    const Vec3 nearest = aside + drift * middle;
    const double room = square(cylinder.radius + slack) - length_squared(nearest);
    if (!(room >= 0)) return std::nullopt;
    if (is_parallel) return at_end;
    const double half_chord = std::sqrt(room / drift_squared);
    if (middle - half_chord > leaves_slab || middle + half_chord < enters_slab) return std::nullopt;
    if (enters_slab >= middle - half_chord) return at_end;

    const double depth = std::sqrt(std::max(square(cylinder.radius) - length_squared(nearest), 0.0) / drift_squared);
    return Touch{approach + std::min(middle - depth, leaves_slab), normalize(nearest - drift * depth)};
}

OvalCylinder::Ellipse::Ellipse(Vec3 u, Vec3 v) {
    const double uu = length_squared(u);
    const double vv = length_squared(v);
    if (const double uv = dot(u, v); square(uv) > square(few_ulps) * uu * vv) {
        // Shift t to the curve's farthest point, which makes u and v orthogonal.
        const double t = std::atan2(2 * uv, uu - vv) / 2;
        const Vec3 longest = u * std::cos(t) + v * std::sin(t);
        v = across(v * std::cos(t) - u * std::sin(t), longest);
        u = longest;
    } else if (uu < vv) {
        std::swap(u, v);
    }
    major_radius = length(u);
    minor_radius = std::min(length(v), major_radius);
    major_axis = u / major_radius;
    minor_axis = normalize(v);
}

Touch OvalCylinder::Ellipse::nearest_edge(const Vec3& point) const {
    const Vec2 flat(dot(point, major_axis), dot(point, minor_axis));
    if (major_radius - minor_radius <= few_ulps * major_radius) {
        const double size = length(flat);
        return {size - major_radius, size > 0 ? (major_axis * flat.x + minor_axis * flat.y) / size : major_axis};
    }
    const Vec2 phase = nearest_phase(major_radius, minor_radius, abs(flat));
    const Vec2 normal = normalize(phase * Vec2(minor_radius, major_radius));
    return {dot(abs(flat) - phase * Vec2(major_radius, minor_radius), normal),
            major_axis * std::copysign(normal.x, flat.x) + minor_axis * std::copysign(normal.y, flat.y)};
}

OvalCylinder::OvalCylinder(const Cylinder& cylinder, const Affine& affine)
    : OvalCylinder(affine((cylinder.a + cylinder.b) * 0.5), affine.linear * unit_frame(cylinder)) {}

OvalCylinder::OvalCylinder(const Vec3& center, const Mat3& axes)
    : center_(center),
      half_axis_(axes[2]),
      end_(axes[0], axes[1]),
      outline_(across(axes[0], axes[2]), across(axes[1], axes[2])),
      end_normal_(cross(end_.major_axis, end_.minor_axis)) {
    if (dot(end_normal_, half_axis_) < 0) end_normal_ = -end_normal_;
}

Aabb OvalCylinder::bounds() const {
    const Vec3 u = end_.major_axis * end_.major_radius;
    const Vec3 v = end_.minor_axis * end_.minor_radius;
    return Aabb::around(center_, absolute(half_axis_) + sqrt(u * u + v * v));
}

Touch OvalCylinder::nearest_surface(const Vec3& point) const {
    return nearest_to_offset(point - center_);
}

// The solid is a stack of ellipses, and the distance is convex along the stack. So the nearest point of the infinite
// stack is the answer if it lies between the caps. Otherwise the answer is on the cap that it lies beyond.
Touch OvalCylinder::nearest_to_offset(const Vec3& offset) const {
    const Touch side = outline_.nearest_edge(offset);
    const double level = dot(offset - side.normal * std::max(side.distance, 0.0), end_normal_);
    const double beyond = std::abs(level) - dot(half_axis_, end_normal_);
    const double sign = std::copysign(1.0, level);
    const Vec3 outward = end_normal_ * sign;
    if (beyond <= 0) return side.distance > beyond ? side : Touch{beyond, outward};

    const Vec3 from_end = offset - half_axis_ * sign;
    const Touch rim = end_.nearest_edge(from_end);
    const double above = dot(from_end, outward);
    if (rim.distance <= 0) return {above, outward};
    const Vec3 away = rim.normal * rim.distance + outward * above;
    return {length(away), normalize(away)};
}

// The rim makes the closed form a quartic even for a round cylinder, so this uses conservative advancement. The
// distance is convex along the line, so a Newton step never passes the contact, and a gradient that is not negative
// proves a miss.
std::optional<Touch> OvalCylinder::sweep_entry(const Vec3& origin, const Vec3& direction, double radius) const {
    assert(radius > 0);
    const double approach = dot(center_ - origin, direction);
    const Vec3 nearest = origin - center_ + direction * approach;
    const double reach = length(half_axis_) + end_.major_radius + radius;
    if (!(length_squared(nearest) < square(reach))) return std::nullopt;

    double t = -reach;
    for (int step = 0; step < max_newton_steps && t < reach; ++step) {
        const Touch surface = nearest_to_offset(nearest + direction * t);
        const double gap = surface.distance - radius;
        const double closing = -dot(surface.normal, direction);
        if (!(closing > 0)) break;
        if (gap <= few_ulps * reach) return Touch{approach + t, surface.normal};
        t += gap / closing;
    }
    return std::nullopt;
}

}  // namespace hitlab
