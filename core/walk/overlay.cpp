#include "core/walk/overlay.hpp"

#include "core/walk/floor_map.hpp"

namespace hitlab {
namespace {

/// Unreached floor is looked for this many cells from the reach.
constexpr int unreached_range = 31;

/// Adds a cell's square. A corner's height is the mean of the cells that meet there, so that a ramp is smooth.
/// `height_near(point)` returns the height of the floor in a point's cell, if it has one close to the point.
void add_square(Mesh& mesh, const Vec3& middle, double cell, const auto& height_near) {
    constexpr std::array<Vec3, 4> corners{{{-0.5, 0, -0.5}, {-0.5, 0, 0.5}, {0.5, 0, 0.5}, {0.5, 0, -0.5}}};
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const Vec3& corner : corners) {
        double sum = 0;
        int count = 0;
        for (const Vec3& beside : corners) {
            const std::optional<double> height = height_near(middle + (corner + beside) * cell);
            sum += height.value_or(0);
            count += static_cast<int>(height.has_value());
        }
        mesh.vertices.push_back(horizontal_part(middle + corner * cell) +
                                upward * ((count > 0 ? sum / count : middle.y) + cell / 16));
    }
    mesh.triangles.push_back({first, first + 1, first + 2});
    mesh.triangles.push_back({first, first + 2, first + 3});
}

std::span<const Reach::Place> first_places(const Reach& reach, std::size_t max_places) {
    return std::span(reach.places()).first(std::min(max_places, reach.places().size()));
}

}  // namespace

Mesh place_squares(const Reach& reach, std::span<const std::uint32_t> places) {
    const auto height_near = [&](const Vec3& point) -> std::optional<double> {
        const std::optional<std::uint32_t> place = reach.place_near(point, 0, 1.5 * reach.cell_size());
        if (!place) return std::nullopt;
        const CharacterPose& stance = reach.places()[*place].stance;
        return std::max(stance.feet.y, stance.level);
    };
    Mesh overlay;
    for (const std::uint32_t place : places)
        add_square(overlay, reach.cell_middle(reach.places()[place].stance.feet), reach.cell_size(), height_near);
    return overlay;
}

Mesh reached_overlay(const Reach& reach, std::size_t max_places) {
    std::vector<std::uint32_t> places;
    for (std::uint32_t i = 0; i < first_places(reach, max_places).size(); ++i) {
        if (reach.places()[i].is_reached && reach.places()[i].is_firm) places.push_back(i);
    }
    return place_squares(reach, places);
}

Mesh unreached_overlay(const World& surfaces, const PlayerCapsule& player, const Reach& reach, std::size_t max_places) {
    PlayerCapsule seeing = player;
    seeing.layers = all_layers;
    const double cell = reach.cell_size();
    std::vector<glm::ivec2> cells;
    for (const Reach::Place& place : first_places(reach, max_places)) cells.push_back(reach.cell_of(place.stance.feet));
    FloorMap floors(reach.places()[0].stance.feet, cell);
    floors.add_around({surfaces, seeing}, cells, unreached_range);

    const auto height_near = [&](const Vec3& point) -> std::optional<double> {
        for (const double height : floors.heights_in(reach.cell_of(point))) {
            if (std::abs(height - point.y) < 1.5 * cell) return height;
        }
        return std::nullopt;
    };
    const auto is_missed = [&](const Vec3& floor) {
        const auto goes_on = [&](const Vec3& aside) {
            return height_near(floor + aside * cell) && height_near(floor - aside * cell);
        };
        // The top of a wall is too thin to look walkable, and the back of a ceiling is not drawn.
        return reach.region().overlaps({floor, floor}) && !reach.place_near(floor, 0, cell + player.step) &&
               !reach.place_near(floor, 2, cell + player.step) && goes_on({1, 0, 0}) && goes_on({0, 0, 1}) &&
               any_hit(surfaces, {floor + upward * cell, -upward, 1.1 * cell}, 0, {all_layers});
    };
    Mesh overlay;
    for (const glm::ivec2& corner : floors.corners()) {
        for (int i = 0; i < FloorMap::side * FloorMap::side && overlay.vertices.size() < 4 * max_places; ++i) {
            const glm::ivec2 here = corner + glm::ivec2(i / FloorMap::side, i % FloorMap::side);
            for (const double height : floors.heights_in(here)) {
                if (const Vec3 floor = floors.point_in(here, height); is_missed(floor))
                    add_square(overlay, floor, cell, height_near);
            }
        }
    }
    return overlay;
}

}  // namespace hitlab
