// Inputs on which other engines have failed, each in every placement.

#include "core/mesh/convex_hull.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

constexpr Vec3 down(0, -1, 0);

class HardCase : public ::testing::TestWithParam<std::size_t> {
protected:
    /// Works in the case's local coordinates.
    [[nodiscard]] std::optional<Hit> cast(const World& world, const Vec3& from, const Vec3& direction,
                                          double radius = 0, const QueryOptions& options = {}) const {
        std::optional<Hit> hit =
            sphere_cast(world, {affine(from), place.rotation * direction}, radius * place.scale.x, options);
        if (hit)
            *hit = {hit->distance / place.scale.x, affine.inverse()(hit->point), inverse(place.rotation) * hit->normal};
        return hit;
    }

    void expect_hit(const std::optional<Hit>& hit, double at, const Vec3& point, const Vec3& normal) const {
        EXPECT_NEAR(must(hit).distance, at, 1e-8);
        EXPECT_TRUE(close(must(hit).point, point, 1e-8));
        EXPECT_TRUE(close(must(hit).normal, normal, 1e-8));
    }

    const Transform place = placements()[GetParam()];
    const Affine affine = place.affine();
    const World floor = world_of(MeshShape(floor_mesh()), affine);
};

TEST_P(HardCase, NoRayLeaksAlongAnEdgeOrThroughAVertex) {
    const Vec3 from(0.7, 3.1, -1.9);
    for (int i = 1; i < 400; ++i) ASSERT_TRUE(cast(floor, from, Vec3(i, 0, i) / 100.0 - from));
    expect_hit(cast(world_of(MeshShape(grid_mesh({0, 0, 0}, {0, 0, 2}, {2, 0, 0}, 2)), affine), {1, 4, 1}, down), 4,
               {1, 0, 1}, -down);

    const Mesh ball = sphere_mesh({Vec3(0), 1}, 48);
    const World closed = world_of(MeshShape(ball), affine);
    for (std::size_t i = 0; i < ball.triangles.size(); ++i) {
        const Corners t = ball.corners(i);
        for (const Vec3& aim : {t[0], (t[1] + t[2]) / 2.0})
            ASSERT_TRUE(cast(closed, {0.1, 0.2, 0.3}, aim - Vec3(0.1, 0.2, 0.3), 0, {.backfaces = true}));
    }
}

TEST_P(HardCase, ASharedEdgeGivesOneHit) {
    std::vector<Hit> hits;
    raycast_all(floor, {affine({1.3, 5, 1.3}), place.rotation * down}, hits);
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_NEAR(hits[0].distance / place.scale.x, 5, 1e-8);
}

TEST_P(HardCase, AnOuterEdgeCounts) {
    expect_hit(cast(floor, {4, 2, 1}, down), 2, {4, 0, 1}, -down);
    EXPECT_FALSE(cast(floor, {4.001, 2, 1}, down));
}

TEST_P(HardCase, SkimmingARidgeNeverHitsABackFace) {
    Mesh roof = grid_mesh({-1, 0, -1}, {0, 0, 2}, {1, 1, 0});
    roof.append(grid_mesh({0, 1, -1}, {0, 0, 2}, {1, -1, 0}));
    const Hit hit = cast(world_of(MeshShape(roof), affine), {-3, 1, 0}, {1, 0, 0}).value_or(Hit{3, {}, {-1, 0, 0}});
    EXPECT_NEAR(hit.distance, 3, 1e-8);
    EXPECT_LT(hit.normal.x, 0);
}

TEST_P(HardCase, TheSeamBetweenTwoTilesIsClosed) {
    const ColliderPtr tile = make_collider({MeshShape(grid_mesh({0, 0, 0}, {0, 0, 2}, {2, 0, 0}, 7))});
    const World tiles(std::vector<Instance>{{tile, affine}, {tile, affine * Affine{Mat3(1), {2, 0, 0}}}});
    for (int i = 1; i < 200; ++i) expect_hit(cast(tiles, {2, 3, i / 100.0}, down), 3, {2, 0, i / 100.0}, -down);
}

