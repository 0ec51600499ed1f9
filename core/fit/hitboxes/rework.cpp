#include "core/fit/hitboxes/steps.hpp"

#include "core/base/parallel.hpp"
#include "core/fit/search/steps.hpp"

namespace hitlab::hitboxes {
namespace {

using search::PartType;
using search::Probe;
using search::SearchPart;
using SkinHits = std::vector<PoseSamples::SkinHit>;

constexpr std::size_t used_skin_hits = 5000, min_skin_hits = 6;
/// The agreement that a part must add to be worth having.
constexpr double part_penalty = 0.0008;
/// A forearm's part follows the hand, while a hand's part would swing far off the forearm. So a limb covers for its
/// parent only if it has this many times the skin.
constexpr double min_takeover_ratio = 3;
/// A round may exceed the limit by this many parts, so that the next can remove the least useful ones.
constexpr int max_excess_parts = 2;
const search::Schedule trial_schedule{40, 384, 1e-2F, 6e-4F, 1.5F};

/// Returns the size of a part's set: 2 on a limb with a twin, and 1 otherwise.
int set_size(int limb, const Limbs& limbs) {
    const int twin = limbs.all[limb].twin;
    return twin >= 0 && twin != limb ? 2 : 1;
}

/// Returns the first of two twin limbs, or the limb itself if it has no twin.
int leading_limb(int limb, const Limbs& limbs) {
    const int twin = limbs.all[limb].twin;
    return twin < 0 ? limb : std::min(limb, twin);
}

double bonus_for(std::span<const int> limbs_with_parts, const Limbs& limbs) {
    double bonus = 0;
    for (int limb = 0; limb < std::ssize(limbs.all); ++limb) {
        if (std::ranges::count(limbs_with_parts, limb) > 0) bonus += limbs.all[limb].bonus;
    }
    return bonus;
}

/// Twins start out identical but take separate steps, so both are set to their mean.
void average_twins(SearchPart& a, SearchPart& b) {
    assert(a.type == b.type);
    if (a.is_round()) {
        a.a = (a.a + b.a) / 2.0F;
        a.b = (a.b + b.b) / 2.0F;
        a.radius = (a.radius + b.radius) / 2;
    } else {
        const Box first = a.box(), second = b.box();
        a.set_box(
            {(first.center + second.center) / 2.0, (first.half + second.half) / 2.0, (first.axes + second.axes) / 2.0});
    }
    a.refresh();
    const int other_bone = b.bone;
    b = a;
    b.bone = other_bone;
}

void keep_symmetric(std::span<SearchPart> parts, const Limbs& limbs) {
    for (std::size_t i = 0; i < parts.size(); i += set_size(parts[i].bone, limbs)) {
        if (set_size(parts[i].bone, limbs) == 2) average_twins(parts[i], parts[i + 1]);
        if (limbs.all[parts[i].bone].twin == parts[i].bone && parts[i].is_centered)
            search::center_on(parts[i], {{1, 0, 0}, 0});
    }
}

/// Whether a part of a central bone lies wholly on one side, as one on a single ear would.
bool is_lopsided(const SearchPart& part, const Limbs& limbs) {
    if (limbs.all[part.bone].twin != part.bone) return false;
    const Aabb box = part.is_round() ? bounds(Capsule{part.a, part.b, part.radius}) : bounds(part.box());
    return box.min.x > 0 || box.max.x < 0;
}

/// Returns the hit points in the coordinates of a limb's parts. Each uses the twin on its own side of the body.
std::vector<search::Sample> samples_for(int limb, const SkinHits& skin_hits, const HitboxProblem& problem) {
    const Limbs& limbs = problem.limbs;
    const int twin = limbs.all[limb].twin;
    std::vector<search::Sample> samples;
    for (const PoseSamples::SkinHit& skin_hit : skin_hits) {
        const bool is_of_other_side = twin > limb && leading_limb(skin_hit.limb, limbs) != skin_hit.limb;
        samples.push_back({problem.poses.seen_from(is_of_other_side ? twin : limb, skin_hit), {}, 0});
    }
    return samples;
}

/// Adds a part around some samples to a leading limb and its twin. Without a `type`, the best-fitting type is used.
void add_guess(std::vector<SearchPart>& parts, int limb, std::vector<search::Sample> samples,
               std::optional<PartType> type, const HitboxProblem& problem) {
    const search::Cluster cluster = search::Cluster::of(std::move(samples));
    const search::Palette palette{problem.types};
    SearchPart part = type ? cluster.part(*type, palette) : cluster.part(palette);
    part.bone = limb;
    part.zone = problem.limbs.all[limb].zone_bit;
    parts.push_back(part);
    part.bone = problem.limbs.all[limb].twin;
    if (part.bone > limb) parts.push_back(part);
}

/// A local-search move, which replaces some parts with others.
struct Swap {
    enum class Kind : std::uint8_t {
        restart,  ///< Refits the first set, with any type.
        split,    ///< Splits the first set in two.
        add,      ///< Adds a set where the skin is uncovered.
        merge,    ///< Merges both sets into one, on the limb of the second.
        remove,   ///< Removes the first set. The second, if any, grows into its place.
    };

