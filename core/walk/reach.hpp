#pragma once

#include <unordered_map>

#include "core/base/progress.hpp"
#include "core/mesh/mesh.hpp"
#include "core/walk/walker.hpp"

namespace hitlab {

/// The area that a player can reach without jumping, found by flood fill. A grid of cells one radius wide only proposes
/// moves: the character controller walks toward each neighbour's centre, and wherever it ends becomes a place. The
/// player therefore slides through any door that it fits, at any angle to the grid.
class Reach {
public:
    /// This is about 700,000 square metres for the default player.
    static constexpr std::size_t max_places = 8'000'000;

    struct Place {
        CharacterPose stance;
        std::uint32_t from = 0;  ///< The parent place. The start is its own parent.
        std::uint32_t next_in_cell = none;
    };
    /// A move that hit a wall or fell.
    struct Stop {
        MoveResult result;
        Vec3 heading{0};
    };

    /// Finds every place that is reachable from `start`.
    static Result<Reach> from(const CharacterController& controller, const CharacterPose& start,
                              Progress* progress = nullptr);
    /// Searches toward `goal` with A* until `is_there(stance)` holds for a place. It gives up after `limit` places.
    static Reach toward(const CharacterController& controller, const CharacterPose& start, const Vec3& goal,
                        const std::function<bool(const CharacterPose&)>& is_there, std::size_t limit,
                        Progress* progress);

    [[nodiscard]] const std::vector<Place>& places() const { return places_; }
    [[nodiscard]] const std::vector<Stop>& stops() const { return stops_; }
    /// Returns the place at which toward() reached its goal, if it did.
    [[nodiscard]] std::optional<std::uint32_t> arrival() const { return arrival_; }
    /// Returns the approximate area of the places, seen from above.
    [[nodiscard]] double area() const { return static_cast<double>(places_.size()) * square(cell_size_); }
    [[nodiscard]] double cell_size() const { return cell_size_; }
    /// Returns the centre of the cell that contains a point, at the point's height.
    [[nodiscard]] Vec3 cell_middle(const Vec3& point) const;
    /// Returns the nearest place within `ring` cells of the point's cell whose feet are within `rise` of its height.
    [[nodiscard]] std::optional<std::uint32_t> place_near(const Vec3& point, int ring, double rise) const;
    /// Returns the path from the start to a place.
    [[nodiscard]] std::vector<CharacterPose> path_to(std::uint32_t place) const;

private:
    static constexpr std::uint32_t none = ~0U;

    Reach(const CharacterController& controller, const CharacterPose& start);
    [[nodiscard]] std::uint64_t cell_of(const Vec3& point) const;
    void add(const CharacterPose& stance, std::uint32_t from);
    /// Walks from a place toward each unvisited neighbour, and appends the new places.
    void expand(const CharacterController& controller, std::uint32_t place);

    Vec3 origin_;
    double cell_size_;
    std::vector<Place> places_;
    std::vector<Stop> stops_;
    std::unordered_map<std::uint64_t, std::uint32_t> first_in_cell_;
    std::optional<std::uint32_t> arrival_;
};

/// Returns a stance on the level's main floor, the height with the most ground. A coarse search picks one near `near`.
std::optional<CharacterPose> find_main_floor(const CharacterController& controller, const Vec3& near);

/// Returns a mesh just above the reachable ground, covering the first `max_places` places.
Mesh walkable_overlay(const CharacterController& controller, const Reach& reach, std::size_t max_places);

}  // namespace hitlab
