#pragma once

#include "core/base/progress.hpp"
#include "core/fit/hitboxes/anatomy.hpp"
#include "core/fit/hitboxes/physique.hpp"
#include "core/fit/search/motions.hpp"
#include "core/fit/search/steps.hpp"

// The steps of the fit of hitboxes, in the order in which they run.

namespace hitlab::hitboxes {

/// A bone that may get hitboxes, with the minor bones that were merged into it.
struct Limb {
    int bone = -1;
    /// The nearest limb above it, or -1.
    int parent = -1;
    /// Its share of the skin's area.
    double area = 0;
    /// The limb that is its mirror image, which may be itself; or -1.
    int twin = -1;
    /// Whether it is its own twin, but its skin differs from side to side, as with hair or a satchel.
    bool has_uneven_skin = false;
    /// Maps the search's coordinates to the model's rest pose. In the search the body has a size of 1 and is symmetric
    /// in the plane x = 0. One of two twins is mirrored, so that both have identical parts.
    Affine home;
    Zone zone = Zone::none;
    /// A shot must count in the zone that it hits, so a part covers only skin whose limb has the same bit here.
    std::uint8_t zone_bit = 1;
    /// What its first part is worth beyond the shots that it stops, in units of agreement.
    double bonus = 0;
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

/// The search's only view of a character: lines that were cast at it in many poses. Each pose is normalised to bounds
/// that are centred on the origin and have a diagonal of 1. The bones of `motions` are the limbs.
struct PoseSamples {
    /// A point of the skin that a line hit.
    struct SkinHit {
        search::Point position{0};
        std::uint16_t pose = 0;
        int limb = 0;
    };

    search::Motions motions;
    /// Both lists are in random order.
    std::vector<search::Probe> probes;
    std::vector<SkinHit> skin_hits;
    /// The share of the probes that are hits.
    double hit_share = 0;

    /// Casts lines until about `hits` of them hit. The result is empty if `progress` is cancelled.
    static PoseSamples of(const Physique& physique, const Limbs& limbs, std::size_t hits, const Progress* progress);

    /// Returns a hit point in the coordinates of a limb's parts.
    [[nodiscard]] search::Point seen_from(int limb, const SkinHit& skin_hit) const {
        return motions.at_rest({.origin = skin_hit.position, .pose = skin_hit.pose}, limb).origin;
    }
};

// Local search over a character's parts: the discrete changes that gradient descent cannot make. A part's bone is the
// index of its limb. A part on a limb with a twin is followed by its copy on that twin, and the two form a set that is
// always changed together.

/// The inputs of a hitbox search.
struct HitboxProblem {
    const Limbs& limbs;
    const PoseSamples& poses;
    std::vector<search::PartType> types;
    search::Objective objective;
    int max_parts = 16;

    /// Runs gradient descent on the parts, and keeps them symmetric.
    void descend(std::span<search::SearchPart> parts, std::span<const search::Probe> probes, search::Schedule schedule,
                 Random& random) const;
    /// Returns the cost with less smoothing than a descent needs, which ranks two sets of parts as the score does.
    [[nodiscard]] double cost(std::span<const search::SearchPart> parts, std::span<const search::Probe> probes) const;
    /// Returns the bonus for the limbs that these parts are on, in units of agreement.
    [[nodiscard]] double bonus(std::span<const search::SearchPart> parts) const;
};

/// Returns one part for each limb that lines hit, ignoring the limit on parts.
std::vector<search::SearchPart> part_for_each_limb(const HitboxProblem& problem);

/// Removes some of the parts beyond the limit: those whose neighbours can best replace them.
void thin_out(std::vector<search::SearchPart>& parts, std::span<const search::Probe> probes,
              const HitboxProblem& problem, Random& random);

/// Refits, retypes, splits and adds parts, so that they may slightly exceed the limit. Without `may_exceed`, it only
/// spends what is left of the limit.
void rework(std::vector<search::SearchPart>& parts, std::span<const search::Probe> probes, const HitboxProblem& problem,
            bool may_exceed, Random& random);

}  // namespace hitlab::hitboxes
