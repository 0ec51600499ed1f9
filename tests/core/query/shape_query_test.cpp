#include "core/query/shape_query.hpp"

#include <bit>

#include "core/mesh/convex_hull.hpp"
#include "core/query/simd.hpp"
#include "tests/support/random_scene.hpp"

namespace hitlab::test {
namespace {

/// The Minkowski sum of a shape and a piece. Qhull builds it, and a brute-force sphere query tests it.
struct GrownPiece {
    GrownPiece(const Piece& piece, const QueryShape& shape) : origin(piece.around.center), radius(shape.radius) {
        std::vector<Vec3> corners{piece.round.a, piece.round.b};
        if (piece.faces.empty()) radius += piece.round.radius;
        if (!piece.faces.empty()) corners.clear();
        for (const Corners& face : piece.faces) corners.insert(corners.end(), face.begin(), face.end());
        std::vector<Vec3> sums;
        for (const Vec3& corner : corners) {
            for (int i = 0; i < 8; ++i)
                sums.push_back(corner - origin + Box{Vec3(0), shape.half, shape.axes}.corner(i));
        }
        solid.around = {Vec3(0), piece.around.radius + length(shape.half)};
        if (const Result<Mesh> hull = convex_hull(sums)) {
            for (std::size_t i = 0; i < hull->triangles.size(); ++i) solid.faces.push_back(hull->corners(i));
        } else {
            solid.round = {sums[0], sums[2], 0};
        }
    }

    [[nodiscard]] double gap(const Vec3& center) const { return solid.gap(center - origin) - radius; }

    Vec3 origin;
    double radius;
    Piece solid;
};

double brute_gap(const Piece& piece, const QueryShape& shape, const Vec3& center) {
    if (distance(center, piece.around.center) > piece.around.radius + length(shape.half) + shape.radius)
        return infinity;
    return GrownPiece(piece, shape).gap(center);
}

double brute_cast(const Piece& piece, const QueryShape& shape, const Ray& ray, const QueryOptions& options) {
    const Vec3 offset = piece.around.center - ray.origin;
    if (length(cross(offset, ray.direction)) > piece.around.radius + length(shape.half) + shape.radius) return infinity;
    if (!piece.is_solid && !options.backfaces && dot(area_normal(piece.faces[0]), ray.direction) >= 0) return infinity;
    const GrownPiece grown(piece, shape);
    return grown.solid.cast({-offset, ray.direction}, grown.radius, options);
}

struct ShapeScene : RandomScene {
    using RandomScene::RandomScene;

    QueryShape random_query_shape() {
        const double scale = size * std::pow(10, random.uniform(-2, 0));
        const Quat rotation = random.uniform() < 0.2 ? no_rotation : random.rotation();
        if (random.uniform() < 0.5) return QueryShape::box(random.in_box({Vec3(0.1), Vec3(2)}) * scale, rotation);
        const double radius = scale * random.uniform(0.05, 0.7);
        return QueryShape::capsule(radius, 2 * radius + scale * random.uniform(0.1, 2), rotation);
    }

    std::size_t check_cast() {
        const QueryRequest request = random_request();
        const QueryShape shape = random_query_shape();
        const Ray& ray = request.ray;
        const auto expected = brute_force(request.options.layers, ray.max_distance, [&](const Piece& piece) {
            return brute_cast(piece, shape, ray, request.options);
        });
        std::vector<Hit> hits;
        for (const std::string& target : simd_targets()) {
            SCOPED_TRACE(target);
            use_simd_target(target);
            shape_cast_all(world, ray, shape, hits, request.options);
            expect_same(hits, expected);
            const auto first = shape_cast(world, ray, shape, request.options);
            EXPECT_NEAR(first ? first->distance : -size, expected.empty() ? -size : expected[0].distance, tolerance());
            EXPECT_EQ(shape_cast_any(world, ray, shape, request.options).has_value(), !expected.empty());
        }
        for (const Hit& hit : hits) {
            if (hit.distance > 0) check_contact(shape, ray.at(hit.distance), hit);
        }
        return expected.size();
    }

    /// Checks that the point is on both shapes, and that the normal leads straight away from each.
    void check_contact(const QueryShape& shape, const Vec3& at, const Hit& hit) const {
        const auto gap_to_shape = [&](const Vec3& point) {
            return length(max(absolute((point - at) * shape.axes) - shape.half, Vec3(0))) - shape.radius;
        };
        EXPECT_NEAR(gap_to_shape(hit.point - hit.normal * size), size, 1e2 * tolerance());
        EXPECT_NEAR(gap_to_shape(hit.point), 0, 1e2 * tolerance());
        EXPECT_TRUE(std::ranges::any_of(pieces[hit.object], [&](const Piece& piece) {
            return std::abs(piece.gap(hit.point)) < 1e2 * tolerance() &&
                   std::abs(piece.gap(hit.point + hit.normal * size) - size) < 1e2 * tolerance();
        }));
    }

