#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/ops/level/survey.hpp"
#include "core/walk/region.hpp"
#include "tests/bench/bench.hpp"

namespace hitlab::bench {
namespace {

/// Tiles the 12 by 16 m level. One wall between neighbouring copies is left out, so that the player reaches them all.
std::vector<Instance> tiled(const Scene& scene, const std::vector<Instance>& one, int side) {
    std::vector<Instance> all;
    for (int copy = 0; copy < side * side; ++copy) {
        const glm::ivec2 place(copy % side, copy / side);
        for (ObjectId id = 0; id < one.size(); ++id) {
            const bool is_between =
                (place.x > 0 && scene[id].name == "wall.005") || (place.y > 0 && scene[id].name == "wall.001");
            all.push_back(is_between ? Instance{} : one[id]);
            all.back().transform.offset += Vec3(12 * place.x, 0, 16 * place.y);
        }
    }
    return all;
}

/// Times a check, and a recheck after a crate near the start has moved by a metre.
void check_row(std::string_view name, Level level, const PlayerCapsule& player, const Vec3& from) {
    const World colliders(level.colliders);
    const CharacterController controller(colliders, player);
    const CharacterPose start = must(controller.drop_at(from, [](ObjectId) { return ""; }));
    const Reach near = must(Reach::from(controller, start, nullptr, Aabb::around(from, Vec3(5))));
    const Vec3 spot =
        std::find_if(near.places().rbegin(), near.places().rend(), std::mem_fn(&Reach::Place::is_roomy))->stance.feet;
    const Instance crate{make_collider({Box{spot + upward * 0.4, Vec3(0.4)}})};
    level.colliders.push_back(crate);
    level.surfaces.push_back(crate);

    std::optional<LevelCheck> check;
    double seconds = 0;
    const std::size_t bytes = peak_bytes([&] {
        const Stopwatch clock;
        check = must(LevelCheck::run(level, player, start, default_region(controller, start.feet)));
        seconds = clock.seconds();
    });
    level.colliders.back().transform.offset = level.surfaces.back().transform.offset =
        normalize(horizontal_part(start.feet - spot));
    const double again = race({[&] { must(check.value().after(level)); }}, 3)[0];
    fmt::print("| {} | {} m² | {} | {} | {} | {} | {:.3f} |\n", name,
               with_commas(static_cast<std::size_t>(check.value().reach().area())),
               with_commas(check.value().findings().size()), format_seconds(seconds), format_bytes(bytes),
               format_seconds(again), again / seconds);
}

}  // namespace

void walking(const Folders& folders) {
    const auto load = [&](const char* file) {
        return must(
                   load_target(folders.data / "models/levels" / file, {.split = true, .textures = Textures::on_demand}))
            .scene;
    };
    fmt::print("| Level | Reach | Findings | Check | Peak memory | Recheck | Ratio |\n|---|--:|--:|--:|--:|--:|--:|\n");
    const Scene dungeon = load("dungeon.glb");
    const Level one = ops::level_of(dungeon), arena = ops::level_of(load("zdm2.glb"));
    check_row("1 dungeon", one, {}, {-2, 0.1, 3});
    check_row("zdm2", arena, {.step = 0.45}, {12.12, -2.02, 10.08});
    check_row("zdm2, with jumps of 1.2 m", arena, {.step = 0.45, .jump = 1.2}, {12.12, -2.02, 10.08});
    check_row("100 dungeons", {tiled(dungeon, one.colliders, 10), tiled(dungeon, one.surfaces, 10)}, {}, {-2, 0.1, 3});
    check_row("The town", ops::level_of(load("town/town_model.gltf")), {}, {29.18, 7.4, 21.26});
}

}  // namespace hitlab::bench
