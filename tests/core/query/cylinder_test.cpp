#include "core/query/brute_force.hpp"
#include "core/view/draw/render_mesh.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

/// Minimises a unimodal function between `low` and `high`, by golden-section search.
template <class Function>
double lowest_at(const Function& function, double low, double high) {
    constexpr double keep = std::numbers::phi - 1;
    double left = high - keep * (high - low), right = low + keep * (high - low);
    double at_left = function(left), at_right = function(right);
    for (int i = 0; i < 40; ++i) {
        if (at_left < at_right) {
            high = std::exchange(right, left);
            left = high - keep * (high - low);
            at_right = std::exchange(at_left, function(left));
        } else {
            low = std::exchange(left, right);
            right = low + keep * (high - low);
            at_left = std::exchange(at_right, function(right));
        }
    }
    return (low + high) / 2;
}

/// The unit cylinder along Z under a map. It shares no formula with the engine: it searches round the rim.
struct SearchedCylinder {
    Affine map;

    SearchedCylinder(const Cylinder& cylinder, const Affine& affine) {
        const Vec3 half = (cylinder.b - cylinder.a) / 2.0;
        const Vec3 u = normalize(cross(half, Vec3(0.3, 0.5, 0.7))) * cylinder.radius;
        map = affine * Affine{{u, cross(normalize(half), u), half}, cylinder.a + half};
    }

    /// The result is below 1 inside.
    [[nodiscard]] double gauge(const Vec3& point) const {
        const Vec3 local = inverse(map.linear) * (point - map.offset);
        return std::max(std::hypot(local.x, local.y), std::abs(local.z));
    }

    /// The distance is negative inside. The surface is the two caps, and the lines that join their rims.
    [[nodiscard]] double gap(const Vec3& point) const {
        const Vec3 p = point - map.offset;
        const Mat3& m = map.linear;
        const auto to_line = [&](double angle) {
            const Vec3 away = p - m[0] * std::cos(angle) - m[1] * std::sin(angle);
            return length(away - m[2] * std::clamp(dot(away, m[2]) / dot(m[2], m[2]), -1.0, 1.0));
        };
        constexpr int samples = 48;
        constexpr double step = 2 * pi / samples;
        std::array<double, samples> sampled{};
        for (int i = 0; i < samples; ++i) sampled[i] = to_line(i * step);
        double nearest = infinity;
        for (int i = 0; i < samples; ++i) {
            if (sampled[i] <= sampled[(i + 1) % samples] && sampled[i] <= sampled[(i + samples - 1) % samples])
                nearest = std::min(nearest, to_line(lowest_at(to_line, (i - 1) * step, (i + 1) * step)));
        }
        for (const double end : {-1.0, 1.0}) {
            const Vec3 local = inverse(Mat3(m[0], m[1], normalize(cross(m[0], m[1])))) * (p - m[2] * end);
            if (std::hypot(local.x, local.y) <= 1) nearest = std::min(nearest, std::abs(local.z));
        }
        return gauge(point) < 1 ? -nearest : nearest;
    }

    /// Casts from outside, no further than `reach`. Returns infinity for a miss.
    [[nodiscard]] double cast(const Ray& ray, double radius, double reach) const {
        const auto room = [&](double t) { return radius > 0 ? gap(ray.at(t)) - radius : gauge(ray.at(t)) - 1; };
        double low = 0;
        double high = lowest_at(room, 0, reach);
        if (room(high) > 0) return infinity;
        for (int i = 0; i < 45; ++i) (room((low + high) / 2) > 0 ? low : high) = (low + high) / 2;
        return high;
    }
};

/// One or three cylinders, turned and mirrored, under an even or an uneven scale.
struct CylinderCase {
    CylinderCase(std::uint64_t seed, const Transform& place)
        : random(seed), size(place.scale.x), center(place.position) {
        const Vec3 scale = seed % 3 == 0 ? Vec3(1.5) : random.in_box({Vec3(0.4), Vec3(2)});
        const Affine affine = place.affine() * Affine{mat3_cast(random.rotation()) * scaling(scale * Vec3(1, -1, 1))};
        std::vector<Shape> parts;
        for (std::uint64_t i = 0; i < 1 + seed % 2 * 2; ++i) {
            const Cylinder cylinder{random.in_ball(1), random.in_ball(1), random.uniform(0.1, 0.9)};
            parts.emplace_back(must(Hull::of(cylinder)));
            pieces.emplace_back(cylinder, affine);
        }
        world = World(std::vector<Instance>{{make_collider(parts), affine}});
    }

    [[nodiscard]] double tolerance() const { return 1e-8 * size + 1e-13 * max_magnitude(center); }

