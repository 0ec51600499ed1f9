#include "core/geometry/shape_sweep.hpp"

#include "core/geometry/entry.hpp"
#include "core/geometry/triangle_cast.hpp"

namespace hitlab {
namespace {

/// A capsule is a row of spheres, and a sphere's hit distance on a convex target is convex along the row. So the sphere
/// that hits is the first of the infinite row, clamped to the ends. Projected along the row, finding it is a 2D
/// problem: a circle that moves along X meets the target's outline.
class CapsuleSweep {
public:
    CapsuleSweep(const ShapeSweep& sweep, double radius) : sweep_(sweep), radius_(radius) {}

    [[nodiscard]] std::optional<Impact> entry(const Sphere& sphere) const {
        const Vec3 arm = sweep_.shape().arm();
        const auto touch = hitlab::entry(Capsule{-arm, arm, radius_}, sphere.center, -direction(), sphere.radius);
        if (!touch) return std::nullopt;
        return Impact{touch->distance, -touch->normal, sphere.center - touch->normal * sphere.radius};
    }

    [[nodiscard]] std::optional<Impact> entry(const Capsule& capsule) const {
        Outline outline{radius_ + capsule.radius};
        const Vec3 a = local(capsule.a);
        outline.meet(a, local(capsule.b) - a);
        return clamped(outline, [&](const Vec3& end) { return hitlab::entry(capsule, end, direction(), radius_); });
    }

    [[nodiscard]] std::optional<Impact> entry(const Box& box) const {
        // The near side of a box's outline has one edge along each axis, and they are ordered by angle.
        std::array<Vec3, 3> arms;
        for (int i = 0; i < 3; ++i) {
            arms[i] = local(box.axes[i]);
            arms[i] *= std::copysign(box.half[i], arms[i].z);
        }
        std::array<Vec3, 3> middles;
        middles.fill(local(box.center));
        for (int i = 0; i < 3; ++i) {
            const int j = (i + 1) % 3;
            const double order = std::copysign(1.0, arms[i].x * arms[j].z - arms[i].z * arms[j].x);
            middles[i] += arms[j] * order;
            middles[j] -= arms[i] * order;
        }
        Outline outline{radius_};
        for (int i = 0; i < 3; ++i) outline.meet(middles[i] - arms[i], arms[i] * 2.0);
        return clamped(outline, [&](const Vec3& end) { return sweep_entry(box, end, direction(), radius_); });
    }

    [[nodiscard]] std::optional<Impact> entry(const Corners& triangle) const {
        const Corners seen{local(triangle[0]), local(triangle[1]), local(triangle[2])};
        Outline outline{radius_};
        for (int i = 0; i < 3; ++i) outline.meet(seen[i], seen[(i + 1) % 3] - seen[i]);
        return clamped(outline, [&](const Vec3& end) {
            const Mat3 basis = basis_around(direction());
            const Corners ahead{(triangle[0] - end) * basis, (triangle[1] - end) * basis, (triangle[2] - end) * basis};
            std::optional<Touch> touch = sweep_along_z(ahead, radius_, Sides::both, 0);
            if (touch) touch->normal = basis * touch->normal;
            return touch;
        });
    }

private:
    /// Tracks the circle's first contact with a set of edges.
    struct Outline {
        double radius;
        double x = infinity;  ///< The X of the circle's centre at the contact.
        Vec3 point{0};

        void meet(const Vec3& start, const Vec3& edge) {
            double fraction = edge.x < 0 ? 1 : 0;
            double lead = 0;
            if (std::abs(edge.z) > 1e-150) {
                const double scale = std::copysign(radius, edge.z) / std::sqrt(square(edge.x) + square(edge.z));
                fraction = (-edge.x * scale - start.z) / edge.z;
                lead = edge.z * scale;
            }
            const Vec3 contact = start + edge * std::clamp(fraction, 0.0, 1.0);
            if (fraction <= 0 || fraction >= 1) {
                const double room = (radius - contact.z) * (radius + contact.z);
                if (!(room > 0)) return;
                lead = std::sqrt(room);
            }
            if (contact.x - lead >= x) return;
            x = contact.x - lead;
            point = contact;
        }
    };

    [[nodiscard]] const Vec3& direction() const { return sweep_.direction(); }
    [[nodiscard]] Vec3 local(const Vec3& v) const { return v * sweep_.shape().axes; }

    /// Clamps the outline's contact to the capsule's ends. `ball_entry(centre)` casts one sphere.
    [[nodiscard]] std::optional<Impact> clamped(const Outline& outline, const auto& ball_entry) const {
        const QueryShape& shape = sweep_.shape();
        const Vec3& heading = sweep_.heading();
        double side = heading.y;  // Along the capsule's own axis, the leading sphere hits first.
        if (heading.x > 0x1p-48) {
            if (outline.x == infinity) return std::nullopt;
            const double t = outline.x / heading.x;
            side = outline.point.y - heading.y * t;
            if (std::abs(side) <= shape.half.y) {
                const Vec3 normal = shape.axes * normalize(Vec3(outline.x - outline.point.x, 0, -outline.point.z));
                return Impact{t, normal, direction() * t + shape.axes[1] * side - normal * radius_};
            }
        }
        const Vec3 end = shape.arm() * std::copysign(1.0, side);
        const std::optional<Touch> touch = ball_entry(end);
        if (!touch) return std::nullopt;
        return Impact{touch->distance, touch->normal, end + direction() * touch->distance - touch->normal * radius_};
    }

