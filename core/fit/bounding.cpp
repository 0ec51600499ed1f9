#include "core/fit/bounding.hpp"

#include <bit>

#include "core/base/math.hpp"
#include "core/base/random.hpp"
#include "core/geometry/plane.hpp"
#include "core/geometry/polyline.hpp"
#include "core/mesh/axes.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab {
namespace {

/// Returns the centre of the smallest sphere through one to four points. It is not finite if they are degenerate.
Vec3 circumcenter(std::span<const Vec3> p) {
    assert(!p.empty() && p.size() <= 4);
    if (p.size() <= 2) return (p.front() + p.back()) / 2.0;
    const Vec3 u = p[1] - p[0];
    const Vec3 v = p[2] - p[0];
    const Vec3 w = p.size() == 4 ? p[3] - p[0] : cross(u, v);
    const Vec3 sum = cross(v, w) * dot(u, u) + cross(w, u) * dot(v, v) + cross(u, v) * (p.size() == 4 ? dot(w, w) : 0);
    return p[0] + sum / (2 * dot(u, cross(v, w)));
}

const Vec3& farthest_from(std::span<const Vec3> points, const Vec3& center) {
    return *std::ranges::max_element(points, {}, [&](const Vec3& p) { return length_squared(p - center); });
}

/// The padding gives a flat box a volume to minimise.
double padded_volume(const Box& box) {
    const Vec3 half = box.half + 1e-4 * max_component(box.half);
    return half.x * half.y * half.z;
}

// A box rotates about Y only if that saves this share of its volume, and tilts only if that saves this much more.
constexpr double gain_for_a_turn = 0.15;
constexpr double gain_for_a_tilt = 0.3;
/// Points whose hull fills this much of a box are that box, in any orientation.
constexpr double true_box_fill = 0.98;

Box upright_box(std::span<const Vec3> points) {
    const Box aligned = bounding_box(points, Mat3(1));
    const Box tilted = bounding_box(points);
    if (tilted.axes == aligned.axes) return aligned;
    // The padding gives a flat box a volume.
    const double padding = 1e-4 * max_component(aligned.half);
    const auto volume_of = [&](const Box& box) {
        return 8 * (box.half.x + padding) * (box.half.y + padding) * (box.half.z + padding);
    };
    const std::vector<Vec3> few = extreme_points(points, 256);
    const Result<Mesh> hull = convex_hull(few);
    if (hull && hull->signed_volume() >= true_box_fill * volume_of(tilted) && !is_crooked(tilted.axes)) return tilted;

    const Box turned = bounding_box(points, nearest_upright(best_turn_about(few, upward)));
    const bool turns = volume_of(turned) < (1 - gain_for_a_turn) * volume_of(aligned) && !is_crooked(turned.axes);
    const Box& upright = turns ? turned : aligned;
    return volume_of(tilted) < (1 - gain_for_a_tilt) * volume_of(upright) ? tilted : upright;
}

}  // namespace

// Gärtner's pivoting ("Fast and Robust Smallest Enclosing Balls", 1999), with the small case solved by trying subsets.
Sphere bounding_sphere(std::span<const Vec3> points) {
    assert(!points.empty());
    std::vector<Vec3> support{points[0]};
    Sphere ball{points[0], 0};
    for (int round = 0; round < 200; ++round) {
        const Vec3 outlier = farthest_from(points, ball.center);
        if (distance(outlier, ball.center) <= ball.radius * (1 + 1e-12)) break;
        std::vector<Vec3> all = std::exchange(support, {});
        all.push_back(outlier);
        ball.radius = infinity;
        for (unsigned subset = 1U << (all.size() - 1); subset < 1U << all.size(); ++subset) {
            if (std::popcount(subset) > 4) continue;
            std::vector<Vec3> chosen;
            for (std::size_t i = 0; i < all.size(); ++i) {
                if (subset >> i & 1) chosen.push_back(all[i]);
            }
            const Vec3 center = circumcenter(chosen);
            const double radius = distance(center, farthest_from(all, center));
            if (!(radius < ball.radius)) continue;
            ball = {center, radius};
            support = std::move(chosen);
        }
    }
    return {ball.center, distance(ball.center, farthest_from(points, ball.center))};
}

