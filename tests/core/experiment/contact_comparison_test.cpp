#include "core/experiment/contact_comparison.hpp"

#include "core/dynamics/pile.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

TEST(Pile, StaysInItsBinAndHeapsUp) {
    // A book, in millimetres and far from its origin.
    const ColliderPtr book = make_collider({Box{{900, 0, 0}, {100, 20, 150}}});
    for (const PhysicsEngine& engine : physics_engines()) {
        Simulation pile(pile_of(book, book->bounds(), 45), {.step = 1.0 / 60, .engine = &engine});
        while (pile.time() < 2) pile.step();
        std::vector<Vec3> centers;
        for (const auto& [id, pose] : pile.poses()) centers.push_back(pose(book->bounds().center()));
        const Aabb heap = Aabb::of(centers);
        EXPECT_EQ(centers.size(), 45U);
        EXPECT_GT(heap.min.y, 0.03) << engine.name;
        EXPECT_TRUE(heap.max.y > 0.25 && heap.max.y < 1.5) << engine.name;
        EXPECT_LT(max_magnitude(heap.size()), 3.45) << engine.name;
    }
}

TEST(ContactComparison, RecommendsTheCheapestThatPassesAndNeverOneThatFails) {
    const ColliderPtr crate = make_collider({MeshShape(box_mesh(Box{{0, 0.5, 0}, {1, 0.5, 0.7}}))});
    const ContactComparison all = must(
        compare_for_contact(crate, {.fit = {.parts = 1, .shapes = {ShapeType::sphere, ShapeType::box}}, .copies = 4}));
    ASSERT_EQ(all.candidates.size(), 2U);
    EXPECT_EQ(all.candidates[must(all.recommended)].label(), "box");
    EXPECT_EQ(all.candidates[1].fit.kind, ColliderKind::sphere);
    EXPECT_NE(all.candidates[1].failures().find("stands"), std::string::npos);
    EXPECT_GE(all.candidates[0].contacts, 4 * 3U);

    const ContactComparison round =
        must(compare_for_contact(crate, {.fit = {.parts = 1, .shapes = {ShapeType::sphere}}, .copies = 4}));
    EXPECT_FALSE(round.recommended);
    EXPECT_TRUE(round.advice.starts_with("None passes"));
}

}  // namespace
}  // namespace hitlab::test
