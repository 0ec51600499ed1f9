#include "core/dynamics/simulation.hpp"

#include "core/dynamics/bullet_queries.hpp"
#include "core/query/request.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

Body body_at(const Shape& shape, const Transform& transform, const BodySettings& settings = {}) {
    return {0, {make_collider({shape}), transform.affine()}, settings};
}

Affine pose_after(const std::vector<Body>& bodies, double seconds, const SimulationOptions& options = {.floor = 0}) {
    Simulation simulation(bodies, options);
    while (simulation.time() < seconds) simulation.step();
    return simulation.poses().at(0).second;
}

TEST(Simulation, ABallReboundsToTheSquareOfItsBounciness) {
    for (const double bounciness : {0.5, 0.8}) {
        for (const double far : {0.0, 1e6}) {
            Simulation simulation(
                std::vector{body_at(Sphere{Vec3(0), 0.5}, {{far, 4.5, 0}}, {.bounciness = bounciness})}, {.floor = 0});
            double top = 0;
            bool touched = false;
            while (simulation.time() < 2) {
                simulation.step();
                touched |= !simulation.contacts().empty();
                if (touched) top = std::max(top, simulation.poses()[0].second.offset.y - 0.5);
            }
            EXPECT_NEAR(top, 4 * square(bounciness), 0.12);
        }
    }
}

TEST(Simulation, FrictionHoldsABoxOnASlopeOrLetsItSlide) {
    // Gravity leans by 30 degrees, whose tangent is 0.58.
    const SimulationOptions slope{.gravity = 9.81 * Vec3(0.5, -std::sqrt(0.75), 0), .floor = 0};
    const Transform flat{{0, 0.1, 0}, no_rotation, {1, 0.2, 1}};
    EXPECT_NEAR(pose_after({body_at(unit_cube, flat, {.friction = 0.7})}, 1, slope).offset.x, 0, 0.01);
    EXPECT_NEAR(pose_after({body_at(unit_cube, flat, {.friction = 0.2})}, 1, slope).offset.x,
                9.81 * (0.5 - 0.2 * std::sqrt(0.75)) / 2, 0.05);
}

TEST(Simulation, AMeshFallsAsItsHullAndAFlatOneStays) {
    const Body mesh = body_at(MeshShape(box_mesh(Box{{0, 5, 0}, Vec3(0.5)})), {{2, 0, 2}, no_rotation, {-1, 2, 1}});
    const Body ground = body_at(MeshShape(floor_mesh()), {{0, 8, 0}});
    EXPECT_TRUE(mesh.moves_as_hull());
    EXPECT_FALSE(ground.moves());
    const Affine rest = pose_after({mesh, ground}, 2, {});
    // Bullet finds one new contact a step, so it rocks aside a little as it lands.
    EXPECT_TRUE(close(rest({0, 5, 0}), {2, 9, 2}, 0.5));
    EXPECT_NEAR(rest({0, 5, 0}).y, 9, 0.02);
    EXPECT_NEAR(determinant(rest.linear), -2, 1e-5);
}

TEST(BulletQueries, SeeTheSameShapesAsOurs) {
    Random random(1);
    const Mesh can = cylinder_mesh(0.5, 2, 8);
    const std::vector<Shape> shapes{Box{{0, 1, 0}, {0.3, 0.5, 0.7}, mat3_cast(random.rotation())},
                                    Sphere{{1, 0, 0}, 0.6}, Capsule{Vec3(0), Vec3(1), 0.3},
                                    must(Hull::around(can.vertices)), MeshShape(can)};
    for (std::size_t i = 0; i <= shapes.size(); ++i) {
        const std::vector<Instance> instances{{},
                                              {make_collider(i < shapes.size() ? std::vector{shapes[i]} : shapes),
                                               Transform{{3, 2, 1}, random.rotation(), {1, -2, 1.5}}.affine()}};
        const World world(instances);
        const BulletQueries bullet(instances);
        int agreeing = 0;
        for (Ray ray : rays_at(world.bounds(), 200)) {
            ray.max_distance = 30;
            const auto ours = raycast(world, ray);
            const auto theirs = bullet.sphere_cast(ray);
            agreeing += static_cast<int>(
                ours ? theirs && theirs->object == 1 && std::abs(theirs->distance - ours->distance) < 0.1 : !theirs);
        }
        EXPECT_GT(agreeing, 185) << "shape " << i;
    }
}

}  // namespace
}  // namespace hitlab::test
