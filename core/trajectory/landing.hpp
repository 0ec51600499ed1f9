#pragma once

#include "core/query/enclosure.hpp"
#include "core/trajectory/setup.hpp"

// Throws that are aimed by where their flight ends, after its bounces.

namespace hitlab {

struct Landing {
    /// It has the goal that was asked for.
    ThrowSetup setup;
    Flight flight;
    /// How far from the goal's centre it ends.
    double miss = infinity;
    /// The part of a player's imperfect throws that end in the goal too.
    double share = 0;

    [[nodiscard]] bool arrives() const { return setup.goal && miss <= setup.goal->radius; }
};

struct Landings {
    /// The throws that end in the goal, the largest share first.
    std::vector<Landing> found;
    /// If there is none: the throw that ends nearest, and what blocks the arcs straight to the goal, if anything does.
    std::optional<Landing> nearest;
    ObjectId blocked_by = no_object;
    /// Whether the goal has no surface in it.
    bool is_in_the_air = false;
    bool is_fuse_too_short = false;
    /// The speed that an arc straight to the goal needs.
    double min_speed = 0;
};

/// Searches all directions from the setup's start at its speed, on all cores. The setup must have a goal. Fails if it
/// is not valid, or starts inside a collider. `errors.count` is not used.
Result<Landings> land_at(const World& world, const ThrowSetup& setup, const SpreadOptions& errors,
                         const ObjectNames& names, Progress* progress = nullptr);

/// A search on one core that takes a twentieth of the throws, and so may miss a narrow way. Its share is rough. With
/// `hints` it looks only near those directions. The setup must be valid, and have a goal.
Landing land_quickly(const World& world, const ThrowSetup& setup, const SpreadOptions& errors,
                     std::span<const Vec3> hints = {});

/// Flies the setup's own throw, and counts the share as land_at() does. The setup must be valid, and have a goal.
Landing try_landing(const World& world, const ThrowSetup& setup, const SpreadOptions& errors);

/// Returns a sentence that says how near the best throw gets and why, for a search that found none.
std::string describe_miss(const Landings& landings, const ObjectNames& names);

}  // namespace hitlab