Box bounding_box(std::span<const Vec3> points, const Mat3& axes) {
    assert(!points.empty());
    Aabb local;
    for (const Vec3& point : points) local.grow((point - points[0]) * axes);
    return {points[0] + axes * local.center(), local.size() / 2.0, axes};
}

Box box_around_triangle(const Corners& t) {
    const int i = largest_axis({length_squared(t[1] - t[0]), length_squared(t[2] - t[1]), length_squared(t[0] - t[2])});
    const Vec3 along = normalize_or(t[(i + 1) % 3] - t[i], {1, 0, 0});
    const Mat3 around = basis_around(along);
    const Vec2 apex((t[(i + 2) % 3] - t[i]) * around);
    const Vec3 across = normalize_or(around * Vec3(apex, 0), around[0]);
    const Vec3 half(distance(t[i], t[(i + 1) % 3]) / 2, length(apex) / 2, 0);
    return {t[i] + along * half.x + across * half.y, half, Mat3(along, across, cross(along, across))};
}

Cylinder bounding_cylinder(std::span<const Vec3> points, const Vec3& axis) {
    std::vector<Vec3> flat;
    for (const Vec3& point : points) flat.push_back(point - axis * dot(point - points[0], axis));
    const Sphere disc = bounding_sphere(flat);
    const Vec2 ends = extent_along(points, axis) - dot(disc.center, axis);
    return {disc.center + axis * ends.x, disc.center + axis * ends.y, disc.radius};
}

Mat3 best_turn_about(std::span<const Vec3> points, const Vec3& axis) {
    const Mat3 basis = basis_around(axis);
    std::vector<Vec2> flat;
    for (const Vec3& point : points) flat.emplace_back((point - points[0]) * basis);
    std::vector<Vec3> ring;
    for (const std::uint32_t i : convex_outline(flat)) ring.emplace_back(flat[i], 0);
    Mat3 best(1);
    double min_area = infinity;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const Vec3 along = normalize_or(ring[(i + 1) % ring.size()] - ring[i], {1, 0, 0});
        const Mat3 turn(along, Vec3(-along.y, along.x, 0), Vec3(0, 0, 1));
        const Vec3 half = bounding_box(ring, turn).half;
        if (half.x * half.y >= min_area) continue;
        min_area = half.x * half.y;
        best = turn;
    }
    return basis * best;
}

// The best box nearly always lies flush with a large face of the hull.
Box bounding_box(std::span<const Vec3> points, double min_saving) {
    const std::vector<Vec3> few = extreme_points(points, 256);
    std::vector<Vec3> normals;
    if (const auto hull = convex_hull(few)) {
        for (std::size_t i = 0; i < hull->triangles.size(); ++i) normals.push_back(area_normal(hull->corners(i)));
    }
    std::ranges::stable_sort(normals, std::greater(), length_squared);
    normals.resize(std::min<std::size_t>(normals.size(), 64));

    Box best = bounding_box(few, spread_axes(few));
    const auto consider = [&](const Vec3& axis) {
        const Box box = bounding_box(few, best_turn_about(few, normalize_or(axis, {0, 1, 0})));
        if (padded_volume(box) < padded_volume(best)) best = box;
    };
    for (const Vec3& normal : normals) consider(normal);
    for (int step = 0; step < 9; ++step) consider(best.axes[step % 3]);

    const Box turned = bounding_box(points, best.axes);
    const Box aligned = bounding_box(points, Mat3(1));
    return padded_volume(turned) < (1 - min_saving) * padded_volume(aligned) ? turned : aligned;
}

Capsule bounding_capsule(std::span<const Vec3> points, const Vec3& axis) {
    assert(!points.empty());
    std::vector<Vec3> flat;
    flat.reserve(points.size());
    for (const Vec3& point : points) flat.push_back(point - points[0] - axis * dot(point - points[0], axis));
    const Sphere disc = bounding_sphere(flat);
    const Vec3 base = points[0] + disc.center;

    // A wider capsule can be shorter by enough to be smaller.
    Capsule best{base, base, infinity};
    for (const double widening : {1.0, 1.01, 1.03, 1.06, 1.1, 1.15, 1.22, 1.3, 1.42}) {
        const double radius = disc.radius * widening;
        double low = infinity;
        double high = -infinity;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const double cap = std::sqrt(std::max(0.0, square(radius) - length_squared(flat[i] - disc.center)));
            low = std::min(low, dot(points[i] - base, axis) + cap);
            high = std::max(high, dot(points[i] - base, axis) - cap);
        }
        if (low > high) low = high = (low + high) / 2;
        const Capsule capsule{base + axis * low, base + axis * high, radius};
        if (volume(capsule) < volume(best)) best = capsule;
    }
    return best;
}