    const ShapeSweep& sweep_;
    double radius_;
};

/// Sweeps a box against flat faces by the separating axis test (SAT): two shapes overlap while their projections do, on
/// every face normal and on every cross product of two edges.
class BoxSweep {
public:
    BoxSweep(const ShapeSweep& sweep, const Vec3& half, double slack, double limit)
        : sweep_(sweep), half_(half), slack_(slack), limit_(limit) {}

    [[nodiscard]] std::optional<Impact> entry(const Sphere& sphere) const {
        const auto touch = sweep_entry(box(), sphere.center, -sweep_.direction(), std::max(sphere.radius, slack_));
        if (!touch) return std::nullopt;
        return Impact{touch->distance, -touch->normal, sphere.center - touch->normal * sphere.radius};
    }

    [[nodiscard]] std::optional<Impact> entry(const Capsule& capsule) const {
        // Swap the roles, and sweep the capsule backward against the box.
        const Vec3 center = (capsule.a + capsule.b) * 0.5;
        const double half_length = distance(capsule.a, capsule.b) / 2;
        if (half_length == 0) return entry(Sphere{center, capsule.radius});
        const Mat3 basis = basis_around((capsule.b - capsule.a) * (0.5 / half_length));
        const ShapeSweep back({{0, half_length, 0}, std::max(capsule.radius, slack_), {basis[1], basis[2], basis[0]}},
                              -sweep_.direction());
        const auto impact = CapsuleSweep(back, back.shape().radius).entry(Box{-center, half_, sweep_.shape().axes});
        if (!impact) return std::nullopt;
        return Impact{impact->distance, -impact->normal,
                      center + impact->point + sweep_.direction() * impact->distance};
    }

    [[nodiscard]] std::optional<Impact> entry(const Box& other) const {
        const Vec3 center = local(other.center);
        const Mat3 axes(local(other.axes[0]), local(other.axes[1]), local(other.axes[2]));
        Overlap overlap;
        const auto meets = [&](const Vec3& axis) {
            const double middle = dot(center, axis), reach = dot(absolute(axis * axes), other.half);
            return narrow(overlap, axis, middle - reach, middle + reach);
        };
        if (!(meets({1, 0, 0}) && meets({0, 1, 0}) && meets({0, 0, 1}))) return std::nullopt;
        if (!(meets(axes[0]) && meets(axes[1]) && meets(axes[2]))) return std::nullopt;
        if (!(across(axes[0], meets) && across(axes[1], meets) && across(axes[2], meets))) return std::nullopt;
        return impact(overlap, other);
    }

    [[nodiscard]] std::optional<Impact> entry(const Corners& triangle) const {
        const Corners seen{local(triangle[0]), local(triangle[1]), local(triangle[2])};
        Overlap overlap;
        const auto meets = [&](const Vec3& axis) {
            const Vec3 projections(dot(seen[0], axis), dot(seen[1], axis), dot(seen[2], axis));
            return narrow(overlap, axis, min_component(projections), max_component(projections));
        };
        if (!meets(area_normal(seen))) return std::nullopt;
        const Overlap face = overlap;
        if (!(meets({1, 0, 0}) && meets({0, 1, 0}) && meets({0, 0, 1}))) return std::nullopt;
        for (int i = 0; i < 3; ++i) {
            if (!across(seen[(i + 1) % 3] - seen[i], meets)) return std::nullopt;
        }
        // A box that lands on a flat mesh just as its side reaches an inner edge has hit the face.
        const double gap_then = (face.enter - overlap.enter) * dot(normalize(overlap.axis), sweep_.heading());
        return impact(face.enter >= 0 && gap_then <= 4 * slack_ ? face : overlap, triangle);
    }

private:
    /// The interval of the line over which no axis so far separates the shapes.
    struct Overlap {
        double enter = -infinity, leave = infinity;
        Vec3 axis{0};  ///< The axis that separates them longest, pointing against the heading.
    };

    [[nodiscard]] Box box() const { return {Vec3(0), half_, sweep_.shape().axes}; }
    [[nodiscard]] Vec3 local(const Vec3& v) const { return v * sweep_.shape().axes; }

    static bool across(const Vec3& edge, const auto& meets) {
        return meets({0, edge.z, -edge.y}) && meets({-edge.z, 0, edge.x}) && meets({edge.y, -edge.x, 0});
    }

