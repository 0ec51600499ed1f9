#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/ops/level/survey.hpp"
#include "core/ops/level/throw_map.hpp"
#include "core/trajectory/aim.hpp"
#include "core/walk/region.hpp"
#include "core/walk/sight.hpp"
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

Scene load_level(const Folders& folders, const char* file) {
    return must(load_target(folders.data / "models/levels" / file, {.split = true, .textures = Textures::on_demand}))
        .scene;
}

/// Prints the median and the slowest time of some work from each of a few places.
void times_row(std::string_view what, std::size_t places, const std::function<void(std::size_t)>& work) {
    Sample seconds;
    for (std::size_t place = 0; place < places; ++place) {
        const Stopwatch clock;
        work(place);
        seconds.values.push_back(clock.seconds());
    }
    fmt::print("| {} | {} | {} |\n", what, format_seconds(seconds.median()),
               format_seconds(std::ranges::max(seconds.values)));
}

}  // namespace

void sight(const Folders& folders) {
    const Level level = ops::level_of(load_level(folders, "zdm2.glb"));
    const World colliders(level.colliders), surfaces(level.surfaces);
    const ObjectNames names = [](ObjectId) { return ""; };
    const CharacterController controller(colliders, {.step = 0.45});
    const CharacterPose start = must(controller.drop_at({12.12, -2.02, 10.08}, names));
    const StandingRoom room = must(StandingRoom::from(controller, start, Reach::everywhere));
    const auto feet = [&](std::size_t place) { return room.spots()[Random(place).index(room.spots().size())].feet; };
    fmt::print("| In zdm2, with {:.0f} m² in reach | Median | Slowest |\n|---|--:|--:|\n",
               room.area_of(room.spots().size()));
    times_row("Finding the floor, once", 3,
              [&](std::size_t) { must(StandingRoom::from(controller, start, Reach::everywhere)); });
    times_row("A sight map", 40, [&](std::size_t place) { sight_from(colliders, surfaces, room, feet(place)); });
    times_row("The exposure", 3, [&](std::size_t) { must(exposure_of(colliders, room)); });
    for (const ThrowPhysics physics : {ThrowPhysics::simple, ThrowPhysics::godot}) {
        const auto setup = [&](std::size_t place) {
            // The goal is a place about 10 m from the thrower.
            const auto off = [&](const StandingRoom::Spot& spot) {
                return std::abs(distance(spot.feet, feet(place)) - 10);
            };
            return ThrowSetup{.from = eyes_of(room.player(), feet(place)),
                              .speed = 12,
                              .options = as_grenade(ThrowOptions().under(physics)),
                              .goal = {{std::ranges::min(room.spots(), {}, off).feet, 1}}};
        };
        const std::string_view name = throw_physics_names[static_cast<std::size_t>(physics)];
        times_row(fmt::format("Throws from here, {}", name), 20,
                  [&](std::size_t place) { must(land_at(colliders, setup(place), {}, names)); });
        times_row(fmt::format("Throws from anywhere, {}", name), 6,
                  [&](std::size_t place) { must(ops::land_from_anywhere(colliders, room, setup(place), {}, names)); });
    }
}

void walking(const Folders& folders) {
    const auto load = [&](const char* file) { return load_level(folders, file); };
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
