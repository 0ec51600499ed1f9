#include "core/dynamics/simulation.hpp"

#include "core/dynamics/engine.hpp"
#include "core/io/models/model_file.hpp"
#include "core/query/request.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

Body body_at(const Shape& shape, const Transform& transform, const BodyDef& settings = {}) {
    return {0, {make_collider({shape}), transform.affine()}, settings};
}

class OnEachEngine : public ::testing::TestWithParam<std::string_view> {
protected:
    void SetUp() override {
        const auto found = find_physics_engine(GetParam());
        if (!found) GTEST_SKIP() << found.error().message;
        engine = *found;
    }

    /// Returns the pose of the first dynamic body after each step.
    [[nodiscard]] std::vector<Affine> course(const std::vector<Body>& bodies, double seconds,
                                             SimulationOptions options = {}) const {
        options.engine = engine;
        Simulation simulation(bodies, options);
        std::vector<Affine> poses;
        while (simulation.time() < seconds) {
            simulation.step();
            poses.push_back(simulation.poses().at(0).second);
        }
        return poses;
    }

    [[nodiscard]] Affine pose_after(const std::vector<Body>& bodies, double seconds,
                                    const SimulationOptions& options) const {
        return course(bodies, seconds, options).back();
    }

    const PhysicsEngine* engine = nullptr;
};

INSTANTIATE_TEST_SUITE_P(Simulation, OnEachEngine, ::testing::ValuesIn(physics_engine_names),
                         [](const auto& test) { return std::string(test.param); });

TEST_P(OnEachEngine, ABallReboundsToTheSquareOfItsRestitution) {
    for (const double restitution : {0.5, 0.8}) {
        for (const double far : {0.0, 1e6}) {
            Simulation simulation(
                std::vector{body_at(Sphere{Vec3(0), 0.5}, {{far, 4.5, 0}}, {.material = {.restitution = restitution}})},
                {.floor = 0, .engine = engine});
            double top = 0;
            bool touched = false;
            while (simulation.time() < 2) {
                simulation.step();
                touched |= !simulation.contacts().empty();
                if (touched) top = std::max(top, simulation.poses()[0].second.offset.y - 0.5);
            }
            EXPECT_NEAR(top, 4 * square(restitution), 0.12);
        }
    }
}

TEST_P(OnEachEngine, FrictionHoldsABoxOnASlopeOrLetsItSlide) {
    // Gravity leans by 30 degrees, whose tangent is 0.58.
    const SimulationOptions slope{.gravity = 9.81 * Vec3(0.5, -std::sqrt(0.75), 0), .floor = 0};
    const Transform flat{{0, 0.1, 0}, no_rotation, {1, 0.2, 1}};
    EXPECT_NEAR(pose_after({body_at(unit_cube, flat, {.material = {.friction = 0.7}})}, 1, slope).offset.x, 0, 0.01);
    EXPECT_NEAR(pose_after({body_at(unit_cube, flat, {.material = {.friction = 0.2}})}, 1, slope).offset.x,
                9.81 * (0.5 - 0.2 * std::sqrt(0.75)) / 2, 0.05);
}

TEST_P(OnEachEngine, AMeshFallsAsItsHullAndAFlatOneStays) {
    const Body mesh = body_at(MeshShape(box_mesh(Box{{0, 5, 0}, Vec3(0.5)})), {{2, 0, 2}, no_rotation, {-1, 2, 1}});
    const Body ground = body_at(MeshShape(floor_mesh()), {{0, 8, 0}});
    EXPECT_TRUE(mesh.moves_as_hull());
    EXPECT_FALSE(ground.moves());
    const Affine rest = pose_after({mesh, ground}, 2, {});
    EXPECT_TRUE(close(rest({0, 5, 0}), {2, 9, 2}, 0.06));
    EXPECT_NEAR(rest({0, 5, 0}).y, 9, 0.02);
    EXPECT_NEAR(determinant(rest.linear), -2, 1e-5);
}

