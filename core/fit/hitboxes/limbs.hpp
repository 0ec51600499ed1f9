#pragma once

#include "core/fit/hitboxes/physique.hpp"

namespace hitlab::hitboxes {

// A headshot must count as one, and no other shot may, so the parts of one zone never cover for the other.
inline constexpr std::uint8_t body_zone = 1, head_zone = 2;

/// A bone that may get hitboxes, with the minor bones that were merged into it.
struct Limb {
    int bone = -1;
    /// The nearest limb above it, or -1.
    int parent = -1;
    /// Its share of the skin's area.
    double area = 0;
    /// The limb that is its mirror image, which may be itself; or -1.
    int twin = -1;
    /// Maps the search's coordinates to the model's rest pose. In the search the body has a size of 1 and is symmetric
    /// in the plane x = 0. One of two twins is mirrored, so that both have identical parts.
    Affine home;
    /// The zone of the limb's parts.
    std::uint8_t zone = body_zone;
    /// The zones whose parts may cover its skin. A neck may be covered by both.
    std::uint8_t covered_by = body_zone;
    /// Whether the limb has no child limb, like a hand.
    bool is_end = true;
};

struct Limbs {
    /// Parents come before their children.
    std::vector<Limb> all;
    /// For each of the physique's triangles, the limb that moves it most.
    std::vector<int> of_triangle;

    /// Selects the limbs for a fit of at most `parts` hitboxes.
    static Limbs of(const Physique& physique, int parts, bool mirrors);
};

/// Sets each limb's `twin` and `home`. `centers` holds the centroid of each limb's skin in the rest pose.
void pair_limbs(std::span<Limb> limbs, std::span<const Vec3> centers, const Physique& physique);

}  // namespace hitlab::hitboxes
