#pragma once

#include "core/trajectory/flight.hpp"
#include "core/trajectory/opening.hpp"
#include "core/trajectory/setup.hpp"

namespace hitlab {

struct AimSolution {
    /// The launch velocity, which includes the thrower's own.
    Vec3 velocity{0};
    double time = 0;  ///< The time of arrival.
    /// The object that the projectile hits before its centre is within two radii of the target, or no_object.
    ObjectId blocked_by = no_object;
    /// The flight up to the target or the first contact.
    Flight flight;

    [[nodiscard]] bool clear() const { return blocked_by == no_object; }
};

struct Aim {
    /// The low arc, then the high one. It is empty if the target is out of reach.
    std::vector<AimSolution> solutions;
    /// The minimum speed relative to the thrower. It is infinite if no speed reaches the target.
    double min_speed = infinity;
};

/// Solves for the throws whose stepped path runs exactly through `to`, at `speed` relative to a thrower that moves at
/// `carried`. It considers flights of up to 20,000 steps, or `options.points` if that is more.
Result<Aim> aim(const World& world, const Vec3& from, const Vec3& to, double speed, const ThrowOptions& options = {},
                const Vec3& carried = Vec3(0));

// The default start of a throw, and a ground plane for scenes that have none.

/// Returns `world` with a level ground as the object `id`, under the lowest point of `bounds` and far out on all sides.
/// The ground is on the lowest of `layers`.
World with_ground(World world, ObjectId id, const Aabb& bounds, LayerMask layers);

/// Returns the first hit straight below a point.
std::optional<Hit> foot_of(const World& world, const Vec3& point);

/// Returns the options with some bounces, and for a rigid ball, which would roll on and on, with a fuse.
ThrowOptions as_grenade(ThrowOptions options);

/// Returns a throw toward `focus` that suits a view of this `size`, by the physics of `rules`. The launcher stands on
/// the first level spot that one of `sights` hits nearby.
ThrowSetup default_throw(const World& world, std::span<const Ray> sights, const Vec3& focus, double size,
                         const ThrowOptions& rules = {});

/// Returns a throw from the eyes of a player of that height, toward `focus` and as hard as a player throws.
ThrowSetup players_throw(double height, const Vec3& eyes, const Vec3& focus, const ThrowOptions& options);

/// Returns the position on `sight` of a launcher that is dragged over the ground at its current height.
std::optional<Vec3> slid_launcher(const World& world, const Vec3& from, const Ray& sight);

/// The results of many throws with random errors.
struct Spread {
    std::vector<Vec3> ends;
    std::optional<Opening> opening;
    /// One result for each throw, or empty if there is no opening.
    std::vector<Passage> passages;

    [[nodiscard]] std::size_t untouched() const { return std::ranges::count(passages, Passage::clean); }
    [[nodiscard]] std::size_t through() const { return untouched() + std::ranges::count(passages, Passage::touched); }
};

/// Simulates the throws, and counts those that get through `opening`. The default is the first opening that a throw
/// without error passes, if any. The same options give the same throws.
Result<Spread> throw_many(const World& world, const ThrowSetup& setup, const SpreadOptions& options,
                          std::optional<Opening> opening = {}, Progress* progress = nullptr);

}  // namespace hitlab