    /// Clips `overlap` for a target that projects onto `axis` from `low` to `high`. Returns false if none is left.
    bool narrow(Overlap& overlap, const Vec3& axis, double low, double high) const {
        const double reach = dot(absolute(axis), half_);
        const double speed = dot(axis, sweep_.heading());
        if (std::abs(speed) < 1e-150) return low <= reach && high >= -reach;
        const double rate = 1 / speed;
        const double first = (low - reach) * rate, second = (high + reach) * rate;
        if (const double enter = std::min(first, second); enter > overlap.enter) {
            overlap.enter = enter;
            overlap.axis = axis * -std::copysign(1.0, speed);
        }
        overlap.leave = std::min(overlap.leave, std::max(first, second));
        return overlap.enter <= overlap.leave;
    }

    [[nodiscard]] Impact impact(const Overlap& overlap, const auto& target) const {
        Impact result{overlap.enter, sweep_.shape().axes * normalize(overlap.axis)};
        // The point is the costliest part, and the caller ignores it behind the start or past the limit.
        if (result.distance < 0 || result.distance > limit_) return result;
        const Vec3 center = sweep_.direction() * result.distance;
        const Convex mover(Box{center, half_, sweep_.shape().axes}), stationary(target);
        if (leads_with_corner(overlap.axis)) {
            result.point = mover.support(-result.normal);
        } else if (leads_with_corner(target, result.normal)) {
            result.point = stationary.support(result.normal);
        } else {
            result.point = center + touching_point(Convex(box()), stationary.moved(-center), result.normal);
        }
        return result;
    }

    /// Returns whether one corner lies clearly farther along a direction than all others.
    static bool leads_with_corner(const Vec3& in_box_axes) {
        return min_component(absolute(in_box_axes)) > 1e-3 * max_magnitude(in_box_axes);
    }
    static bool leads_with_corner(const Box& box, const Vec3& unit) { return leads_with_corner(unit * box.axes); }
    static bool leads_with_corner(const Corners& triangle, const Vec3& unit) {
        const Vec3 edge = triangle[1] - triangle[0], other = triangle[2] - triangle[0];
        const Vec3 rises(dot(edge, unit), dot(other, unit), dot(other - edge, unit));
        return min_component(absolute(rises)) > 1e-3 * (max_magnitude(edge) + max_magnitude(other));
    }

    const ShapeSweep& sweep_;
    Vec3 half_;
    double slack_;
    double limit_;
};

/// An extent that is too small to shrink grows instead, so that a flat box cannot slip between two triangles.
double shrunk(double half, double slack) {
    return half > 2 * slack ? half - slack : std::max(half, slack);
}

}  // namespace

ShapeSweep::ShapeSweep(const QueryShape& shape, const Vec3& direction) : shape_(shape), direction_(direction) {
    if (shape.is_round()) {
        const Vec3 heading = direction * shape.axes;
        const Vec3 across = normalize_or({heading.x, 0, heading.z}, {1, 0, 0});
        shape_.axes[0] = shape.axes * across;
        shape_.axes[2] = shape.axes * Vec3(-across.z, 0, across.x);
    }
    heading_ = direction * shape_.axes;
}

template <class Target>
std::optional<Impact> ShapeSweep::entry(const Target& target, double slack, double limit) const {
    QueryShape smaller = shape_;
    if (shape_.is_round()) {
        smaller.radius = shrunk(shape_.radius, slack);
    } else {
        smaller.half = {shrunk(shape_.half.x, slack), shrunk(shape_.half.y, slack), shrunk(shape_.half.z, slack)};
    }
    // A hit at the very end counts, also at a slant of one in a million.
    const double loose_limit = limit + 0x1p20 * slack;
    std::optional<Impact> impact;
    if constexpr (std::is_same_v<Target, Convex>) {
        impact = sweep(Convex(smaller, Vec3(0)), direction_, target, loose_limit);
    } else if (shape_.is_round()) {
        impact = CapsuleSweep(*this, smaller.radius).entry(target);
    } else {
        impact = BoxSweep(*this, smaller.half, slack, loose_limit).entry(target);
    }
    if (!impact || impact->distance < 0) return impact;
    const double closing = -dot(impact->normal, direction_);
    if (!(closing > 0) || impact->distance > loose_limit) return std::nullopt;
    const double gained =
        dot(absolute(impact->normal * shape_.axes), shape_.half - smaller.half) + (shape_.radius - smaller.radius);
    impact->distance = std::max(impact->distance - std::max(gained, -slack * closing) / closing, 0.0);
    return impact->distance <= limit ? impact : std::nullopt;
}

template std::optional<Impact> ShapeSweep::entry(const Sphere&, double, double) const;
template std::optional<Impact> ShapeSweep::entry(const Capsule&, double, double) const;
template std::optional<Impact> ShapeSweep::entry(const Box&, double, double) const;
template std::optional<Impact> ShapeSweep::entry(const Corners&, double, double) const;
template std::optional<Impact> ShapeSweep::entry(const Convex&, double, double) const;

}  // namespace hitlab
