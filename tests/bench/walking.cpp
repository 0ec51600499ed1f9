#include "core/base/text.hpp"
#include "core/walk/check.hpp"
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

double check_row(const Scene& scene, int side, std::optional<double> one_copy) {
    std::vector<Instance> seen = collider_instances(scene);
    for (ObjectId id = 0; id < seen.size(); ++id)
        seen[id].collider = scene[id].model ? scene[id].model->surface() : nullptr;
    const World colliders(tiled(scene, collider_instances(scene), side)), surfaces(tiled(scene, seen, side));
    const CharacterController controller(colliders, {});
    double area = 0;
    std::size_t findings = 0;
    const auto check = [&] {
        const Reach reach =
            must(Reach::from(controller, must(controller.drop_at({-2, 0.1, 3}, [](ObjectId) { return ""; }))));
        area = reach.area();
        findings = must(check_level(controller, surfaces, reach)).size();
    };
    const double seconds = race({check}, side == 1 ? 5 : 1)[0];
    fmt::print("| {} | {} m² | {} | {} | {:.0f} |\n", counted(std::size_t{1} * side * side, "dungeon"),
               with_commas(static_cast<std::size_t>(area)), with_commas(findings), format_seconds(seconds),
               seconds / one_copy.value_or(seconds));
    return seconds;
}

}  // namespace

void walking(const Folders& folders) {
    const Scene scene = must(load_target(folders.data / "models" / "levels" / "dungeon.glb", {.split = true})).scene;
    fmt::print("| Level | Reach | Findings | Check | Time ratio |\n|---|--:|--:|--:|--:|\n");
    check_row(scene, 10, check_row(scene, 1, std::nullopt));
}

}  // namespace hitlab::bench