    /// Returns whether it hit.
    bool check_cast(double radius, StartInside inside) {
        const Vec3 origin = center + random.in_ball(3.5 * size);
        const Ray ray{origin, normalize(center + random.in_ball(1.5 * size) - origin)};
        double expected = infinity;
        for (const SearchedCylinder& piece : pieces) {
            if (piece.gap(origin) >= radius) {
                expected = std::min(expected, piece.cast(ray, radius, 10 * size));
            } else if (inside == StartInside::report) {
                expected = 0;
            }
        }
        const QueryOptions options{.inside = inside};
        const std::optional<Hit> hit = sphere_cast(world, ray, radius, options);
        std::vector<Hit> all;
        sphere_cast_all(world, ray, radius, all, options);
        EXPECT_EQ(hit.has_value(), expected < infinity);
        EXPECT_EQ(all.size(), hit ? 1U : 0U);
        EXPECT_EQ(any_hit(world, ray, radius, options).has_value(), hit.has_value());
        if (radius == 0 && inside == StartInside::skip) {
            std::vector<ObjectId> plain;
            hit_by_brute_force(world, ray, options, plain);
            EXPECT_EQ(plain.size(), all.size());
        }
        if (!hit) return false;
        EXPECT_NEAR(hit->distance, expected, tolerance());
        if (expected > 0) {
            EXPECT_NEAR(pieces[hit->part].gap(hit->point + hit->normal * size), size, tolerance());
        }
        return true;
    }

    void check_nearest() {
        const Vec3 point = center + random.in_ball(2 * size);
        double expected = infinity;
        for (const SearchedCylinder& piece : pieces) expected = std::min(expected, piece.gap(point));
        const Hit hit = must(closest_point(world, point));
        EXPECT_NEAR(hit.distance, std::max(expected, 0.0), tolerance());
        // From inside too, the normal leads straight out of the part that it names.
        const SearchedCylinder& piece = pieces[hit.part];
        EXPECT_NEAR(piece.gap(point + hit.normal * (size - piece.gap(point))), size, tolerance());
        std::vector<Hit> touched;
        overlap_sphere(world, {point, 0.3 * size}, touched);
        EXPECT_EQ(touched.size(), expected < 0.3 * size ? 1U : 0U);
    }

    Random random;
    double size;
    Vec3 center;
    std::vector<SearchedCylinder> pieces;
    World world;
};

TEST(CylinderQueries, EqualASearchRoundTheRim) {
    int hits = 0;
    std::uint64_t seed = 0;
    for (const Transform& place : placements()) {
        for (int i = 0; i < 6 && !HasFailure(); ++i) {
            CylinderCase one(++seed, place);
            for (const StartInside inside : {StartInside::skip, StartInside::report}) {
                for (const double radius : {0.0, 0.0, 0.003, 0.5})
                    hits += static_cast<int>(one.check_cast(radius * one.size, inside));
            }
            for (int k = 0; k < 20; ++k) one.check_nearest();
        }
    }
    EXPECT_GT(hits, 100);
}

TEST(CylinderQueries, AgreeWithClosedForms) {
    const Shape drum = must(Hull::of({{0, 0, 0}, {0, 2, 0}, 1}));
    const World world = world_of(drum);
    // Between two corners of its prism, from 1,000 km away.
    const Vec3 out(std::cos(pi / 32), 0, std::sin(pi / 32));
    EXPECT_NEAR(must(raycast(world, {out * 1e6 + Vec3(0, 1, 0), -out})).distance, 1e6 - 1, 1e-9);
    // Along its side, in the plane of its end, and along its axis.
    EXPECT_EQ(must(raycast(world, {{1, 5, 0}, {0, -1, 0}})).distance, 3);
    EXPECT_EQ(must(raycast(world, {{-3, 2, 0}, {1, 0, 0}})).distance, 2);
    EXPECT_NEAR(must(sphere_cast(world, {{0, 5, 0}, {0, -1, 0}}, 0.5)).distance, 2.5, 1e-14);
    // A 3, 4, 5 triangle on its rim.
    const Hit rim = must(sphere_cast(world, {out * 1.3 + Vec3(0, 5, 0), {0, -1, 0}}, 0.5));
    EXPECT_TRUE(close(rim.point, out + Vec3(0, 2, 0), 1e-14));
    EXPECT_TRUE(close(rim.normal, out * 0.6 + Vec3(0, 0.8, 0), 1e-14));
    // From the axis of an oval one, the nearest surface is along its minor axis.
    const World oval = world_of(drum, {scaling({3, 9, 1})});
    EXPECT_NEAR(std::abs(must(closest_point(oval, {0, 9, 0})).normal.z), 1, 1e-14);
    EXPECT_NEAR(must(closest_point(oval, {5, 9, 0})).distance, 2, 1e-14);
    // A ball that rests on it is stopped on the way in, and free to leave.
    const QueryOptions moving{.inside = StartInside::block};
    EXPECT_EQ(must(sphere_cast(world, {{0.2, 2.4, 0}, {1, -1, 0}}, 0.5, moving)).normal, Vec3(0, 1, 0));
    EXPECT_FALSE(sphere_cast(world, {{0.2, 2.4, 0}, {1, 1, 0}}, 0.5, moving));
}

TEST(CylinderWireframe, IsTwoCirclesAndFourLines) {
    const std::vector<Shape> drum{must(Hull::of({{0, -1, 0}, {0, 1, 0}, 3}))};
    const RenderMeshPtr lines = make_wireframe(drum, std::array{white}, "drum");
    int upright = 0;
    for (std::size_t i = 0; i < lines->indices.size(); i += 2) {
        const Vec3 from(lines->vertices[lines->indices[i]].position);
        EXPECT_NEAR(std::hypot(from.x, from.z), 3, 1e-5);
        upright += static_cast<int>(lines->vertices[lines->indices[i + 1]].position.y != from.y);
    }
    EXPECT_EQ(upright, 4);
}

}  // namespace
}  // namespace hitlab::test