TEST_P(HardCase, ABoxIsExactOverItsWholeFace) {
    const Vec3 direction = normalize(Vec3(0.3, -0.2, 1));
    const World cube = world_of(unit_cube, affine);
    Random random(2);
    for (int i = 0; i < 100; ++i) {
        const Vec3 point = random.in_box({Vec3(-0.5), {0.5, 0.5, -0.5}});
        expect_hit(cast(cube, point - direction * 5.0, direction), 5, point, {0, 0, -1});
    }
}

TEST_P(HardCase, NormalsFollowScaleAndMirrors) {
    const MeshShape ramp(grid_mesh({0, 1, -1}, {0, 0, 2}, {1, -1, 0}));
    expect_hit(cast(world_of(ramp, affine * Affine{scaling({2, 1, 1})}), {1, 5, 0}, down), 4.5, {1, 0.5, 0},
               normalize(Vec3(1, 2, 0)));
    expect_hit(cast(world_of(ramp, affine * Affine{scaling({-2, 1, 1})}), {-1, 5, 0}, down), 4.5, {-1, 0.5, 0},
               normalize(Vec3(-1, 2, 0)));
}

TEST_P(HardCase, SweepsMeetCornersAndEdges) {
    expect_hit(cast(floor, {4.2, 5, 4.4}, down, 0.6), 4.6, {4, 0, 4}, Vec3(1, 2, 2) / 3.0);
    expect_hit(cast(floor, {4.3, 5, 2}, down, 0.5), 4.6, {4, 0, 2}, {0.6, 0.8, 0});
    expect_hit(cast(floor, {1, 0.5, 2}, down, 0.5), 0, {1, 0, 2}, -down);
    EXPECT_FALSE(cast(floor, {1, 0.5, 2}, {1, 0, 0}, 0.5, {.backfaces = true}));
}

TEST_P(HardCase, FlatShapesAreHitFromBothSides) {
    const Hull flat = must(Hull::around(std::vector<Vec3>{{0, 0, 0}, {2, 0, 0}, {2, 0, 3}, {0, 0, 3}}));
    const Affine flattened = affine * Transform{{1, 0, 1.5}, no_rotation, {2, 0, 3}}.affine();
    for (const World& world :
         {world_of(flat, affine), world_of(Box{{1, 0, 1.5}, {1, 0, 1.5}}, affine), world_of(unit_cube, flattened)}) {
        expect_hit(cast(world, {1, 2, 1}, down), 2, {1, 0, 1}, -down);
        expect_hit(cast(world, {1, -2, 1}, -down), 2, {1, 0, 1}, down);
        expect_hit(cast(world, {-2, 0, 1}, {1, 0, 0}, 0.5), 1.5, {0, 0, 1}, {-1, 0, 0});
    }
}

TEST_P(HardCase, AHullDropsCoplanarPoints) {
    Mesh prism;
    prism.append(cylinder_mesh(0.7, 2, 32), affine);
    const Mesh hull = must(convex_hull(prism.vertices));
    EXPECT_EQ(hull.vertices.size(), 64U);
    EXPECT_NEAR(hull.signed_volume() / std::pow(place.scale.x, 3), 3.059016, 1e-6);
}

TEST_P(HardCase, AHullOfTooFewPointsNamesTheCause) {
    for (std::size_t count = 0; count < 3; ++count)
        EXPECT_TRUE(fails_with(convex_hull(std::vector<Vec3>(count)), "at least 3 points"));
    EXPECT_TRUE(fails_with(convex_hull(std::vector(5, affine({1, 2, 3}))), "all the same"));
    EXPECT_TRUE(
        fails_with(convex_hull(std::vector{affine({0, 0, 0}), affine({1, 1, 1}), affine({2, 2, 2}), affine({5, 5, 5})}),
                   "on one line"));
}

INSTANTIATE_TEST_SUITE_P(Everywhere, HardCase, ::testing::Range<std::size_t>(0, 6));

}  // namespace
}  // namespace hitlab::test