TEST_P(OnEachEngine, ThingsSlideOverTheEdgesWithinAFlatMesh) {
    const Shape cells = MeshShape(grid_mesh({-20, 0, -20}, {0, 0, 40}, {40, 0, 0}, 40));
    const Body floor = body_at(cells, {});
    const Body floor_in_compound{0, {make_collider({Sphere{{0, 0, 15}, 1}, cells})}, {BodyType::fixed}};
    const std::vector<Shape> sliders{unit_cube, must(Hull::around(box_mesh(unit_cube).vertices)),
                                     must(Hull::of({{0, -0.5, 0}, {0, 0.5, 0}, 0.6})), Sphere{Vec3(0), 0.5}};
    for (const Body& ground : {floor, floor_in_compound}) {
        for (const Shape& slider : sliders) {
            SCOPED_TRACE(type_name(slider));
            const std::vector<Affine> poses =
                course({body_at(slider, {{-15, 0.5, 0.3}}, {.material = {.friction = 0.1}}), ground}, 3,
                       {.gravity = {5, -9.81, 0}});
            const auto height = [](const Affine& pose) { return pose.offset.y; };
            EXPECT_LT(height(std::ranges::max(poses, {}, height)), 0.51);
            EXPECT_NEAR(poses.back().offset.z, 0.3, 0.05);
            EXPECT_NEAR(poses.back().offset.x, -15 + (5 - 0.981) * 9 / 2, 0.2);
        }
    }
}

TEST_P(OnEachEngine, AStepInAMeshStillStopsWhatSlides) {
    Mesh stage = grid_mesh({-5, 0, -5}, {0, 0, 10}, {10, 0, 0}, 10);
    stage.append(box_mesh(Box{{3, 0.1, 0}, {1, 0.1, 3}}));
    const Body slab = body_at(Box{Vec3(0), {0.5, 0.15, 0.5}}, {{0, 0.15, 0}}, {.material = {.friction = 0.1}});
    const Body ground = body_at(MeshShape(stage), {}, {BodyType::fixed});
    EXPECT_NEAR(pose_after({slab, ground}, 3, {.gravity = {2, -9.81, 0}}).offset.x, 1.5, 0.03);
}

TEST_P(OnEachEngine, SmallFastThingsDoNotFallThroughAMesh) {
    const Box small{Vec3(0), Vec3(0.02)};
    const std::vector<std::vector<Shape>> things{
        {small},
        {Sphere{Vec3(0), 0.035}},
        {must(Hull::of({{0, -0.002, 0}, {0, 0.002, 0}, 0.015}))},
        {Box{{0.05, 0, 0}, small.half}, Capsule{{-0.05, 0, 0}, {0, 0, 0.03}, 0.01}}};
    const Body ground = body_at(MeshShape(grid_mesh({-20, 0, -20}, {0, 0, 40}, {40, 0, 0}, 4)), {});
    Random random(1);
    for (const std::vector<Shape>& parts : things) {
        for (int i = 0; i < 20; ++i) {
            const Transform start{{random.uniform(-1, 1), 1 + 0.3 * i, random.uniform(-1, 1)}, random.rotation()};
            EXPECT_GT(pose_after({{0, {make_collider(parts), start.affine()}}, ground}, 2, {}).offset.y, -0.01)
                << type_name(parts[0]) << " " << i;
        }
    }
}

TEST_P(OnEachEngine, ACylinderStandsAndRolls) {
    const Shape drum = must(Hull::of({{0, -0.6, 0}, {0, 0.6, 0}, 0.4}));
    EXPECT_GT(pose_after({body_at(drum, {{0, 0.62, 0}})}, 2, {.floor = 0}).linear[1].y, std::cos(glm::radians(0.5)));
    // On a slope of 2 degrees a prism of 32 sides would lie still. A cylinder has two thirds of a slider's
    // acceleration.
    const Transform lying{{0, 0.4, 0}, angleAxis(pi / 2, Vec3(1, 0, 0))};
    EXPECT_NEAR(
        pose_after({body_at(drum, lying)}, 2, {.gravity = {0.34, -9.8, 0}, .floor = 0, .sleeps = false}).offset.x,
        0.34 * 2 / 3 * 4 / 2, 0.03);
}