    [[nodiscard]] double gap_of(ObjectId id, const QueryShape& shape, const Vec3& at) const {
        double gap = infinity;
        for (const Piece& piece : pieces[id]) gap = std::min(gap, brute_gap(piece, shape, at));
        return gap;
    }

    std::size_t check_overlap() {
        const Vec3 at = instances[random.index(instances.size())].transform.offset + random.in_ball(size);
        const QueryShape shape = random_query_shape();
        auto expected = brute_force(default_layers, 0, [&](const Piece& piece) { return brute_gap(piece, shape, at); });
        std::ranges::sort(expected, {}, &Hit::object);
        std::vector<Hit> hits;
        for (const std::string& target : simd_targets()) {
            use_simd_target(target);
            overlap_shape(world, at, shape, hits);
            EXPECT_TRUE(std::ranges::equal(hits, expected, {}, &Hit::object, &Hit::object));
        }
        penetration(world, at, shape, hits);
        EXPECT_EQ(hits.size(), expected.size());
        std::ranges::sort(hits, {}, &Hit::object);
        for (std::size_t i = 0; i < std::min(hits.size(), expected.size()); ++i) {
            const Hit& hit = hits[i];
            EXPECT_NEAR(gap_of(hit.object, shape, at + hit.normal * hit.distance), 0, tolerance());
            EXPECT_GT(hit.distance, -expected[i].distance - tolerance());
            if (pieces[hit.object].size() > 1) continue;
            EXPECT_NEAR(hit.distance, -expected[i].distance, tolerance());
        }
        return expected.size();
    }
};

class ShapeQueryProperty : public ::testing::TestWithParam<std::pair<double, double>> {
    void TearDown() override { use_simd_target(""); }
};

TEST_P(ShapeQueryProperty, EqualsBruteForceOnEverySimdTarget) {
    const auto [size, offset] = GetParam();
    std::size_t hits = 0, overlaps = 0;
    for (std::uint64_t seed = 0; seed < 2 && !HasFailure(); ++seed) {
        ShapeScene scene(seed + std::bit_cast<std::uint64_t>(size), size, Vec3(1, -0.3, 0.6) * offset);
        for (int i = 0; i < 120; ++i) hits += scene.check_cast();
        for (int i = 0; i < 100; ++i) overlaps += scene.check_overlap();
    }
    EXPECT_GT(hits, 150U);
    EXPECT_GT(overlaps, 50U);
}

INSTANTIATE_TEST_SUITE_P(SizesAndOffsets, ShapeQueryProperty,
                         ::testing::Values(std::pair(1.0, 0.0), std::pair(1e-3, 0.0), std::pair(1e6, 0.0),
                                           std::pair(1.1, 1e6)));

/// Every kind of collider whose top is the level y = 0, over at least 1.4 either side of the Y axis.
std::vector<ColliderPtr> slabs() {
    const Box slab{{0, -0.5, 0}, {2, 0.5, 2}};
    return {make_collider({slab}),
            make_collider({must(Hull::around(box_mesh(slab).vertices))}),
            make_collider({MeshShape(box_mesh(slab))}),
            make_collider({MeshShape(grid_mesh({-2, 0, -2}, {0, 0, 4}, {4, 0, 0}, 8))}),
            make_collider({must(Hull::of({{0, -1, 0}, {0, 0, 0}, 2}))}),
            make_collider({Box{{-1, -0.5, 0}, {1, 0.5, 2}}, Box{{1, -0.5, 0}, {1, 0.5, 2}}})};
}

/// One slab and one shape that reaches 0.5 below its centre, carried to one of the placements.
struct SlabCase {
    World world;
    QueryShape shape;
    Affine place;
    double unit;
    double tolerance;

