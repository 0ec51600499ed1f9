#pragma once

#include <unordered_map>

#include "core/base/progress.hpp"
#include "core/walk/walker.hpp"

namespace hitlab {

/// Where a player gets to without jumping. A grid of cells one radius wide only proposes moves: the player walks
/// toward each neighbour's middle, and wherever it ends is a place. So it slides through any door that it fits, however
/// that lies to the grid.
class Reach {
public:
    /// With the usual player, about 700,000 square metres.
    static constexpr std::size_t max_places = 8'000'000;

    struct Place {
        Stance stance;
        std::uint32_t from = 0;  ///< The place that it came from. The start is its own.
        std::uint32_t next_in_cell = none;
    };
    /// A move that met a wall, or found nothing below.
    struct Stop {
        MoveResult stride;
        Vec3 heading{0};
    };

    /// Every place.
    static Result<Reach> from(const CharacterController& walker, const Stance& start, Progress* progress = nullptr);
    /// The places that a search for `goal` passes, nearest first, until `is_there(stance)` holds for the last one. It
    /// gives up after `most`.
    static Reach toward(const CharacterController& walker, const Stance& start, const Vec3& goal,
                        const std::function<bool(const Stance&)>& is_there, std::size_t most, Progress* progress);

    [[nodiscard]] const std::vector<Place>& places() const { return places_; }
    [[nodiscard]] const std::vector<Stop>& stops() const { return stops_; }
    /// The place that a search ended at, if it was there.
    [[nodiscard]] std::optional<std::uint32_t> arrival() const { return arrival_; }
    /// About how much ground that is, seen from above.
    [[nodiscard]] double area() const { return static_cast<double>(places_.size()) * square(cell_size_); }
    [[nodiscard]] double cell_size() const { return cell_size_; }
    /// The middle of the cell that a point lies in, at the point's height.
    [[nodiscard]] Vec3 cell_middle(const Vec3& point) const;
    /// The nearest place in that cell or within `ring` cells of it, whose feet are within `rise` above or below.
    [[nodiscard]] std::optional<std::uint32_t> place_near(const Vec3& point, int ring, double rise) const;
    /// The places from the start to this one.
    [[nodiscard]] std::vector<Stance> way_to(std::uint32_t place) const;

private:
    static constexpr std::uint32_t none = ~0U;

    Reach(const CharacterController& walker, const Stance& start);
    [[nodiscard]] std::uint64_t cell_of(const Vec3& point) const;
    void add(const Stance& stance, std::uint32_t from);
    /// Walks from a place toward each neighbour that is not known yet, and appends the new places.
    void expand(const CharacterController& walker, std::uint32_t place);

    Vec3 origin_;
    double cell_size_;
    std::vector<Place> places_;
    std::vector<Stop> stops_;
    std::unordered_map<std::uint64_t, std::uint32_t> first_in_cell_;
    std::optional<std::uint32_t> arrival_;
};

}  // namespace hitlab
