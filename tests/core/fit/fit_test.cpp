#include "core/base/parallel.hpp"
#include "core/fit/compare.hpp"
#include "core/fit/goal.hpp"
#include "core/fit/hand/handwork.hpp"
#include "core/io/documents/collider_file.hpp"
#include "tests/core/fit/models.hpp"

namespace hitlab::test {
namespace {

/// A kind, and the scale of a model that is turned at an odd angle.
class HardSurface : public ::testing::TestWithParam<std::pair<ColliderKind, double>> {
protected:
    void fit_to(const Mesh& mesh) {
        const ColliderPtr model = model_of(mesh, place);
        collider = make_collider(must(fit(model, {GetParam().first})));
        agreement = Scorer(model, {.lines = 20'000}).score(collider).agreement;
        world = World(std::vector<Instance>{{collider, place.inverse()}});
    }

    const Affine place = Transform{Vec3(3, -2, 1) * GetParam().second, Random(GetParam().second > 1 ? 1 : 2).rotation(),
                                   Vec3(GetParam().second)}
                             .affine();
    ColliderPtr collider;
    double agreement = 0;
    /// In the unturned model's coordinates.
    World world;
};

TEST_P(HardSurface, ACubeIsOneExactPart) {
    fit_to(box_mesh(unit_cube));
    ASSERT_EQ(collider->parts().size(), 1U);
    const Mesh shape = surface_mesh(collider->parts()[0]);
    EXPECT_EQ(shape.vertices.size(), 8U);
    for (const Vec3& corner : shape.vertices) EXPECT_TRUE(close(absolute(place.inverse()(corner)), Vec3(0.5)));
}

TEST_P(HardSurface, ATableIsItsTopAndFourLegs) {
    fit_to(table());
    EXPECT_EQ(collider->parts().size(), 5U);
    EXPECT_GT(agreement, 0.99);
}

TEST_P(HardSurface, StairsKeepTheirStepsAndAreSolid) {
    fit_to(stairs());
    EXPECT_LE(collider->parts().size(), 6U);
    EXPECT_GT(agreement, 0.98);
    EXPECT_TRUE(closest_point(world, {1.1, 0.35, 0.5}, 0));
}

TEST_P(HardSurface, ARoomKeepsItsDoorAndItsSpace) {
    fit_to(room());
    EXPECT_GT(agreement, 0.97);
    EXPECT_NEAR(must(sphere_cast(world, {{0, 1.2, 5}, {0, 0, -1}}, 0.4)).point.z, -1.8, 0.1);
    EXPECT_FALSE(closest_point(world, {1, 1.4, 0.8}, 0.6));
}

TEST_P(HardSurface, AMugKeepsItsHollowAndItsHandle) {
    fit_to(mug());
    EXPECT_GT(agreement, 0.9);
    EXPECT_LT(must(raycast(world, {{0, 2, 0}, {0, -1, 0}})).point.y, 0.16);
    EXPECT_FALSE(raycast(world, {{0.65, 0.5, 2}, {0, 0, -1}}));
}

INSTANTIATE_TEST_SUITE_P(TurnedAndScaled, HardSurface,
                         ::testing::Values(std::pair(ColliderKind::primitives, 1e-3),
                                           std::pair(ColliderKind::hulls, 1e3)));

TEST(Score, MatchesTheClosedFormForNestedBalls) {
    // The share of lines that meet a convex body is in proportion to its area.
    const Scorer scorer(model_of(sphere_mesh({Vec3(0), 1}, 128)), {.tolerance = 9});
    const Score small = scorer.score(make_collider({Sphere{Vec3(0), 0.5}}));
    EXPECT_NEAR(small.agreement, 0.25, 0.005);
    EXPECT_NEAR(small.leak, 0.75, 0.005);
    EXPECT_NEAR(scorer.score(make_collider({Sphere{Vec3(0), 2}})).phantom, 0.75, 0.005);
}

TEST(Fit, KeepsToItsKindAndItsLimits) {
    const ColliderPtr model = model_of(mug());
    for (const auto& [kind, type] : {std::pair{ColliderKind::boxes, "box"},
                                     {ColliderKind::capsules, "capsule"},
                                     {ColliderKind::spheres, "sphere"},
                                     {ColliderKind::hulls, "hull"},
                                     {ColliderKind::simplified, "mesh"}}) {
        const std::vector<Shape> parts =
            must(fit(model, {.kind = kind, .parts = 5, .hull_vertices = 11, .triangles = 40, .effort = 0.1}));
        EXPECT_LE(parts.size(), 5U);
        for (const Shape& part : parts) {
            EXPECT_EQ(type_name(part), type);
            EXPECT_TRUE(kind != ColliderKind::hulls || surface_mesh(part).vertices.size() <= 11);
            EXPECT_TRUE(kind != ColliderKind::simplified || surface_mesh(part).triangles.size() <= 40);
        }
    }
    EXPECT_TRUE(fails_with(fit(model, {.parts = 0}), "from 1 to 999"));
    EXPECT_TRUE(fails_with(fit(model_of({{Vec3(0), Vec3(1), Vec3(2)}, {{0, 1, 2}}}), {}), "no area"));
}

TEST(Fit, EnclosesEveryPointOfTheSurface) {
    const Mesh mesh = mug();
    for (const ColliderKind kind : {ColliderKind::primitives, ColliderKind::hulls}) {
        const World world(
            make_collider(must(fit(model_of(mesh), {.kind = kind, .parts = 8, .enclose = true, .effort = 0.1}))));
        Random random(1);
        for (std::size_t i = 0; i < 10 * mesh.triangles.size(); ++i) {
            const Corners t = mesh.corners(i / 10);
            const double across = random.uniform();
            ASSERT_TRUE(
                closest_point(world, i % 10 < 3 ? t[i % 10] : mix(t[0], mix(t[1], t[2], across), random.uniform()), 0));
        }
    }
}

TEST(Fit, IsTheSameOnAnyNumberOfThreads) {
    std::array<std::string, 2> texts;
    for (const int threads : {1, 2})
        with_threads(threads, [&] {
            texts[threads - 1] = collider_text(Collider(must(fit(model_of(mug()), {.parts = 6, .effort = 0.15}))));
        });
    EXPECT_EQ(texts[0], texts[1]);
}

TEST(Fit, TakesFlatAndFlippedModels) {
    Mesh flipped = table();
    for (std::size_t i = 0; i < flipped.triangles.size(); i += 2)
        std::swap(flipped.triangles[i][0], flipped.triangles[i][1]);
    for (const Mesh& mesh : {floor_mesh(), flipped}) {
        for (const ColliderKind kind : {ColliderKind::primitives, ColliderKind::hulls})
            EXPECT_GT(must(fit_to_goal(model_of(mesh), {.kind = kind, .effort = 0.2})).score.agreement, 0.96);
    }
}

TEST(Fit, MirrorsASymmetricModel) {
    for (const ColliderKind kind : {ColliderKind::primitives, ColliderKind::hulls}) {
        const FitResult result =
            must(fit_to_goal(model_of(mug()), {.kind = kind, .parts = 12, .symmetric = true, .effort = 0.2}));
        EXPECT_GT(result.score.agreement, 0.75);
        const World world(result.collider);
        for (Random random(1); random.uniform() < 0.998;) {
            const Vec3 point = random.in_ball(1.5);
            ASSERT_NEAR(must(closest_point(world, point)).distance,
                        must(closest_point(world, point * Vec3(1, 1, -1))).distance, 1e-4);
        }
    }
    EXPECT_FALSE(has_mirror_symmetry(model_of(boxes({{Vec3(0), {3, 1, 1}}, {Vec3(0), {1, 2, 0.5}}}))));
}

TEST(Fit, KeepsLockedPartsAndRefinesTheRest) {
    const ColliderPtr model = model_of(table());
    const Box top{{0, 0.74, 0}, {0.8, 0.04, 0.5}};
    const std::vector<Shape> parts = must(fit(model, {.kind = ColliderKind::boxes, .effort = 0.3, .locked = {top}}));
    ASSERT_EQ(parts.size(), 5U);
    EXPECT_EQ(std::get<Box>(parts[0]).half, top.half);

    std::vector<Shape> rough;
    for (const Shape& part : parts) rough.push_back(transformed(resized(part, Vec3(1.2)), Affine{Mat3(1), Vec3(0.03)}));
    EXPECT_LT(Scorer(model).score(make_collider(rough)).agreement, 0.7);
    EXPECT_GT(Scorer(model).score(make_collider(must(refine(model, rough, {.effort = 0.3})))).agreement, 0.98);
}

TEST(Fit, CancellingKeepsTheBestSoFar) {
    Progress progress;
    int previews = 0;
    const auto stop_soon = [&](const std::vector<Shape>&) {
        if (++previews == 2) progress.cancel();
    };
    const ColliderPtr model = model_of(table());
    EXPECT_GT(Scorer(model).score(make_collider(must(fit(model, {}, {&progress, stop_soon})))).agreement, 0.8);
    EXPECT_LE(previews, 3);
}

TEST(Compare, ShowsEachCandidateAsItComesAndKeepsThemWhenCancelled) {
    Progress progress;
    std::vector<std::string> shown;
    const auto show = [&](const Comparison& so_far) {
        shown.push_back(so_far.candidates.back().label());
        EXPECT_EQ(so_far.candidates.size(), shown.size());
        EXPECT_LT(so_far.candidates.back().ray_seconds, 1);
        if (so_far.candidates.back().fit.kind == ColliderKind::boxes) progress.cancel();
    };
    const Comparison result = must(compare(model_of(table()), 0, &progress, show));
    ASSERT_EQ(result.candidates.size(), shown.size());
    EXPECT_EQ(shown.front(), "sphere");
    EXPECT_EQ(shown.back(), "4 boxes");
}

TEST(Fit, LeavesAConvexModelInOnePart) {
    const ColliderPtr peg = model_of(cylinder_mesh(0.01, 0.06, 48));
    for (const double tolerance : {0.0, 0.0002}) {
        const ColliderPtr collider =
            make_collider(must(fit(peg, {.kind = ColliderKind::hulls, .tolerance = tolerance})));
        EXPECT_EQ(collider->parts().size(), 1U);
        EXPECT_LT(check_contact(peg, collider).gap, 0.0002);
    }
    EXPECT_EQ(must(fit(model_of(capsule_mesh({Vec3(0), Vec3(1), 0.3})), {})).size(), 1U);
}

TEST(Fit, EnclosesABlockyModelExactlyAndLeavesItsDoor) {
    const ColliderPtr model = model_of(room());
    const ContactReport report =
        check_contact(model, make_collider(must(fit(model, {.enclose = true, .effort = 0.1}))));
    EXPECT_EQ(report.uncovered, 0);
    EXPECT_LT(report.bulge, 1e-6);
}

TEST(Fit, AFinerToleranceGivesNoWorseShape) {
    const ColliderPtr model = model_of(mug());
    const auto gap_at = [&](double tolerance) {
        const FitOptions options{.kind = ColliderKind::hulls, .parts = 10, .tolerance = tolerance, .effort = 0.1};
        return check_contact(model, make_collider(must(fit(model, options)))).gap;
    };
    EXPECT_LE(gap_at(0.004), gap_at(0));
}

TEST(Fit, KeepsOneBoxUprightUnlessATurnGainsMuch) {
    const auto box_for = [](const ColliderPtr& model) {
        return std::get<Box>(must(fit(model, {ColliderKind::box})).at(0));
    };
    EXPECT_EQ(box_for(model_of(stairs())).axes, Mat3(1));
    EXPECT_EQ(box_for(model_of(mug())).axes, Mat3(1));
    const Transform slightly{Vec3(0), angleAxis(0.06, Vec3(1, 0, 0))};
    EXPECT_TRUE(close(box_for(model_of(box_mesh(unit_cube), slightly.affine())).half, Vec3(0.5)));
}

TEST(Goal, FindsTheFewestPartsAndTheCheapestKind) {
    const FitResult few =
        must(fit_to_goal(model_of(table()), {.kind = ColliderKind::boxes, .effort = 0.15}, {.agreement = 0.97}));
    EXPECT_EQ(few.collider->parts().size(), 5U);
    EXPECT_FALSE(must(fit_to_goal(model_of(table()), {.kind = ColliderKind::spheres, .parts = 2, .effort = 0.1},
                                  {.agreement = 0.97}))
                     .meets_goal);
    EXPECT_LE(must(fit_to_goal(model_of(mug()), {.parts = 4, .effort = 0.1}, {.max_leak = 0.01})).score.leak, 0.01);
    EXPECT_EQ(must(fit_to_goal(model_of(sphere_mesh({Vec3(0), 1})), {}, {.any_kind = true})).kind,
              ColliderKind::sphere);
    EXPECT_EQ(must(fit_to_goal(model_of(box_mesh(unit_cube)), {}, {.any_kind = true})).kind, ColliderKind::box);
}

TEST(Handwork, WrapsRegionsAndMergesParts) {
    const std::vector<Vec3> foot = surface_within(table(), std::array{Sphere{{0.65, 0.1, 0.35}, 0.3}});
    const Aabb wrapped = bounds(must(part_for_region(foot, ColliderKind::box, 64)));
    EXPECT_TRUE(close(wrapped.min, {0.6, 0, 0.3}));
    EXPECT_NEAR(wrapped.max.y, 0.37, 0.04);
    const std::vector<Shape> pair{unit_cube, Sphere{{3, 0, 0}, 1}};
    const Shape hull = must(part_for_region(surface_mesh(merged_into_mesh(pair)).vertices, ColliderKind::hull, 20));
    EXPECT_LE(surface_mesh(hull).vertices.size(), 20U);
    EXPECT_NEAR(bounds(hull).size().x, 4.5, 0.3);
    EXPECT_EQ(std::get<Sphere>(resized(pair[1], {1, 0.5, 1})).radius, 0.5);
}

}  // namespace
}  // namespace hitlab::test
