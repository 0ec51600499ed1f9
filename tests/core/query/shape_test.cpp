// One suite that every shape runs, in every placement. Each shape spans -0.5 to 0.5 along X, and ends square to it.

#include <tuple>

#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

ColliderPtr named_collider(std::string_view name) {
    if (name == "sphere") return make_collider({Sphere{Vec3(0), 0.5}});
    if (name == "capsule") return make_collider({Capsule{{0, -0.5, 0}, {0, 0.5, 0}, 0.5}});
    if (name == "capsule_end_on") return make_collider({Capsule{{-0.2, 0, 0}, {0.2, 0, 0}, 0.3}});
    if (name == "box") return make_collider({unit_cube});
    if (name == "hull") return make_collider({must(Hull::around(box_mesh(unit_cube).vertices))});
    if (name == "mesh") return make_collider({MeshShape(box_mesh(unit_cube))});
    return make_collider({Sphere{{0, 9, 0}, 0.5}, unit_cube});
}

class EveryShape : public ::testing::TestWithParam<std::tuple<const char*, std::size_t>> {
protected:
    [[nodiscard]] Ray ray(const Vec3& from, const Vec3& direction, double length = infinity) const {
        return {place.affine()(from), place.rotation * direction, length * unit};
    }

    const std::string_view name = std::get<0>(GetParam());
    const Transform place = placements()[std::get<1>(GetParam())];
    const double unit = place.scale.x;
    const World world{std::vector<Instance>{{named_collider(name), place.affine(), 3}}};
    const Ray head_on = ray({-3, 0, 0}, {1, 0, 0});
};

TEST_P(EveryShape, FollowsTheQueryRules) {
    const Hit hit = must(raycast(world, head_on));
    EXPECT_NEAR(hit.distance / unit, 2.5, 1e-8);
    EXPECT_TRUE(close(hit.point, place.affine()({-0.5, 0, 0}), 1e-8 * unit));
    EXPECT_TRUE(close(hit.normal, -head_on.direction, 1e-7));
    EXPECT_EQ(hit.part, name == "compound" ? 1U : 0U);
    EXPECT_EQ(hit.triangle != no_triangle, name == "mesh");

    for (const double length : {2.501, 3.0, 30.0, 3000.0, 1e30})
        EXPECT_EQ(must(raycast(world, ray({-3, 0, 0}, {1, 0, 0}, length))).distance, hit.distance);
    for (const double speed : {1e-300, 7.0, 1e300})
        EXPECT_NEAR(must(raycast(world, ray({-3, 0, 0}, {speed, 0, 0}))).distance / unit, 2.5, 1e-8);
    EXPECT_NEAR(must(raycast(world, ray({-1e6, 0, 0}, {1, 0, 0}))).distance / unit, 1e6 - 0.5, 1e-7);
    EXPECT_FALSE(raycast(world, ray({-3, 0, 0}, {1, 0, 0}, 2.499)));
    EXPECT_FALSE(raycast(world, ray({-3, 0, 0}, {-1, 0, 0})));
    EXPECT_FALSE(raycast(world, ray({-3, 0, 0.501}, {1, 0, 0})));
    EXPECT_FALSE(raycast(world, head_on, {.layers = ~(1U << 3)}));
    EXPECT_FALSE(linecast(world, head_on.origin, head_on.origin));
    EXPECT_FALSE(raycast(world, ray({0, 0, 0}, {0, 0, 0}), {.inside = StartInside::report}));
    EXPECT_FALSE(raycast(world, ray({std::nan(""), 0, 0}, {1, 0, 0})));

    const Hit swept = must(sphere_cast(world, head_on, 0.25 * unit));
    EXPECT_NEAR(swept.distance / unit, 2.25, 1e-8);
    EXPECT_TRUE(close(swept.point, hit.point, 1e-7 * unit));
    EXPECT_FALSE(sphere_cast(world, ray({-0.6, 0, 0}, {1, 0, 0}), 0.25 * unit));
    EXPECT_NEAR(must(closest_point(world, head_on.origin)).distance / unit, 2.5, 1e-8);

    Random random(1);
    for (int i = 0; i < 1000; ++i)
        ASSERT_FALSE(raycast(world, ray({0.1, 0, 0}, random.direction() * Vec3(1, 0.01, 1))));
    const Ray outward = ray({0.1, 0, 0}, {1, 0, 0});
    const Hit inside = must(raycast(world, outward, {.backfaces = true, .inside = StartInside::report}));
    EXPECT_NEAR(inside.distance / unit, name == "mesh" ? 0.4 : 0, 1e-8);
    EXPECT_TRUE(close(inside.normal, -outward.direction));
}

INSTANTIATE_TEST_SUITE_P(All, EveryShape,
                         ::testing::Combine(::testing::Values("sphere", "capsule", "capsule_end_on", "box", "hull",
                                                              "mesh", "compound"),
                                            ::testing::Range<std::size_t>(0, 6)));

}  // namespace
}  // namespace hitlab::test