    Kind kind;
    /// The first parts of one or two sets, or -1.
    int first = -1, second = -1;
    std::uint64_t seed = 0;
    std::vector<int> removed;
    std::vector<SearchPart> added;
    /// The estimated increase in agreement.
    double gain = -infinity;

    [[nodiscard]] int growth() const { return static_cast<int>(added.size()) - static_cast<int>(removed.size()); }
};

/// Evaluates swaps, each by a short gradient descent while all other parts stay fixed.
class SwapEvaluator {
public:
    SwapEvaluator(std::span<const SearchPart> parts, std::span<const Probe> probes, const HitboxProblem& problem)
        : parts_(parts),
          problem_(problem),
          distances_(parts, probes, &problem.poses.motions),
          hits_(problem.poses.hit_share * static_cast<double>(probes.size())),
          owned_(parts.size()),
          contacts_(parts.size()) {
        for (int i = 0; i < std::ssize(parts); i += set_size(parts[i].bone, problem.limbs)) sets_.push_back(i);
        const SkinHits& all = problem.poses.skin_hits;
        for (const PoseSamples::SkinHit& skin_hit : std::span(all).first(std::min(all.size(), used_skin_hits)))
            assign(skin_hit);
    }

    [[nodiscard]] const std::vector<int>& sets() const { return sets_; }
    [[nodiscard]] bool has_bare_skin() const { return !bare_.empty(); }

    /// Returns whether a set would still match its bone's name if it took over the skin of another.
    [[nodiscard]] bool may_take_over(int set, int other) const {
        const int own = parts_[set].bone, others = parts_[other].bone;
        // A pelvis has to stay, so it may as well do the work of a part that need not.
        const Limb &heir = problem_.limbs.all[own], &old = problem_.limbs.all[others];
        if (heir.zone == Zone::torso && old.zone == Zone::torso && heir.bonus > 0 && old.bonus == 0) return true;
        const double ratio = static_cast<double>(owned_[set].size()) / static_cast<double>(owned_[other].size() + 1);
        if (problem_.limbs.all[own].parent == others) return ratio > min_takeover_ratio;
        if (problem_.limbs.all[others].parent == own) return ratio > 1 / min_takeover_ratio;
        return own == others || ratio >= 1;
    }
    /// Returns the share of the skin that is nearest to a set.
    [[nodiscard]] double share_of(int set) const { return static_cast<double>(owned_[set].size()) / used_skin_hits; }

    /// Returns a random set that touches this one, weighted by how much they touch, or -1 if there is none.
    [[nodiscard]] int neighbour_of(int set, Random& random) const {
        return contacts_[set].empty() ? -1 : contacts_[set][random.index(contacts_[set].size())];
    }

    void try_out(std::vector<Swap>& swaps, Random& random) const {
        for (Swap& swap : swaps) swap.seed = random.bits();
        parallel_each(swaps.size(), [&](std::size_t i) { try_out(swaps[i]); });
    }

private:
    void assign(const PoseSamples::SkinHit& skin_hit) {
        std::pair<float, int> nearest(infinity, -1), next = nearest;
        for (const int set : sets_) {
            std::pair<float, int> found(infinity, set);
            for (const SearchPart& part : parts_.subspan(set, set_size(parts_[set].bone, problem_.limbs)))
                found.first = std::min(found.first, part.distance_to(problem_.poses.seen_from(part.bone, skin_hit)));
            next = std::min(next, std::max(nearest, found));
            nearest = std::min(nearest, found);
        }
        if (nearest.first > 0.005F) bare_.push_back(skin_hit);
        if (nearest.first > 0.015F) far_out_.push_back(skin_hit);
        if (nearest.first > search::reach) return;
        owned_[nearest.second].push_back(skin_hit);
        if (next.first < search::reach) contacts_[nearest.second].push_back(next.second);
    }

    [[nodiscard]] PartType any_type(Random& random) const {
        return problem_.types[random.index(problem_.types.size())];
    }