Capsule bounding_capsule(std::span<const Vec3> points) {
    const std::vector<Vec3> few = extreme_points(points, 256);
    Vec3 best_axis(0, 1, 0);
    double best_volume = infinity;
    const auto consider = [&](const Vec3& axis) {
        const double size = volume(bounding_capsule(few, axis));
        if (size >= best_volume * (1 - 1e-4)) return;
        best_volume = size;
        best_axis = axis;
    };
    for (const Mat3& axes : {Mat3(1), spread_axes(points), bounding_box(few).axes}) {
        for (int i = 0; i < 3; ++i) consider(axes[i]);
    }
    Random random(1);
    for (int step = 0; step < 100; ++step)
        consider(normalize(best_axis + random.direction() * (0.4 * std::pow(0.96, step))));

    const Capsule capsule = bounding_capsule(points, best_axis);
    const Sphere ball = bounding_sphere(points);
    const Capsule round{ball.center, ball.center, ball.radius};
    return volume(round) < volume(capsule) ? round : capsule;
}

Mat3 spread_axes(std::span<const Vec3> points) {
    assert(!points.empty());
    Vec3 sum(0);
    for (const Vec3& point : points) sum += point - points[0];
    const Vec3 mean = points[0] + sum / static_cast<double>(points.size());
    Mat3 covariance(0);
    for (const Vec3& point : points) covariance += outerProduct(point - mean, point - mean);
    return principal_axes(covariance);
}

std::vector<Vec3> even_directions(int count) {
    assert(count >= 0);
    std::vector<Vec3> directions;
    for (int i = 0; i < count; ++i) {
        const double z = 1 - (2 * i + 1.0) / count;
        const double angle = 2 * pi * std::numbers::phi * i;
        directions.emplace_back(std::sqrt(1 - z * z) * Vec2(std::cos(angle), std::sin(angle)), z);
    }
    return directions;
}

std::vector<Vec3> extreme_points(std::span<const Vec3> points, int count) {
    if (std::ssize(points) <= count) return {points.begin(), points.end()};
    // The directions are uniform after the points are scaled into a cube, so that a long shape keeps its sides.
    const Box frame = bounding_box(points, spread_axes(points));
    std::vector<std::size_t> chosen;
    for (const Vec3& even : even_directions(count)) {
        const Vec3 direction = frame.axes * (even / (frame.half + 1e-6 * max_component(frame.half) + 1e-300));
        std::size_t best = 0;
        double best_reach = -infinity;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const double reach = dot(points[i] - frame.center, direction);
            if (reach <= best_reach) continue;
            best_reach = reach;
            best = i;
        }
        chosen.push_back(best);
    }
    std::ranges::sort(chosen);
    std::vector<Vec3> result;
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        if (i == 0 || chosen[i] != chosen[i - 1]) result.push_back(points[chosen[i]]);
    }
    return result;
}

double volume_of(const Shape& solid) {
    return match(
        solid,
        [](const Sphere& sphere) {
            return volume(Capsule{sphere.center, sphere.center, sphere.radius});
        },
        [](const Capsule& capsule) { return volume(capsule); },
        [](const Box& box) { return 8 * box.half.x * box.half.y * box.half.z; },
        [](const Cylinder& cylinder) { return cylinder_volume(cylinder); },
        [](const Faceted auto& faceted) { return faceted.mesh().signed_volume(); });
}

Result<Shape> wrap(std::span<const Vec3> points, ColliderKind kind) {
    if (points.empty()) return fail("there are no points to wrap");
    switch (kind) {
        case ColliderKind::sphere: return bounding_sphere(points);
        case ColliderKind::capsule: return bounding_capsule(points);
        case ColliderKind::box: return upright_box(points);
        case ColliderKind::hull: return Hull::around(points);
        default: return fail("{} is not a single solid shape", name_of(kind));
    }
}

}  // namespace hitlab
