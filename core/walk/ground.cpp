#include "core/walk/ground.hpp"

namespace hitlab {

std::optional<Stance> find_main_floor(const CharacterController& controller, const Vec3& near) {
    constexpr int cells = 16, max_storeys = 8;
    const PlayerCapsule& player = controller.player();
    const Aabb bounds = controller.world().bounds();
    std::vector<Stance> stances;
    for (int cell = 0; cell < cells * cells && !bounds.empty(); ++cell) {
        const glm::ivec2 place(cell % cells, cell / cells);
        Vec3 from = bounds.min + bounds.size() * Vec3((place.x + 0.5) / cells, 1, (place.y + 0.5) / cells) + upward;
        for (int storey = 0; storey < max_storeys; ++storey) {
            const std::optional<Hit> floor = raycast(controller.world(), {from, -upward}, {player.layers});
            if (!floor) break;
            const Result<Stance> stance = controller.drop_at(floor->point, [](ObjectId) { return ""; });
            if (stance && controller.is_walkable(floor->normal)) stances.push_back(*stance);
            from = floor->point - upward * player.radius;
        }
    }
    if (stances.empty()) return std::nullopt;
    // A roof has as much area as the floor below, or a little more, so the lowest storey with half the maximum wins.
    const auto count_at_level = [&](const Stance& stance) {
        return std::ranges::count_if(
            stances, [&](const Stance& other) { return std::abs(other.level - stance.level) < player.radius; });
    };
    const auto max_count = count_at_level(std::ranges::max(stances, {}, count_at_level));
    const double level = std::ranges::min(stances, {}, [&](const Stance& stance) {
                             return 2 * count_at_level(stance) >= max_count ? stance.level : infinity;
                         }).level;
    return std::ranges::min(stances, {}, [&](const Stance& stance) {
        return stance.level - level < player.radius
                   ? distance(stance.feet, near) + (stance.level < level ? infinity : 0)
                   : infinity;
    });
}

Mesh walkable_overlay(const CharacterController& controller, const Reach& reach, std::size_t max_places) {
    const double cell = reach.cell_size();
    const auto height_of = [](const Stance& stance) { return std::max(stance.feet.y, stance.level); };
    // A corner's height is the mean of the cells that meet there, so that the overlay is smooth on a ramp.
    const auto corner_at = [&](const Vec3& corner) {
        double sum = 0;
        int count = 0;
        for (const Vec3& direction : {Vec3(1, 0, 1), Vec3(1, 0, -1), Vec3(-1, 0, 1), Vec3(-1, 0, -1)}) {
            const std::optional<std::uint32_t> place = reach.place_near(corner + direction * (cell / 2), 0, 1.5 * cell);
            sum += place ? height_of(reach.places()[*place].stance) : 0;
            count += static_cast<int>(place.has_value());
        }
        return Vec3(corner.x, (count > 0 ? sum / count : corner.y) + cell / 16, corner.z);
    };
    Mesh overlay;
    for (const Reach::Place& place : std::span(reach.places()).first(std::min(max_places, reach.places().size()))) {
        const Vec3& feet = place.stance.feet;
        // Skip places where the player hangs on an edge. A sphere cast, unlike a ray, does not drop through a crack.
        const Ray down{feet + upward * cell, -upward, 2 * cell};
        if (!any_hit(controller.world(), down, cell / 4, {controller.player().layers, true})) continue;
        const auto first = static_cast<std::uint32_t>(overlay.vertices.size());
        for (const Vec3& direction : {Vec3(-1, 0, -1), Vec3(-1, 0, 1), Vec3(1, 0, 1), Vec3(1, 0, -1)})
            overlay.vertices.push_back(corner_at(reach.cell_middle(feet) + direction * (cell / 2)));
        overlay.triangles.push_back({first, first + 1, first + 2});
        overlay.triangles.push_back({first, first + 2, first + 3});
    }
    return overlay;
}

}  // namespace hitlab
