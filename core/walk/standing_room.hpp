#pragma once

#include "core/walk/reach.hpp"

namespace hitlab {

/// The places that a player can reach, as a list in which neighbours are close together.
class StandingRoom {
public:
    static constexpr std::uint32_t none = Reach::none;

    struct Spot {
        Vec3 feet{0};
        /// Its index among the reach's places.
        std::uint32_t place = 0;
        /// Whether there is room only to crouch.
        bool is_low = false;
    };
    /// A division of the floor round a few of its spots. No district reaches through a wall.
    struct Districts {
        std::vector<std::uint32_t> centers;
        /// For each spot, its district, or `none`.
        std::vector<std::uint32_t> of;
    };

    static Result<StandingRoom> from(const CharacterController& controller, const CharacterPose& start,
                                     const Aabb& region, Progress* progress = nullptr);

    [[nodiscard]] const std::vector<Spot>& spots() const { return spots_; }
    [[nodiscard]] const Reach& reach() const { return reach_; }
    [[nodiscard]] const PlayerCapsule& player() const { return player_; }
    /// Returns the area of so many spots.
    [[nodiscard]] double area_of(std::size_t count) const {
        return static_cast<double>(count) * square(reach_.cell_size());
    }
    /// Returns the spot at or beside a point on the ground.
    [[nodiscard]] std::optional<std::uint32_t> spot_at(const Vec3& feet) const;

    /// Calls `visit(spot)` for the spots that are one step away, on about the same level.
    void for_each_neighbour(std::uint32_t spot, const std::function<void(std::uint32_t)>& visit) const;
    /// Divides the spots for which `is_wanted` holds into about `count` districts, or fewer if they would be tiny.
    [[nodiscard]] Districts districts(std::size_t count, const std::function<bool(const Spot&)>& is_wanted) const;

private:
    StandingRoom(const CharacterController& controller, Reach reach);
    [[nodiscard]] Districts districts_of_radius(double radius, const std::vector<bool>& is_wanted) const;

    PlayerCapsule player_;
    Reach reach_;
    std::vector<Spot> spots_;
    /// For each place of the reach, its spot, or `none`.
    std::vector<std::uint32_t> spot_of_;
};

}  // namespace hitlab
