#include <deque>
#include <tuple>

#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/dynamics/simulation.hpp"
#include "core/experiment/lineup.hpp"

namespace hitlab {
namespace {

constexpr int dropped_copies = 500;

Result<std::vector<ColliderVariant>> dropped_specimens(const ExperimentSetup& lab) {
    std::vector<ColliderVariant> specimens;
    using enum ColliderKind;
    for (const auto& [name, kind, parts] : {std::tuple("sphere", sphere, 0),
                                            {"capsule", capsule, 0},
                                            {"box", box, 0},
                                            {"hull", hull, 0},
                                            {"4 primitives", primitives, 4},
                                            {"4 hulls", hulls, 4}}) {
        HITLAB_TRY(specimen,
                   kind == hull ? ColliderVariant::convex(name, lab) : ColliderVariant::fitted(name, lab, kind, parts));
        specimens.push_back(std::move(specimen));
    }
    return specimens;
}

/// Returns a scene with copies in layers of 10 x 10, above a bin that keeps them in a pile.
Scene drop_scene(const ExperimentSetup& lab, const ColliderVariant& specimen) {
    constexpr double spacing = 1.35, half = 5 * spacing + 0.5;
    Scene scene;
    for (const Vec3& direction : {Vec3(0, -1, 0), Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
        Object wall = Object::of(built_in_asset("cube"));
        wall.name = direction.y < 0 ? "floor" : "wall";
        wall.transform = direction.y < 0
                             ? Transform{direction / 2.0, no_rotation, {2 * half + 1, 1, 2 * half + 1}}
                             : Transform{direction * half + Vec3(0, 2, 0), no_rotation,
                                         mix(Vec3(2 * half + 1, 4, 2 * half + 1), Vec3(1), absolute(direction))};
        wall.color = rgb(0x55657a);
        wall.body.type = BodyType::fixed;
        scene.add(std::move(wall));
    }
    Random random(1);
    const ObjectId group = scene.add({.name = "copies"});
    for (int i = 0; i < lab.count(dropped_copies); ++i) {
        const Vec3 place =
            (Vec3(glm::ivec3(i % 10, i / 100, i / 10 % 10)) - Vec3(4.5, -0.6, 4.5)) * spacing + random.in_ball(0.1);
        add_copy(scene, specimen, place, random.rotation(), group);
    }
    scene.camera = {{10, 16, 14}, {0, 2, 0}};
    scene.notes.hint = "Press Play, at the top right, to drop them.";
    return scene;
}

Result<> measure_drop(const ExperimentSetup& lab, Report& report) {
    constexpr int falling_steps = 120;
    HITLAB_TRY(specimens, dropped_specimens(lab));
    std::deque<Simulation> piles;
    Benchmark contest;
    for (const ColliderVariant& specimen : specimens) {
        Simulation& pile = piles.emplace_back(bodies_of(drop_scene(lab, specimen)),
                                              SimulationOptions{.step = 1.0 / 60, .sleeps = false});
        contest.add({.timings = {std::string(bullet_engine), specimen.name},
                     .pass = [&pile] { pile.step(); },
                     .runs_once = true});
    }
    for (int step = 0; step < falling_steps; ++step) {
        if (!keep_going(lab.progress, 0.7 * step / falling_steps)) return fail("cancelled");
        for (Simulation& pile : piles) pile.step();
    }
    HITLAB_TRY(rows, contest.run(lab.rounds, lab.progress, 0.7));
    report.unit = fmt::format("one step of a pile of {}", lab.count(dropped_copies));
    std::vector<std::string> contacts;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (i > 0)
            report.claim_slower(
                rows[i], rows[i - 1],
                fmt::format("a pile with {} costs more than with {}", rows[i].variant, rows[i - 1].variant));
        contacts.push_back(fmt::format("{} {}", rows[i].variant, with_commas(piles[i].contacts().size())));
    }
    report.rows = std::move(rows);
    report.notes = {fmt::format("Contact points: {}.", join(contacts, ", ")),
                    "The hull has at most 255 triangles, as in Unity. Bullet cannot move a concave mesh: one falls as "
                    "its whole hull."};
    return {};
}

}  // namespace

const Experiment drop_experiment{
    "drop",
    "When 500 copies fall into a pile, a step costs more from sphere to capsule, box, hull, several primitives and "
    "several hulls.",
    [](const ExperimentSetup& lab) {
        return ColliderVariant::convex(lab.model->name(), lab).map([&](const ColliderVariant& hull) {
            return drop_scene(lab, hull);
        });
    },
    measure_drop};

}  // namespace hitlab
