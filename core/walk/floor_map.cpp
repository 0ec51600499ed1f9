#include "core/walk/floor_map.hpp"

#include <unordered_set>

#include "core/base/parallel.hpp"

namespace hitlab {

Columns::Columns(std::span<const Aabb> boxes, double margin) {
    const Vec3 grown(margin, infinity, margin);
    for (const Aabb& box : boxes) all_.grow(boxes_.emplace_back(Aabb{box.min - grown, box.max + grown}));
}

std::vector<double> floors_under(const CharacterController& controller, const Vec3& point) {
    constexpr int max_surfaces = 64;
    const PlayerCapsule& player = controller.player();
    const World& world = controller.world();
    std::vector<double> heights;
    double ceiling = infinity;
    Vec3 from(point.x, world.bounds().max.y + player.radius, point.z);
    for (int surface = 0; surface < max_surfaces; ++surface) {
        const std::optional<Hit> hit = raycast(world, {from, -upward}, {player.layers, true});
        if (!hit) break;
        if (controller.is_walkable(hit->normal) && ceiling - hit->point.y >= player.height &&
            !closest_point(world, hit->point + upward * (player.height / 2), player.radius / 2, player.layers))
            heights.push_back(hit->point.y);
        ceiling = hit->point.y;
        from.y = ceiling - player.radius / 100;
    }
    return heights;
}

void FloorMap::add_around(const CharacterController& controller, std::span<const glm::ivec2> cells, int range) {
    std::unordered_set<std::uint64_t> asked;
    std::vector<glm::ivec2> missing;
    const Aabb level = controller.world().bounds();
    const auto bounds_of = [&](const glm::ivec2& corner) {
        return Aabb{point_in(corner, level.min.y), point_in(corner + side, level.max.y)};
    };
    const int squares = range / side + 1;
    for (const glm::ivec2& cell : cells) {
        if (!asked.insert(key_of(cell & -side)).second) continue;
        for (int x = -squares; x <= squares; ++x) {
            for (int z = -squares; z <= squares; ++z) {
                const glm::ivec2 corner = (cell & -side) + glm::ivec2(x, z) * side;
                if (level.overlaps(bounds_of(corner)) && squares_.try_emplace(key_of(corner)).second)
                    missing.push_back(corner);
            }
        }
    }
    parallel_each(missing.size(), [&](std::size_t index) {
        Square square{bounds_of(missing[index])};
        for (int i = 0; i < side * side; ++i) {
            const Vec3 point = point_in(missing[index] + glm::ivec2(i / side, i % side), 0);
            std::ranges::copy(floors_under(controller, point), std::back_inserter(square.heights));
            square.first[i + 1] = static_cast<std::uint32_t>(square.heights.size());
        }
        squares_.at(key_of(missing[index])) = std::make_shared<const Square>(std::move(square));
    });
}

std::shared_ptr<const FloorMap> FloorMap::without(const Columns& columns) const {
    auto rest = std::make_shared<FloorMap>(*this);
    std::erase_if(rest->squares_, [&](const auto& square) { return columns.touch(square.second->bounds); });
    return rest;
}

std::span<const double> FloorMap::heights_in(const glm::ivec2& cell) const {
    const auto found = squares_.find(key_of(cell & -side));
    if (found == squares_.end()) return {};
    const Square& square = *found->second;
    const int i = (cell.x & (side - 1)) * side + (cell.y & (side - 1));
    return std::span(square.heights).subspan(square.first[i], square.first[i + 1] - square.first[i]);
}

std::vector<glm::ivec2> FloorMap::corners() const {
    std::vector<std::uint64_t> keys;
    for (const auto& [key, square] : squares_) keys.push_back(key);
    std::ranges::sort(keys);
    std::vector<glm::ivec2> all;
    for (const std::uint64_t key : keys)
        all.emplace_back(static_cast<std::int32_t>(key >> 32), static_cast<std::int32_t>(key));
    return all;
}

}  // namespace hitlab