    void guess_addition(Swap& swap, Random& random) const {
        // Most bare skin lies just outside a part. What sticks out far, like a tuft of hair, has more to gain.
        const SkinHits& pool = !far_out_.empty() && random.uniform() < 0.7 ? far_out_ : bare_;
        const PoseSamples::SkinHit& middle = pool[random.index(pool.size())];
        const int limb = leading_limb(middle.limb, problem_.limbs);
        SkinHits of_limb;
        std::ranges::copy_if(bare_, std::back_inserter(of_limb), [&](const PoseSamples::SkinHit& other) {
            return leading_limb(other.limb, problem_.limbs) == limb;
        });
        const search::Point center = samples_for(limb, {middle}, problem_)[0].position;
        const double radius = 0.03 * std::pow(6, random.uniform());
        std::vector<search::Sample> samples = samples_for(limb, of_limb, problem_);
        std::erase_if(samples,
                      [&](const search::Sample& sample) { return distance(sample.position, center) > radius; });
        if (samples.size() >= min_skin_hits) add_guess(swap.added, limb, samples, any_type(random), problem_);
    }

    void guess_halves(Swap& swap, Random& random) const {
        const SkinHits& owned = owned_[swap.first];
        const std::vector<search::Sample> samples = samples_for(parts_[swap.first].bone, owned, problem_);
        const Box box = search::Cluster::of(samples).box;
        const Vec3 across = box.axes[largest_axis(box.half * random.in_box({Vec3(0.3), Vec3(1)}))];
        const Vec3 through = mix(box.center, Vec3(samples[random.index(samples.size())].position), 0.6);
        std::array<SkinHits, 2> halves;
        for (std::size_t i = 0; i < owned.size(); ++i)
            halves[dot(Vec3(samples[i].position) - through, across) > 0 ? 1 : 0].push_back(owned[i]);
        if (std::min(halves[0].size(), halves[1].size()) < min_skin_hits) return;
        for (const SkinHits& half : halves) {
            const int limb = main_limb(half, swap.first, 1);
            add_guess(swap.added, limb, samples_for(limb, half, problem_), any_type(random), problem_);
        }
    }

    /// Returns the limb that moves most of the hit points, among those whose sets have the same size as `like`. A point
    /// on that set's own limb has `own_votes` votes.
    [[nodiscard]] int main_limb(const SkinHits& skin_hits, int like, double own_votes) const {
        const Limbs& limbs = problem_.limbs;
        const int own = parts_[like].bone;
        std::vector<double> votes(limbs.all.size());
        for (const PoseSamples::SkinHit& skin_hit : skin_hits) {
            if (set_size(skin_hit.limb, limbs) == set_size(own, limbs)) ++votes[leading_limb(skin_hit.limb, limbs)];
        }
        votes[own] = (votes[own] + 1) * own_votes;
        return static_cast<int>(std::ranges::max_element(votes) - votes.begin());
    }

    void guess(Swap& swap, Random& random) const {
        if (swap.kind == Swap::Kind::add) return guess_addition(swap, random);
        if (swap.kind == Swap::Kind::remove) {
            if (swap.second < 0) return;
            const auto kept = parts_.subspan(swap.second, set_size(parts_[swap.second].bone, problem_.limbs));
            return swap.added.assign(kept.begin(), kept.end());
        }
        SkinHits owned = owned_[swap.first];
        if (swap.second >= 0) owned.insert(owned.end(), owned_[swap.second].begin(), owned_[swap.second].end());
        if (owned.size() < min_skin_hits) return;
        if (swap.kind == Swap::Kind::split) return guess_halves(swap, random);
        const int limb = swap.second >= 0 ? parts_[swap.second].bone : main_limb(owned, swap.first, min_takeover_ratio);
        add_guess(swap.added, limb, samples_for(limb, owned, problem_), any_type(random), problem_);
        // Descent cannot turn a centred capsule from along the body to across it, which often suits hips and chests.
        if (SearchPart& part = swap.added[0];
            problem_.limbs.all[limb].twin == limb && part.type == PartType::capsule && random.uniform() < 0.5) {
            part.a = part.center - search::Point(part.radius / 2, 0, 0);
            part.b = part.center + search::Point(part.radius / 2, 0, 0);
            part.refresh();
        }
    }

