#include "core/geometry/nearest.hpp"
#include "core/trajectory/aim.hpp"
#include "core/trajectory/surroundings.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

const Box ball_floor{{0, -1, 0}, {500, 1, 500}};

/// Returns Godot's rules without damping.
ThrowOptions undamped_ball(double fuse) {
    ThrowOptions options = ThrowOptions{.fuse = fuse}.under(ThrowPhysics::godot);
    options.drag = options.spin_drag = 0;
    return options;
}

Vec3 last_velocity(const Flight& flight) {
    const std::size_t last = flight.points.size() - 1;
    return (flight.points[last] - flight.points[last - 1]) / (flight.times[last] - flight.times[last - 1]);
}

TEST(RigidBall, ASlideTurnsIntoARollAtFiveSevenths) {
    // The many seams of a mesh are no bumps.
    for (const World& world :
         {world_of(ball_floor), world_of(MeshShape(grid_mesh({-9, 0, -9}, {0, 0, 18}, {18, 0, 0}, 90)))}) {
        ThrowOptions options = undamped_ball(1.5);
        options.radius = 0.06;
        const Flight flight = must(fly(world, {0, 0.06, 0.03}, {3.5, 0, 0}, options));
        EXPECT_TRUE(close(last_velocity(flight), {2.5, 0, 0}, 1e-6));
        EXPECT_EQ(flight.contacts.size(), 1U);

        // Angular momentum about the contact is kept, so backspin brings it back.
        options.spin = {0, 0, 45};
        EXPECT_NEAR(last_velocity(must(fly(world, {0, 0.06, 0}, {1, 0, 0}, options))).x, (5 - 2 * 45 * 0.06) / 7, 1e-6);
    }
}

TEST(RigidBall, ItRollsDownASlopeAtFiveSeventhsOfGravity) {
    ThrowOptions options = undamped_ball(1);
    options.gravity = {1.4, -9, 0};
    const Flight flight = must(fly(world_of(ball_floor), {0, 0.05, 0}, Vec3(0), options));
    EXPECT_TRUE(close(last_velocity(flight), {1, 0, 0}, 1e-6));
    EXPECT_EQ(flight.ending, Ending::fuse);
    EXPECT_EQ(flight.points.size(), 61U);
}

TEST(RigidBall, EachEngineCombinesMaterialsInItsOwnWay) {
    const World world(std::array{Instance{.collider = make_collider({ball_floor}), .material = {0.1, 0.3}}});
    for (const auto& [engine, restitution, friction] :
         {std::tuple(ThrowPhysics::godot, 0.7, 0.1), {ThrowPhysics::unity, 0.35, 0.35}}) {
        ThrowOptions options = ThrowOptions{.points = 30}.under(engine);
        options.gravity = Vec3(0);
        options.drag = 0;
        const Contact bounce = must(fly(world, {0, 1, 0}, {20, -5, 0}, options)).contacts.at(0);
        EXPECT_TRUE(close(bounce.velocity_after, {20 - friction * 5 * (1 + restitution), 5 * restitution, 0}));
    }
}

TEST(RigidBall, ItStaysInAClosedRoomAndFallsAsleep) {
    Random random(5);
    Mesh room = box_mesh(Box{Vec3(0), Vec3(2)});
    for (Triangle& triangle : room.triangles) std::swap(triangle[0], triangle[1]);
    const World world(make_collider({MeshShape(room), Box{{0, -2, 0}, Vec3(0.5)}, Sphere{{1, -1, 1}, 0.4},
                                     must(Hull::around(box_mesh(Box{{-1, -1, -1}, Vec3(0.3)}).vertices))}));
    for (int i = 0; i < 40; ++i) {
        ThrowOptions options = ThrowOptions{.points = 3000, .radius = std::pow(10, random.uniform(-3, -0.5))}.under(
            i % 2 == 0 ? ThrowPhysics::godot : ThrowPhysics::unity);
        options.restitution = random.uniform(0, 0.8);
        options.spin_drag = 3;
        const Vec3 direction = random.direction();
        const Flight flight = must(fly(world, {0, 1, 0}, direction * random.uniform(0, 200), options));
        for (const Vec3& point : flight.points) ASSERT_LT(max_magnitude(point), 2) << i;
        EXPECT_EQ(flight.ending, Ending::rest) << i;
    }
}

TEST(RoundedHull, ItIsTheRoundedBoxForABoxsCorners) {
    Random random(3);
    const Box box{{1, 2, 3}, {0.3, 1, 2}, mat3_cast(random.rotation())};
    const Hull hull = must(Hull::around(box_mesh(box).vertices));
    int tried = 0;
    find_pieces_at(world_of(hull), Vec3(0), QueryShape{Vec3(0), 9}, all_layers, no_object,
                   [&](const ConvexPiece& piece, PieceLimits&) {
                       const RoundedHull rounded(piece.convex(), 0.04);
                       for (int i = 0; i < 500; ++i) {
                           const Vec3 point = box.center + random.in_ball(3);
                           if (nearest_surface(box, point).distance <= 0) continue;
                           const Touch expected = nearest_surface(Box{box.center, box.half - 0.024, box.axes}, point);
                           EXPECT_NEAR(rounded.nearest_surface(point).distance, expected.distance - 0.024, 1e-6);
                           EXPECT_TRUE(close(rounded.nearest_surface(point).normal, expected.normal, 1e-5));
                           ++tried;
                       }
                   });
    EXPECT_GT(tried, 300);
}

TEST(RigidBall, AnArcIsAimedByGodotsOwnStep) {
    const ThrowOptions options = ThrowOptions().under(ThrowPhysics::godot);
    const Aim found = must(aim({}, Vec3(0), {9, 1, 2}, 13, options));
    ASSERT_EQ(found.solutions.size(), 2U);
    for (const AimSolution& solution : found.solutions) EXPECT_TRUE(close(solution.flight.end(), {9, 1, 2}, 1e-6));
}

}  // namespace
}  // namespace hitlab::test
