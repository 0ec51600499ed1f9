#pragma once

#include "core/fit/hitboxes/physique.hpp"

namespace hitlab::hitboxes {

// A shot at the head has to count as one, and no other may, so neither zone's parts stand in for the other's.
inline constexpr std::uint8_t body_zone = 1, head_zone = 2;

/// A bone that may get hitboxes, with the lesser bones that were merged into it.
struct Limb {
    int bone = -1;
    /// The nearest limb above it, or -1.
    int parent = -1;
    /// Its share of the skin's area.
    double area = 0;
    /// The limb that is its mirror image, which may be itself; or -1.
    int twin = -1;
    /// From the coordinates in which its parts are searched into the model's at rest. There the body has a size of 1
    /// and its mirror is the plane x = 0. Of two twins one is mirrored, so that both have the very same parts.
    Affine home;
    /// That of its parts.
    std::uint8_t zone = body_zone;
    /// Those whose parts may cover its skin. A neck's may be covered by either.
    std::uint8_t covered_by = body_zone;
    /// Whether no limb hangs from it, as from a hand.
    bool is_end = true;
};

struct Limbs {
    /// Parents first.
    std::vector<Limb> all;
    /// For each of the physique's triangles, the limb that moves it most.
    std::vector<int> of_triangle;

    /// For a search to choose `parts` among.
    static Limbs of(const Physique& physique, int parts, bool mirrors);
};

/// Sets the twins and the homes. `centers` has the middle of each limb's skin at rest.
void pair_limbs(std::span<Limb> limbs, std::span<const Vec3> centers, const Physique& physique);

}  // namespace hitlab::hitboxes