    /// Parts that share a bone may cover what only one side of its skin has.
    void free_further_parts(Swap& swap) const {
        for (SearchPart& part : swap.added) {
            std::ptrdiff_t count = std::ranges::count(swap.added, part.bone, &SearchPart::bone) +
                                   std::ranges::count(parts_, part.bone, &SearchPart::bone);
            for (const int removed : swap.removed) count -= static_cast<int>(parts_[removed].bone == part.bone);
            part.is_centered = count == 1 || !problem_.limbs.all[part.bone].has_uneven_skin;
        }
    }

    void try_out(Swap& swap) const {
        Random random(swap.seed);
        guess(swap, random);
        if (swap.added.empty() && swap.kind != Swap::Kind::remove) return;
        std::vector<SearchPart> before;
        for (const int set : {swap.first, swap.second}) {
            for (int i = set; set >= 0 && i < set + set_size(parts_[set].bone, problem_.limbs); ++i) {
                swap.removed.push_back(i);
                before.push_back(parts_[i]);
            }
        }
        free_further_parts(swap);
        keep_symmetric(swap.added, problem_.limbs);
        std::vector<SearchPart> around = before;
        around.insert(around.end(), swap.added.begin(), swap.added.end());
        const std::vector<Probe> probes = distances_.probes_without(swap.removed, around);
        problem_.descend(swap.added, probes, trial_schedule, random);
        if (std::ranges::any_of(swap.added, [&](const SearchPart& part) { return is_lopsided(part, problem_.limbs); }))
            return;
        swap.gain = (problem_.cost(before, probes) - problem_.cost(swap.added, probes)) / hits_;
        std::vector<int> limbs_after;
        for (int i = 0; i < std::ssize(parts_); ++i) {
            if (std::ranges::count(swap.removed, i) == 0) limbs_after.push_back(parts_[i].bone);
        }
        for (const SearchPart& part : swap.added) limbs_after.push_back(part.bone);
        swap.gain += bonus_for(limbs_after, problem_.limbs) - problem_.bonus(parts_);
    }

    std::span<const SearchPart> parts_;
    const HitboxProblem& problem_;
    search::DistanceCache distances_;
    double hits_;
    std::vector<int> sets_;
    // Indexed by a set's first part: its nearest hit points, and for each the second nearest set, if that is close.
    std::vector<SkinHits> owned_;
    std::vector<std::vector<int>> contacts_;
    SkinHits bare_, far_out_;
};

/// Applies swaps, as long as they do not affect the same parts.
class SwapList {
public:
    explicit SwapList(std::span<const SearchPart> parts)
        : parts_(parts), is_removed_(parts.size()), count_(static_cast<int>(parts.size())) {}

    [[nodiscard]] int count() const { return count_; }

    [[nodiscard]] bool allows(const Swap& swap) const {
        const auto is_on_a_changed_limb = [&](const SearchPart& part) {
            return std::ranges::count(added_, part.bone, &SearchPart::bone) > 0;
        };
        return swap.gain > -infinity && count_ + swap.growth() > 0 &&
               std::ranges::none_of(swap.removed, [&](int index) { return is_removed_[index]; }) &&
               (swap.growth() <= 0 || std::ranges::none_of(swap.added, is_on_a_changed_limb));
    }

    void make(const Swap& swap) {
        for (const int index : swap.removed) is_removed_[index] = true;
        added_.insert(added_.end(), swap.added.begin(), swap.added.end());
        count_ += swap.growth();
    }

    [[nodiscard]] std::vector<SearchPart> result() const {
        std::vector<SearchPart> parts = added_;
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            if (!is_removed_[i]) parts.push_back(parts_[i]);
        }
        return parts;
    }

private:
    std::span<const SearchPart> parts_;
    std::vector<bool> is_removed_;
    std::vector<SearchPart> added_;
    int count_;
};

void propose_losing(int set, const SwapEvaluator& evaluator, std::vector<Swap>& swaps, Random& random) {
    const auto successor = [&] {
        const int neighbour = evaluator.neighbour_of(set, random);
        return neighbour >= 0 && evaluator.may_take_over(neighbour, set) ? neighbour : -1;
    };
    swaps.push_back({Swap::Kind::remove, set, successor()});
    for (int i = 0; i < 2; ++i) {
        if (const int other = successor(); other >= 0) swaps.push_back({Swap::Kind::merge, set, other});
    }
}

}  // namespace

void HitboxProblem::descend(std::span<SearchPart> parts, std::span<const Probe> probes, search::Schedule schedule,
                            Random& random) const {
    schedule.constrain = [this](std::span<SearchPart> moved) { keep_symmetric(moved, limbs); };
    search::descend(parts, probes, objective, schedule, random);
}

double HitboxProblem::cost(std::span<const SearchPart> parts, std::span<const Probe> probes) const {
    search::Objective sharp = objective;
    sharp.smoothing /= 4;
    return total_cost(parts, probes, sharp);
}

