#pragma once

#include "core/fit/hitboxes/physique.hpp"

namespace hitlab::hitboxes {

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
};

struct Limbs {
    /// Parents first.
    std::vector<Limb> all;
    /// For each of the physique's triangles, the limb that moves it most.
    std::vector<int> of_triangle;

    /// There are at most `most` of them, unless they hang from no common bone.
    static Limbs of(const Physique& physique, std::size_t most, bool mirrors);
};

/// Sets the twins and the homes. `centers` has the middle of each limb's skin at rest.
void pair_limbs(std::span<Limb> limbs, std::span<const Vec3> centers, const Physique& physique);

}  // namespace hitlab::hitboxes
