#pragma once

#include <map>
#include <unordered_map>

#include "core/base/progress.hpp"
#include "core/walk/walker.hpp"

namespace hitlab {

/// A move that the grid does not propose: a jump, or a walk in another direction.
struct Leap {
    std::uint32_t to = 0;
    /// The player steers toward this point. From where that ends, it walks to the place.
    Vec3 target{0};
    /// The speed of a jump, or 0 for a walk.
    double speed = 0;
};

class FloorMap;

/// The places that a player can reach, and the moves between them, found by flood fill. A grid of cells one radius wide
/// only proposes moves: the character controller walks toward each neighbour's centre, and wherever it ends becomes a
/// place. The player therefore slides through any door that it fits, at any angle to the grid.
class Reach {
public:
    /// This is about 700,000 square metres for the default player.
    static constexpr std::size_t max_places = 8'000'000;
    static constexpr std::uint32_t none = ~0U;
    static constexpr std::uint32_t untried = none - 1;
    static constexpr Aabb everywhere{Vec3(-infinity), Vec3(infinity)};

    struct Place {
        CharacterPose stance;
        /// The place before it on its shortest way. The start is its own parent.
        std::uint32_t from = 0;
        std::uint32_t next_in_cell = none;
        /// Where the move toward each neighbouring cell ends: a place, `none` or `untried`.
        std::array<std::uint32_t, 8> next{untried, untried, untried, untried, untried, untried, untried, untried};
        /// Whether there is ground under the middle of the player, and whether there is also room around it.
        bool is_firm = false, is_roomy = false;
        /// All places are reached, unless forget() was called.
        bool is_reached = false, is_forgotten = false;
        /// Bit i is set if move i has touched a wall or has fallen.
        std::uint8_t hindered = 0;
        bool leaves_region = false, has_jumped = false;
        /// Whether there is a way back to the start, or out of the region. See find_returns().
        bool returns = false;
    };
    /// A move that hit a wall or fell.
    struct Stop {
        MoveResult result;
        Vec3 heading{0};
        /// Where it began, and what it steered toward.
        std::uint32_t place = 0;
        Vec3 target{0};
    };

    /// Has only the start, until it is grown. It ends where the feet leave `region`.
    Reach(const CharacterController& controller, const CharacterPose& start, const Aabb& region = everywhere);
    /// Finds every place that is reachable from `start`.
    static Result<Reach> from(const CharacterController& controller, const CharacterPose& start,
                              Progress* progress = nullptr, const Aabb& region = everywhere);

    /// Goes on until it has at least `places`, or has all. Returns whether it has all.
    Result<bool> grow(const CharacterController& controller, std::size_t places, Progress* progress);
    /// Searches toward `goal` with A* until `is_there(stance)` holds for a place, and returns that place. It gives up
    /// after `limit` places.
    std::optional<std::uint32_t> grow_toward(const CharacterController& controller, const Vec3& goal,
                                             const std::function<bool(const CharacterPose&)>& is_there,
                                             std::size_t limit, Progress* progress);
    /// Sets `returns` in every place, once it has all.
    void find_returns(const CharacterController& controller, Progress* progress);
    /// Sets `from` in every place. Ways keep off edges, and jump only where that saves much.
    void find_shortest_ways();
    /// Drops all that is known above and below the boxes. grow() then explores only that again.
    void forget(const PlayerCapsule& player, std::span<const Aabb> changed);

    [[nodiscard]] const std::vector<Place>& places() const { return places_; }
    [[nodiscard]] const std::vector<Stop>& stops() const { return stops_; }
    [[nodiscard]] const Aabb& region() const { return region_; }
    /// Returns the approximate area of the reached places, seen from above.
    [[nodiscard]] double area() const { return static_cast<double>(reached_) * square(cell_size_); }
    [[nodiscard]] double cell_size() const { return cell_size_; }
    /// The start is in the middle of cell 0, 0.
    [[nodiscard]] glm::ivec2 cell_of(const Vec3& point) const;
    /// Returns the centre of the cell that contains a point, at the point's height.
    [[nodiscard]] Vec3 cell_middle(const Vec3& point) const;
    /// Returns the nearest reached place within `ring` cells of the point's cell whose feet are within `rise` of its
    /// height.
    [[nodiscard]] std::optional<std::uint32_t> place_near(const Vec3& point, int ring, double rise) const;
    /// Returns the places from the start to a place.
    [[nodiscard]] std::vector<std::uint32_t> path_to(std::uint32_t place) const;
    /// Returns the move from a place to another that it is linked with.
    [[nodiscard]] Leap move_between(std::uint32_t from, std::uint32_t to) const;

    /// Calls `visit(place, is_leap)` for each place that one move leads to.
    void for_each_next(std::uint32_t place, const auto& visit) const {
        for (const std::uint32_t next : places_[place].next) {
            if (next < untried) visit(next, false);
        }
        for (auto [leap, end] = leaps_.equal_range(place); leap != end; ++leap) visit(leap->second.to, true);
    }

private:
    friend class LeapFinder;

    static constexpr int chunk_side = 16;
    struct Move {
        std::uint32_t place = 0;
        int direction = 0;
        bool has_waited = false;
    };
    /// Where a move has ended: at a known place, or else at a new one.
    struct Landing {
        std::uint32_t known = none;
        Place place;
    };

    [[nodiscard]] std::uint32_t first_in(const glm::ivec2& cell) const;
    std::uint32_t& first_in_writable(const glm::ivec2& cell);
    [[nodiscard]] bool is_inside(const Vec3& point) const { return region_.overlaps({point, point}); }
    [[nodiscard]] Vec3 target_of(std::uint32_t place, int direction) const;
    [[nodiscard]] Landing landing_at(const CharacterController& walker, const CharacterPose& stance) const;
    /// Returns the landing's place, which is added if it is new, and then counts as reached from `from`.
    std::uint32_t arrive(const Landing& landing, std::uint32_t from);
    /// Tries the untried moves from some places. The places that are newly reached are added to `open_`.
    void expand(const CharacterController& walker, std::span<const std::uint32_t> places);
    /// Makes the moves that cannot be inferred.
    void settle(const CharacterController& walker, std::vector<Move> moves);
    /// Has jumps looked for anew if a place is no longer reached, since one that was needless may lead there.
    void review_jumps();
    /// Settles the moves from a move's end that follow from its result.
    void infer_from(const CharacterController& walker, const Move& move, const MoveResult& result);
    /// Makes the moves on all cores. Returns those that must be made again.
    std::vector<Move> make_moves(const CharacterController& walker, std::span<const Move> moves);

    Vec3 origin_;
    double cell_size_;
    Aabb region_;
    std::vector<Place> places_;
    std::vector<Stop> stops_;
    std::multimap<std::uint32_t, Leap> leaps_;
    /// The first place in each cell, for squares of cells.
    std::unordered_map<std::uint64_t, std::array<std::uint32_t, std::size_t{chunk_side} * chunk_side>> chunks_;
    std::size_t reached_ = 0;
    /// The reached places that are not yet expanded, and those from which no jump has been looked for.
    std::vector<std::uint32_t> open_, unjumped_;
    std::shared_ptr<const FloorMap> floors_;
};

}  // namespace hitlab
