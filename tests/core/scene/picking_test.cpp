#include "core/view/pick/picking.hpp"

#include "core/query/brute_force.hpp"
#include "core/query/simd.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

using Indices = std::vector<std::uint32_t>;

Stage stage_of(const std::vector<std::pair<const char*, Transform>>& shapes) {
    Scene scene;
    for (const auto& [shape, transform] : shapes) {
        Object object = Object::of(built_in_asset(shape));
        object.transform = transform;
        scene.add(object);
    }
    return Stage(scene);
}

TEST(Formula, ThePlainFormAlsoHitsBehindTheShooter) {
    const Stage stage = stage_of({{"cube", {{9.9, 0, 50}}},
                                  {"cube", {{0, 10.1, 50}}},
                                  {"cube", {{0, 0, -50}}},
                                  {"cube", {{0, 0, 109}}},
                                  {"cube", {{0, 0, 111}}}});
    const FormulaPicker picker(stage, all_layers);
    Indices hits;
    picker.pick({Vec3(0), {0, 0, 3}, 100}, 10, FormulaForm::plain, hits);
    EXPECT_EQ(hits, (Indices{0, 2, 3, 4}));
    picker.pick({Vec3(0), {0, 0, 3}, 100}, 10, FormulaForm::clamped, hits);
    EXPECT_EQ(hits, (Indices{0, 3}));
    picker.pick({Vec3(0), Vec3(0), 100}, 10, FormulaForm::plain, hits);
    EXPECT_EQ(hits, Indices{});
}

TEST(Formula, MatchesTheCrossProductOnEveryTargetAndFarOut) {
    Random random(1);
    const Vec3 far(1e6, -3e5, 0);
    std::vector<Vec3> points(1003);
    for (Vec3& point : points) point = far + random.in_ball(50);
    const Vec3 a = far + Vec3(4e5, 1e5, 7), b = far + Vec3(1, 2, 3);
    Indices expected, hits;
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        if (length(cross(b - a, points[i] - a)) / length(b - a) < 10) expected.push_back(i);
    }
    EXPECT_GT(expected.size(), 20U);
    for (const std::string& target : simd_targets()) {
        use_simd_target(target);
        PointCloud(points).near_line(a, b, 10, FormulaForm::plain, hits);
        EXPECT_EQ(hits, expected) << target;
    }
    use_simd_target("");
}

TEST(ScreenPicker, GoesByOutlinesAndCentres) {
    const Stage stage = stage_of({{"cube", {}},
                                  {"cube", {{0, 0, -5}, no_rotation, Vec3(4, 4, 1)}},
                                  {"plane", {{0, -3, 0}, no_rotation, Vec3(9)}}});
    const View view({{0, 0, 5}, Vec3(0)}, {800, 600});
    const ScreenPicker picker(stage, all_layers);
    const auto pick = [&](const Vec3& point) { return picker.pick(view, must(view.pixel(point))); };
    EXPECT_EQ(pick({0.49, 0.49, 0.5}), 0U);
    EXPECT_EQ(pick({0.51, 0, 0.5}), 1U);
    EXPECT_EQ(pick({2.01, 0, -4.5}), no_object);
    EXPECT_EQ(pick({5, -3, -5}), 2U);
    EXPECT_EQ(pick({0, -1.9, -4.5}), 1U);
    EXPECT_EQ(picker.outline(view, 0).size(), 4U);
    EXPECT_EQ(ScreenPicker(stage, 2).pick(view, {400, 300}), no_object);
    EXPECT_EQ(object_at_depth(stage, view.ray({400, 300}), 4.5, all_layers), 0U);
    EXPECT_EQ(object_at_depth(stage, view.ray({400, 300}), infinity, all_layers), no_object);
}

TEST(BruteForce, FindsWhatRaycastAllFinds) {
    Random random(1);
    const Mesh can = cylinder_mesh(0.5, 2, 8);
    const std::vector<Shape> shapes{unit_cube, Sphere{{1, 0, 0}, 0.6}, Capsule{Vec3(0), Vec3(1), 0.3},
                                    must(Hull::around(can.vertices)), MeshShape(can)};
    std::vector<Instance> instances;
    for (std::size_t i = 0; i < 90; ++i) {
        instances.push_back(
            {make_collider(i % 6 == 5 ? shapes : std::vector{shapes[i % 6]}),
             Transform{random.in_ball(6), random.rotation(), i % 4 == 0 ? Vec3(-1, 2, 1) : Vec3(1.5)}.affine(),
             static_cast<int>(i % 5)});
    }
    const World world(instances);
    std::size_t total = 0;
    for (int i = 0; i < 300; ++i) {
        const Ray ray{random.in_ball(6), random.in_ball(2), 7};
        const QueryOptions options{.backfaces = i % 2 == 0};
        std::vector<Hit> hits;
        Indices exact, found;
        raycast_all(world, ray, hits, options);
        for (const Hit& hit : hits) exact.push_back(hit.object);
        std::ranges::sort(exact);
        hit_by_brute_force(world, ray, options, found);
        ASSERT_EQ(found, exact);
        total += found.size();
    }
    EXPECT_GT(total, 200U);
    EXPECT_EQ(Disagreement::between({3, 1}, {1, 2}).misses, Indices{2});
    EXPECT_EQ(Disagreement::between({3, 1}, {1, 2}).false_hits, Indices{3});
}

}  // namespace
}  // namespace hitlab::test
