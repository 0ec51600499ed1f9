#include "core/fit/goal.hpp"
#include "core/io/documents/scene_file.hpp"
#include "tests/core/walk/levels.hpp"

namespace hitlab::test {
namespace {

TEST(Dungeon, FittedForContactItsOpenDoorAndItsStairsArePassable) {
    SKIP_WITHOUT_DATA();
    const Scene scene = must(load_target(data_folder() / "models/levels/dungeon.glb", {.split = true})).scene;
    std::vector<Instance> instances = collider_instances(scene);
    std::map<AssetPtr, ColliderPtr> fits;
    for (const AssetPtr& asset : scene.assets())
        fits[asset] = must(fit_to_goal(asset->surface(), {.purpose = FitPurpose::contact})).collider;
    for (ObjectId id = 0; id < instances.size(); ++id) instances[id].collider = fits[scene[id].model];
    const World world(instances);
    const auto route = [&](const Vec3& from, const Vec3& to, double slope) {
        const CharacterController controller(world, {.slope = slope});
        return must(find_route(controller, must(controller.drop_at(from, Blocks::name_of)), to));
    };

    const Route door = route({-4, 0, 2}, {-4, 0, -2}, 45);
    EXPECT_TRUE(door.reached());
    EXPECT_LT(door.length(), 4.5);
    const Route up = route({3, 0, -2}, {3, 4, -7.25}, 50);
    EXPECT_TRUE(up.reached()) << describe(*up.obstacle, {.slope = 50}, scene[up.obstacle->object].name) << " at "
                              << csv_vector(up.obstacle->point);
    const Route too_steep = route({3, 0, -2}, {3, 4, -7.25}, 35);
    ASSERT_FALSE(too_steep.reached());
    EXPECT_EQ(scene[too_steep.obstacle->object].name, "stairs");
}

}  // namespace
}  // namespace hitlab::test