TEST(Simulation, ABodyWithoutAMassGetsDensityTimesVolume) {
    const Box crate{{4, 0, 0}, {0.5, 1, 1.5}};
    const BodyDef wood{.density = 700};
    EXPECT_NEAR(body_at(crate, {}, wood).values().mass, 700 * 6, 1e-6);
    // The scale mirrors the crate and multiplies its volume by 3.
    const Transform scaled{{1, 2, 3}, angleAxis(0.7, Vec3(0, 0.6, 0.8)), {-2, 3, 0.5}};
    EXPECT_NEAR(body_at(crate, scaled, wood).values().mass, 700 * 6 * 3, 1e-6);
    EXPECT_NEAR(body_at(MeshShape(box_mesh(crate)), scaled, wood).values().mass, 700 * 6 * 3, 1e-6);

    EXPECT_EQ(body_at(crate, scaled, {.mass = 5, .density = 700}).values().mass, 5);
    EXPECT_EQ(body_at(crate, scaled).values().mass, BodyDef::default_mass);
    EXPECT_EQ(body_at(MeshShape(floor_mesh()), {}, wood).values().mass, BodyDef::default_mass);
}

TEST(Simulation, ALevelStaysAndAPropFalls) {
    Mesh room = box_mesh(Aabb{{0, -0.2, 0}, {6, 0, 5}});
    room.append(box_mesh(Aabb{{0, 0, 0}, {0.2, 3, 5}}));
    EXPECT_FALSE(body_at(MeshShape(room), {}).moves());
    EXPECT_TRUE(body_at(MeshShape(room), {}, {BodyType::moving}).moves());
    EXPECT_TRUE(body_at(MeshShape(room), {.scale = Vec3(0.1)}).moves());
    EXPECT_TRUE(body_at(MeshShape(box_mesh(Box{Vec3(0), {5, 1, 5}})), {}).moves());
    Mesh hills = grid_mesh({0, 0, 0}, {0, 0, 50}, {50, 0, 0}, 40);
    for (Vec3& vertex : hills.vertices) vertex.y = 3 * std::sin(vertex.x / 4) * std::cos(vertex.z / 5);
    EXPECT_FALSE(body_at(MeshShape(hills), {}).moves());
}

TEST(Simulation, ARealLevelStaysAndRealPropsFall) {
    SKIP_WITHOUT_DATA();
    const auto moves = [](const char* name) {
        return Body{0, {must(load_asset(data_folder() / "models" / name))->surface()}}.moves();
    };
    EXPECT_FALSE(moves("levels/dungeon.glb"));
    for (const char* prop : {"teapot.obj", "props/couch.obj", "props/table_long.obj"}) EXPECT_TRUE(moves(prop)) << prop;
}

TEST_P(OnEachEngine, QueriesSeeTheSameShapesAsOurs) {
    Random random(1);
    const Mesh can = cylinder_mesh(0.5, 2, 8);
    const std::vector<Shape> shapes{Box{{0, 1, 0}, {0.3, 0.5, 0.7}, mat3_cast(random.rotation())},
                                    Sphere{{1, 0, 0}, 0.6},
                                    Capsule{Vec3(0), Vec3(1), 0.3},
                                    must(Hull::around(can.vertices)),
                                    MeshShape(can),
                                    must(Hull::of({{0, 0, 0}, {0, 1, 0}, 0.7}))};
    for (std::size_t i = 0; i <= shapes.size(); ++i) {
        const std::vector<Instance> instances{{},
                                              {make_collider(i < shapes.size() ? std::vector{shapes[i]} : shapes),
                                               Transform{{3, 2, 1}, random.rotation(), {1, -2, 1.5}}.affine()}};
        const World world(instances);
        const auto peer = engine->make_queries(instances);
        for (const double radius : {0.0, 0.2}) {
            int agreeing = 0;
            for (Ray ray : rays_at(world.bounds(), 200)) {
                ray.max_distance = 30;
                const auto ours = sphere_cast(world, ray, radius);
                const auto theirs = peer->sphere_cast(ray, radius);
                agreeing += static_cast<int>(ours ? theirs && theirs->object == 1 &&
                                                        std::abs(theirs->distance - ours->distance) < 0.1
                                                  : !theirs);
                if (radius == 0 && theirs) {
                    EXPECT_GT(peer->count_all(ray), 0U);
                }
            }
            EXPECT_GT(agreeing, 185) << "shape " << i << ", radius " << radius;
        }
    }
}

}  // namespace
}  // namespace hitlab::test