double HitboxProblem::bonus(std::span<const SearchPart> parts) const {
    std::vector<int> bones;
    for (const SearchPart& part : parts) bones.push_back(part.bone);
    return bonus_for(bones, limbs);
}

std::vector<SearchPart> part_for_each_limb(const HitboxProblem& problem) {
    std::vector<SkinHits> of_limb(problem.limbs.all.size());
    const SkinHits& all = problem.poses.skin_hits;
    for (const PoseSamples::SkinHit& skin_hit : std::span(all).first(std::min(all.size(), used_skin_hits)))
        of_limb[leading_limb(skin_hit.limb, problem.limbs)].push_back(skin_hit);
    std::vector<SearchPart> parts;
    for (int limb = 0; limb < std::ssize(of_limb); ++limb) {
        if (of_limb[limb].size() >= min_skin_hits)
            add_guess(parts, limb, samples_for(limb, of_limb[limb], problem), std::nullopt, problem);
    }
    keep_symmetric(parts, problem.limbs);
    return parts;
}

void thin_out(std::vector<SearchPart>& parts, std::span<const Probe> probes, const HitboxProblem& problem,
              Random& random) {
    const SwapEvaluator evaluator(parts, probes, problem);
    std::vector<Swap> swaps;
    // The parts that a humanoid must have are tried only if nothing else is left to remove.
    constexpr double essential_bonus = 0.05;
    const auto is_spare = [&](int set) {
        return problem.limbs.all[parts[set].bone].bonus < essential_bonus ||
               std::ranges::count(parts, parts[set].bone, &SearchPart::bone) > 1;
    };
    const bool has_spares = std::ranges::any_of(evaluator.sets(), is_spare);
    for (const int set : evaluator.sets()) {
        if (is_spare(set) || !has_spares) propose_losing(set, evaluator, swaps, random);
    }
    evaluator.try_out(swaps, random);
    // Only half of the excess is removed at a time, since removing two neighbours costs more than the sum of each.
    const int excess = static_cast<int>(parts.size()) - problem.max_parts;
    const int goal = problem.max_parts + (excess > max_excess_parts + 1 ? excess / 2 : 0);
    SwapList list(parts);
    while (list.count() > goal) {
        // If only one part has to go, removing twins costs the loss of both but counts as one.
        const auto loss_a_part = [&](const Swap& swap) {
            const int useful = std::min(-swap.growth(), list.count() - problem.max_parts);
            return list.allows(swap) && useful > 0 ? -swap.gain / useful : infinity;
        };
        const Swap& cheapest = *std::ranges::min_element(swaps, {}, loss_a_part);
        if (loss_a_part(cheapest) == infinity) break;
        list.make(cheapest);
    }
    parts = list.result();
}

void rework(std::vector<SearchPart>& parts, std::span<const Probe> probes, const HitboxProblem& problem,
            bool may_exceed, Random& random) {
    constexpr int additions = 8, splits_of_all = 12;
    const SwapEvaluator evaluator(parts, probes, problem);
    const int max_count = problem.max_parts + (may_exceed ? max_excess_parts : 0);
    std::vector<Swap> swaps;
    for (const int set : evaluator.sets()) {
        // A part in the middle is cheap to try, as it has no twin, and has the most ways to lie.
        for (int i = set_size(parts[set].bone, problem.limbs); may_exceed && i <= 2; ++i)
            swaps.push_back({Swap::Kind::restart, set});
        if (std::ssize(parts) + set_size(parts[set].bone, problem.limbs) > max_count) continue;
        // Large parts have the most to gain from a split.
        for (int i = 0; i <= static_cast<int>(splits_of_all * evaluator.share_of(set)); ++i)
            swaps.push_back({Swap::Kind::split, set});
    }
    for (int i = 0; i < additions && evaluator.has_bare_skin(); ++i) swaps.push_back({Swap::Kind::add});
    evaluator.try_out(swaps, random);
    std::ranges::stable_sort(swaps, std::greater(),
                             [](const Swap& swap) { return swap.gain / std::max(swap.growth(), 1); });
    SwapList list(parts);
    for (const Swap& swap : swaps) {
        // A smaller gain is noise, and does not justify a change.
        const double needed = part_penalty * std::max(0.25, 1.0 * swap.growth());
        if (list.allows(swap) && swap.gain > needed && list.count() + swap.growth() <= max_count) list.make(swap);
    }
    parts = list.result();
}

}  // namespace hitlab::hitboxes
