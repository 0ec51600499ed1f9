#include "core/fit/hand/handwork.hpp"

#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

/// A ramp, whose largest face is its slope.
Shape ramp_part() {
    return must(Hull::around(std::vector<Vec3>{{0, 0, 0}, {3, 0, 0}, {3, 2, 0}, {0, 0, 1}, {3, 0, 1}, {3, 2, 1}}));
}

std::vector<Shape> one_part_of_each_type() {
    return {Sphere{{1, 2, 3}, 0.5},
            Capsule{{1, 0, 0}, {1, 2, 0}, 0.25},
            Box{{1, 1, 1}, {0.5, 1, 2}},
            must(Hull::of({{0, 1, 0}, {0, 3, 0}, 0.5})),
            ramp_part(),
            MeshShape(surface_mesh(ramp_part()))};
}

/// Convex shapes are the same if they reach equally far in every direction.
void expect_same_reach(const Shape& actual, const Shape& expected) {
    EXPECT_EQ(type_of(actual), type_of(expected));
    Random random(3);
    for (int i = 0; i < 20; ++i) {
        const Vec3 direction = random.rotation() * Vec3(1, 0, 0);
        ASSERT_NEAR(dot(support(actual, direction), direction), dot(support(expected, direction), direction), 1e-9)
            << type_name(actual);
    }
}

TEST(Handwork, WhatIsTypedReadsBack) {
    Random random(1);
    for (const Shape& part : one_part_of_each_type()) {
        const Box from = placement_of(part);
        const Box to{{4, -5, 6}, from.half * 3.0, mat3_cast(random.rotation())};
        const Shape typed = must(with_placement(part, from, to));
        expect_same_reach(typed, transformed(part, Affine{to.axes * 3.0, to.center - to.axes * from.center * 3.0}));
        const Box read = placement_of(typed, to.axes);
        EXPECT_TRUE(close(read.center, to.center));
        EXPECT_TRUE(close(read.half, to.half));
        for (int i = 0; i < 3; ++i) EXPECT_TRUE(close(read.axes[i], to.axes[i])) << type_name(part);
    }
}

TEST(Handwork, RoundPartsStayRoundAndRefuseNoSize) {
    const Shape cylinder = must(Hull::of({{0, 0, 0}, {0, 2, 0}, 0.5}));
    const Box from = placement_of(cylinder);
    expect_same_reach(must(with_placement(cylinder, from, {from.center, {0.5, 1, 0.2}})),
                      must(Hull::of({{0, 0, 0}, {0, 2, 0}, 0.2})));
    expect_same_reach(resized(cylinder, {1, 0.5, 2}), must(Hull::of({{0, 0.5, 0}, {0, 1.5, 0}, 1})));
    EXPECT_TRUE(fails_with(with_placement(cylinder, from, {from.center, {0.5, 0, 0.5}}), "ends that lie apart"));
    EXPECT_TRUE(fails_with(with_placement(cylinder, from, {from.center, {-1, 1, 1}}), "negative"));
    EXPECT_TRUE(fails_with(with_placement(ramp_part(), placement_of(ramp_part()), {Vec3(0), {0, 1, 1}}), "flat"));
}

TEST(Handwork, StraighteningUndoesASmallTurn) {
    Random random(2);
    for (int round = 0; round < 10; ++round) {
        for (const Shape& part : one_part_of_each_type()) {
            const Mat3 turn = mat3_cast(angleAxis(0.002 + 0.05 * round, random.rotation() * Vec3(1, 0, 0)));
            const Vec3 center = bounds(part).center();
            expect_same_reach(straightened(transformed(part, Affine{turn, center - turn * center})), part);
        }
    }
    const Box lying = std::get<Box>(straightened(Box{Vec3(0), {1, 2, 3}, mat3_cast(angleAxis(1.5, Vec3(0, 0, 1)))}));
    EXPECT_EQ(lying.axes, Mat3(1));
    EXPECT_EQ(lying.half, Vec3(2, 1, 3));
}

TEST(Handwork, MirrorsPartsAndTheirNames) {
    for (const Shape& part : one_part_of_each_type()) {
        const Shape turned = transformed(part, Affine{mat3_cast(Random(4).rotation())});
        expect_same_reach(mirror_image({turned, ""}, 2, {9, 9, 1}).shape,
                          transformed(turned, Affine{scaling({1, 1, -1}), {0, 0, 2}}));
    }
    EXPECT_EQ(std::get<Box>(mirror_image({unit_cube, ""}, 1, Vec3(0)).shape).axes, Mat3(1));
    for (const auto& [name, image] : {std::pair{"left leg", "right leg"},
                                      {"ArmRight", "ArmLeft"},
                                      {"ear.R", "ear.L"},
                                      {"wing_l", "wing_r"},
                                      {"wall", "wall mirrored"},
                                      {"upright", "upright mirrored"},
                                      {"", ""}})
        EXPECT_EQ(mirror_image({unit_cube, name}, 0, Vec3(0)).name, image);
}

TEST(Handwork, WrapsARegionInACylinder) {
    const Cylinder axle{{1, 1, 1}, {4, 1, 1}, 0.5};
    expect_same_reach(must(cylinder_for_region(cylinder_mesh(axle).vertices)), must(Hull::of(axle)));
    EXPECT_FALSE(cylinder_for_region(std::vector{Vec3(1)}));
}

}  // namespace
}  // namespace hitlab::test