    [[nodiscard]] std::optional<Hit> cast(const Vec3& from, const Vec3& direction, QueryOptions options = {},
                                          double max_distance = infinity) const {
        std::optional<Hit> hit =
            shape_cast(world, {place(from), place.linear * direction, max_distance * unit}, shape, options);
        return hit ? std::optional(back(*hit)) : hit;
    }
    [[nodiscard]] std::vector<Hit> sunk(const Vec3& at) const {
        std::vector<Hit> hits;
        penetration(world, place(at), shape, hits);
        std::ranges::transform(hits, hits.begin(), [&](const Hit& hit) { return back(hit); });
        return hits;
    }
    [[nodiscard]] Hit back(const Hit& hit) const {
        return {hit.distance / unit, inverse(place.linear) * (hit.point - place.offset),
                hit.normal * place.linear / unit};
    }
};

void for_each_slab(const std::function<void(const SlabCase&)>& check) {
    const Quat lying = angleAxis(pi / 2, Vec3(0, 0, 1));
    const std::vector<ColliderPtr> colliders = slabs();
    for (const Transform& place : placements()) {
        const double u = place.scale.x;
        const std::vector shapes{QueryShape::box(Vec3(u), place.rotation),
                                 QueryShape::box(Vec3(u), place.rotation * angleAxis(0.4, Vec3(0, 1, 0))),
                                 QueryShape::capsule(0.2 * u, u, place.rotation),
                                 QueryShape::capsule(0.5 * u, 2 * u, place.rotation * lying)};
        for (std::size_t i = 0; i < colliders.size() * shapes.size(); ++i) {
            SCOPED_TRACE(fmt::format("slab {}, shape {}, at {}", i / 4, i % 4, csv_vector(place.position * u)));
            check({World(std::vector<Instance>{{colliders[i / 4], place.affine()}}), shapes[i % 4], place.affine(), u,
                   1e-11 + 1e-14 * max_magnitude(place.position) / u});
        }
    }
}

TEST(ShapeCast, ParallelFacesMeetAtTheirTrueDistance) {
    for_each_slab([](const SlabCase& slab) {
        for (const Vec3& motion : {Vec3(0, -3, 0), Vec3(4, -3, 0), Vec3(0.5, -3, 0.5)}) {
            const Hit hit = must(slab.cast(Vec3(0, 0.5, 0) - motion, motion, {}, length(motion)));
            EXPECT_NEAR(hit.distance, length(motion), slab.tolerance);
            EXPECT_TRUE(close(hit.normal, {0, 1, 0}, 1e-6));
            EXPECT_NEAR(hit.point.y, 0, 10 * slab.tolerance);
            EXPECT_LT(length(hit.point), 0.71);
        }
    });
}

TEST(ShapeCast, ATouchingStartHitsOnlyWhenItMovesIn) {
    for_each_slab([](const SlabCase& slab) {
        for (const StartInside inside : {StartInside::skip, StartInside::report, StartInside::block}) {
            const QueryOptions options{.backfaces = true, .inside = inside};
            for (const Vec3& motion : {Vec3(0, -1, 0), Vec3(1, -0.01, 0)}) {
                const Hit hit = must(slab.cast({0, 0.5, 0}, motion, options));
                EXPECT_NEAR(hit.distance, 0, 100 * slab.tolerance);
                EXPECT_TRUE(close(hit.normal, {0, 1, 0}, 1e-3));
            }
            EXPECT_FALSE(slab.cast({0, 0.5, 0}, {0, 1, 0}, options));
            EXPECT_FALSE(slab.cast({0, 0.5, 0}, {1, 0.01, 0}, options));
        }
    });
}

TEST(ShapeCast, AGrazeMissesAndAHairLowerHits) {
    for_each_slab([](const SlabCase& slab) {
        for (const Vec3& motion : {Vec3(1, 0, 0), Vec3(0, 0, -1), Vec3(0.6, 0, 0.8)}) {
            EXPECT_FALSE(slab.cast({0, 0.5, 0}, motion, {.backfaces = true}));
            EXPECT_FALSE(slab.cast(Vec3(0, 0.5, 0) - motion * 5.0, motion, {.backfaces = true}));
            EXPECT_TRUE(slab.cast(Vec3(0, 0.5 - 1e-7, 0) - motion * 5.0, motion, {.backfaces = true}));
        }
    });
}

TEST(ShapeCast, AStartInsideIsSkippedOrReported) {
    for_each_slab([](const SlabCase& slab) {
        const auto beyond = slab.cast({0, 0.4999, 0}, {0, 1, 0}, {.backfaces = true});
        EXPECT_FALSE(beyond);
        EXPECT_EQ(must(slab.cast({0, 0.4999, 0}, {0, -1, 0}, {.inside = StartInside::report})).distance, 0);
        EXPECT_TRUE(close(must(slab.cast({0.1, 0.4999, 0.1}, {1, -1, 0}, {.inside = StartInside::block})).normal,
                          {0, 1, 0}, 1e-6));
    });
}

TEST(Penetration, OutOfAFloorIsStraightUpAndTouchingIsNoDepth) {
    for_each_slab([](const SlabCase& slab) {
        for (const double depth : {0.0, 0.1, 0.4}) {
            const std::vector<Hit> hits = slab.sunk({0.1, 0.5 - depth, 0.2});
            ASSERT_EQ(hits.size(), 1U);
            EXPECT_NEAR(hits[0].distance, depth, slab.tolerance);
            if (depth == 0) continue;
            EXPECT_TRUE(close(hits[0].normal, {0, 1, 0}, 1e-6));
        }
        EXPECT_TRUE(slab.sunk({0.1, 0.5 + 1e-7, 0.2}).empty());
    });
}

TEST(Penetration, LeavesACornerByItsDiagonalAndADoorwayAlongIt) {
    const QueryShape player = QueryShape::capsule(0.3, 1.8);
    std::vector<Hit> hits;
    const auto mesh_of = [](const Box& a, const Box& b) {
        Mesh mesh = box_mesh(a);
        mesh.append(box_mesh(b));
        return world_of(MeshShape(mesh));
    };
    penetration(mesh_of({{-1, 0, 0}, {1, 3, 5}}, {{0, 0, -1}, {5, 3, 1}}), {0.27, 0, 0.26}, player, hits);
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_TRUE(close(hits[0].normal * hits[0].distance, {0.03, 0, 0.04}));

    // The opening is 0.48 wide and 0.2 deep, so the capsule is free 0.18 beyond its mouth.
    penetration(mesh_of({{-1.24, 0, 0}, {1, 3, 0.1}}, {{1.24, 0, 0}, {1, 3, 0.1}}), {0, 0, 0.05}, player, hits);
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_TRUE(close(hits[0].normal * hits[0].distance, {0, 0, 0.23}, 1e-8));
}

TEST(ShapeCast, OnACylinderLiesBetweenThePrismsWithinAndAround) {
    constexpr int sides = 200;
    const Cylinder cylinder{{0, -0.7, 0}, {0, 0.7, 0}, 0.6};
    const auto prism = [&](double radius) { return MeshShape(cylinder_mesh({cylinder.a, cylinder.b, radius}, sides)); };
    const std::array<Shape, 3> shapes{prism(0.6 / std::cos(pi / sides)), must(Hull::of(cylinder)), prism(0.6)};
    ShapeScene scene(3, 1, Vec3(0));
    int hits = 0;
    for (int i = 0; i < 400; ++i) {
        const Affine place =
            Transform{Vec3(0), scene.random.rotation(), scene.random.in_box({Vec3(0.5), Vec3(2)})}.affine();
        const Vec3 from = scene.random.direction() * 6.0;
        const Ray ray{from, scene.random.in_ball(1.5) - from};
        const QueryShape shape = scene.random_query_shape();
        std::array<double, 3> distances{};
        std::ranges::transform(shapes, distances.begin(), [&](const Shape& target) {
            return shape_cast(world_of(target, place), ray, shape).value_or(Hit{100}).distance;
        });
        EXPECT_LE(distances[0], distances[1] + 1e-9);
        EXPECT_LE(distances[1], distances[2] + 1e-9);
        hits += static_cast<int>(distances[1] < 100);
        // A capsule with next to no length is a sphere, for which there is a closed form.
        const World round = world_of(shapes[1], place);
        EXPECT_NEAR(shape_cast(round, ray, {{0, 1e-14, 0}, 0.3}).value_or(Hit{}).distance,
                    sphere_cast(round, ray, 0.3).value_or(Hit{}).distance, 1e-10);
    }
    EXPECT_GT(hits, 150);
}

TEST(ShapeCast, FlatBoxesSlipThroughNoSeamAndBadNumbersMiss) {
    const World floor = world_of(MeshShape(grid_mesh({-2, 0, -2}, {0, 0, 4}, {4, 0, 0}, 4)));
    for (const Vec3& size : {Vec3(0, 1, 0), Vec3(1, 1, 0), Vec3(0, 1, 1), Vec3(1, 0, 1), Vec3(0)})
        EXPECT_NEAR(must(shape_cast(floor, {{0, 3, 0}, {0, -1, 0}}, QueryShape::box(size))).distance, 3 - size.y / 2,
                    1e-12);
    EXPECT_NEAR(must(shape_cast(floor, {{0, 3, 0}, {0, -1, 0}}, QueryShape::capsule(0, 2))).distance, 2, 1e-12);
    const QueryShape cube = QueryShape::box(Vec3(1));
    EXPECT_FALSE(shape_cast(floor, {{0, 3, 0}, Vec3(0)}, cube));
    EXPECT_FALSE(shape_cast(floor, {{0, 3, 0}, {0, -1, 0}, 0}, cube));
    EXPECT_FALSE(shape_cast(floor, {{0, 3, 0}, {0, -1, 0}}, QueryShape::box({1, std::nan(""), 1})));
    EXPECT_FALSE(shape_cast(floor, {{0, -3, 0}, {0, 1, 0}}, cube));
    EXPECT_TRUE(close(must(shape_cast(floor, {{0, -3, 0}, {0, 1, 0}}, cube, {.backfaces = true})).normal, {0, -1, 0}));
}

}  // namespace
}  // namespace hitlab::test
