#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/experiment/costs.hpp"
#include "core/fit/hitboxes/hitboxes.hpp"
#include "core/io/models/model_file.hpp"
#include "tests/bench/bench.hpp"

namespace hitlab::bench {
namespace {

/// Returns the character with its hitboxes.
Object hitboxes_row(const Path& file) {
    Object character = Object::of(must(load_asset(file)));
    const Physique physique = must(Physique::of(character.model->rig()));
    const Stopwatch clock;
    character.collider = {std::nullopt, must(fit_hitboxes(physique))};
    const double fitting = clock.seconds();
    const HitboxScore scored = must(prove_hitboxes(physique, *character.collider.shape));
    fmt::print("| {} | {} | {} | {:.3f} | {:.3f} | {:.3f} | {:.3f} | {} | {} |\n", character.name,
               physique.clips().size(), character.collider.shape->parts().size(), scored.score.agreement,
               scored.score.leak, scored.worst.score.agreement, 1 - scored.score.wrong_zone, format_seconds(fitting),
               format_seconds(clock.seconds() - fitting));
    return character;
}

void crowd_row(const Object& character, const std::vector<int>& clips, const Workload& reference) {
    const std::vector<Object> members = crowd_of(character, {}, {1000, clips});
    PosedCrowd crowd(members);
    double time = 0;
    const double posing = race({[&] { crowd.pose(time += 1.0 / 60); }}, 200)[0];
    const std::vector<Ray> shots = shots_into(crowd.world().bounds(), reference.rays.size());
    std::size_t hits = 0;
    const auto times =
        race({[&] { hits = cast_each(crowd.world(), shots); }, [&] { cast_each(reference.world, reference.rays); }});
    const auto count = static_cast<double>(shots.size());
    fmt::print("| {}, {} | {} | {} | {:.0f}% | {:.2f} x |\n", character.name, counted(clips.size(), "clip"),
               format_seconds(posing), format_seconds(times[0] / count), 100 * static_cast<double>(hits) / count,
               times[0] / times[1]);
}

}  // namespace

void characters(const Folders& folders) {
    const Path folder = folders.data / "models" / "characters";
    fmt::print(
        "| Character | Clips | Parts | Agreement | Leak | Worst frame | Right zone | Fit | Score "
        "|\n|---|--:|--:|--:|--:|--:|--:|--:|--:|\n");
    const Object knight = hitboxes_row(folder / "Knight.glb");
    hitboxes_row(folder / "mannequin" / "mannequiny.glb");
    const Object rigged = hitboxes_row(folder / "RiggedFigure.glb");

    fmt::print("\n| 1,000 of | Posing | A ray | Hit | Of one in `crowd` |\n|---|--:|--:|--:|--:|\n");
    const Workload reference = Workload::load(folders, "crowd");
    const Rig& rig = *rig_of(knight);
    crowd_row(knight, {must(rig.find_clip("Running_A"))}, reference);
    crowd_row(knight, must(Physique::of(knight.model->rig())).clips(), reference);
    crowd_row(rigged, {0}, reference);

    Scene scene;
    for (Object& member : crowd_of(knight, {}, {100, {must(rig.find_clip("Running_A"))}})) scene.add(std::move(member));
    must(save_scene(scene, std::nullopt, folders.workloads / "knights.json"));
    fmt::print("\n{}", frames_header);
    frames_row(folders, "100 Knights that play", folders.workloads / "knights.json", 30);
}

}  // namespace hitlab::bench
