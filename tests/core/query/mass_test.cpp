#include "core/collider/mass.hpp"

#include "core/mesh/adjacency.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

/// The tolerance `share` is relative to the volume, the size and the largest variance.
void expect_bulk(const Bulk& actual, const Bulk& expected, double share) {
    const double variance = max_component(column_lengths(expected.spread));
    EXPECT_NEAR(actual.volume / expected.volume, 1, share);
    EXPECT_TRUE(close(actual.center, expected.center, share * std::sqrt(variance)));
    for (int i = 0; i < 3; ++i) EXPECT_TRUE(close(actual.spread[i], expected.spread[i], share * variance));
}

Bulk bulk_of_box(const Box& box) {
    const Vec3 size = box.half * 2.0;
    return {size.x * size.y * size.z, box.center, box.axes * scaling(size * size / 12.0) * transpose(box.axes)};
}

Mesh inside_out(Mesh mesh) {
    for (Triangle& triangle : mesh.triangles) std::swap(triangle[0], triangle[1]);
    return mesh;
}

TEST(Mass, OfOneSolidIsExact) {
    const Box box{{1e5, 2, 3}, {0.5, 1, 2}, mat3_cast(Random(3).rotation())};
    expect_bulk(must(bulk_of(box_mesh(box))), bulk_of_box(box), 1e-9);
    expect_bulk(must(bulk_of(inside_out(box_mesh(box)))), bulk_of_box(box), 1e-9);
    expect_bulk(must(bulk_of(std::vector<Shape>{Sphere{{1, 2, 3}, 2}})), {32 * pi / 3, {1, 2, 3}, Mat3(0.8)}, 1e-12);

    const Bulk drum = must(bulk_of(std::vector<Shape>{must(Hull::of({{0, 0, 0}, {0, 0, 3}, 2}))}));
    const auto [turn, moments] = MassProperties::of(drum, 12).principal();
    EXPECT_NEAR(drum.volume, 12 * pi, 1e-12);
    EXPECT_EQ(turn, no_rotation);
    EXPECT_TRUE(close(moments, {21, 21, 24}));
}

TEST(Mass, OfACapsuleIsThatOfAFineMeshOfIt) {
    const Capsule capsule{{0, 1, 0}, {1, 2, 0.5}, 0.7};
    expect_bulk(must(bulk_of(std::vector<Shape>{capsule})), must(bulk_of(capsule_mesh(capsule, 160))), 1e-3);
}

TEST(Mass, CountsOverlapsOnce) {
    // Two halves that reach far into each other, and round parts that lie wholly within.
    const Box whole{{0, 0, 0}, {2, 0.5, 1}};
    const std::vector<Shape> parts{Box{{-0.5, 0, 0}, {1.5, 0.5, 1}}, Box{{1, 0, 0}, {1, 0.5, 1}},
                                   Sphere{{1, 0, 0}, 0.5}, Capsule{{-1, 0, 0}, {1, 0, 0.5}, 0.4},
                                   must(Hull::of({{-2, 0, 0}, {2, 0, 0}, 0.5}))};
    expect_bulk(must(bulk_of(parts)), bulk_of_box(whole), 5e-4);
    Mesh bodies = surface_mesh(parts[0]);
    bodies.append(surface_mesh(parts[1]));
    expect_bulk(must(bulk_of(bodies)), bulk_of_box(whole), 5e-4);
    // Two unit balls, each with its centre on the other's surface, share a lens of 5 pi / 12.
    EXPECT_NEAR(must(bulk_of(std::vector<Shape>{Sphere{Vec3(0), 1}, Sphere{{1, 0, 0}, 1}})).volume / (9 * pi / 4), 1,
                5e-4);
}

TEST(Mass, TellsACavityFromABodyThatIsInsideOut) {
    Mesh hollow = box_mesh(Box{Vec3(0), Vec3(1)});
    hollow.append(inside_out(box_mesh(unit_cube)));
    EXPECT_NEAR(must(bulk_of(hollow)).volume, 7, 1e-12);
    EXPECT_NEAR(must(bulk_of(inside_out(hollow))).volume, 7, 1e-12);
    hollow.append(inside_out(box_mesh(Box{{5, 0, 0}, Vec3(0.5)})));
    EXPECT_NEAR(must(bulk_of(hollow)).volume, 8, 1e-12);
    EXPECT_NEAR(must(inspect(hollow).volume), 8, 1e-12);
    EXPECT_FALSE(bulk_of(floor_mesh()));
}

TEST(Mass, PrincipalAxesGiveTheInertiaBack) {
    const MassProperties mass =
        MassProperties::of(bulk_of_box({Vec3(0), {0.5, 1, 2}, mat3_cast(Random(5).rotation())}), 12);
    const auto [turn, moments] = mass.principal();
    EXPECT_TRUE(close(moments, {20, 17, 5}));
    const Mat3 again = mat3_cast(turn) * scaling(moments) * transpose(mat3_cast(turn));
    for (int i = 0; i < 3; ++i) EXPECT_TRUE(close(again[i], mass.inertia[i]));
}

}  // namespace
}  // namespace hitlab::test
