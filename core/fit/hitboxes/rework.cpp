#include "core/fit/hitboxes/rework.hpp"

#include "core/base/parallel.hpp"
#include "core/fit/search/mirror.hpp"
#include "core/fit/search/restructure.hpp"

namespace hitlab::hitboxes {
namespace {

using search::PartType;
using search::Probe;
using search::SearchPart;
using Sightings = std::vector<PoseSamples::Sighting>;

constexpr std::size_t used_sightings = 5000, min_sightings = 6;
/// The agreement that a part must add to be worth having.
constexpr double price_of_a_part = 0.0008;
/// A game wants to know what was hit, so a limb's first part is worth this much more; and that of a hand or a foot,
/// which no other part follows, more still.
constexpr double limb_bonus = 0.001, end_bonus = 0.006;
/// A forearm's part follows the hand about, while a hand's would swing far off the forearm. So a limb stands in for
/// the one above it only if it has this many times the skin.
constexpr double upper_hand = 3;
/// By how many parts a round may go over the limit, so that the next can see which are then least missed.
constexpr int overdraft = 2;
const search::Schedule trial_schedule{40, 384, 5e-3F, 6e-4F, 1.5F};

/// How many parts change together, if one is on this limb.
int set_size(int limb, const Limbs& limbs) {
    const int twin = limbs.all[limb].twin;
    return twin >= 0 && twin != limb ? 2 : 1;
}

/// Of two twins, the one that comes first.
int leading_limb(int limb, const Limbs& limbs) {
    const int twin = limbs.all[limb].twin;
    return twin < 0 ? limb : std::min(limb, twin);
}

/// The end of an arm or a leg, which an ear or a tail is not.
bool is_hand_or_foot(int limb, const Limbs& limbs) {
    const Limb& own = limbs.all[limb];
    return own.is_end && own.parent >= 0 && set_size(own.parent, limbs) == 2;
}

double bonus_for(std::span<const int> limbs_with_parts, const Limbs& limbs) {
    double bonus = 0;
    for (int limb = 0; limb < std::ssize(limbs.all); ++limb) {
        if (std::ranges::count(limbs_with_parts, limb) > 0)
            bonus += is_hand_or_foot(limb, limbs) ? end_bonus : limb_bonus;
    }
    return bonus;
}

/// Twins start out the same and take steps of their own. Both get the mean.
void average_twins(SearchPart& a, SearchPart& b) {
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
        if (limbs.all[parts[i].bone].twin == parts[i].bone) search::center_on(parts[i], {{1, 0, 0}, 0});
    }
}

/// The points as a limb's parts see them. Each counts for the one of two twins that it is nearer to by birth.
std::vector<search::Sample> samples_for(int limb, const Sightings& sightings, const Casting& casting) {
    const Limbs& limbs = casting.limbs;
    const int twin = limbs.all[limb].twin;
    std::vector<search::Sample> samples;
    for (const PoseSamples::Sighting& sighting : sightings) {
        const bool is_of_other_side = twin > limb && leading_limb(sighting.limb, limbs) != sighting.limb;
        samples.push_back({casting.footage.seen_from(is_of_other_side ? twin : limb, sighting), {}, 0});
    }
    return samples;
}

/// Adds a part round some samples to a leading limb, and to its twin. Without a `type` it takes the one that suits
/// them.
void add_guess(std::vector<SearchPart>& parts, int limb, std::vector<search::Sample> samples,
               std::optional<PartType> type, const Casting& casting) {
    const search::Cluster cluster = search::Cluster::of(std::move(samples));
    const search::Palette palette{casting.types};
    SearchPart part = type ? cluster.part(*type, palette) : cluster.part(palette);
    part.bone = limb;
    part.zone = casting.limbs.all[limb].zone;
    parts.push_back(part);
    part.bone = casting.limbs.all[limb].twin;
    if (part.bone > limb) parts.push_back(part);
}

/// Some parts in the place of others.
struct Swap {
    enum class Kind : std::uint8_t {
        restart,  ///< The first set, of any type.
        split,    ///< The first set, as two.
        add,      ///< One more where the skin is bare.
        merge,    ///< Both sets, as one on the limb of the second.
        cede,     ///< The second set grows into the place of the first, if there is a second.
    };

    Kind kind;
    /// The first parts of one or two sets, or -1.
    int first = -1, second = -1;
    std::uint64_t seed = 0;
    std::vector<int> removed;
    std::vector<SearchPart> added;
    /// By about how much it raises the agreement.
    double gain = -infinity;

    [[nodiscard]] int growth() const { return static_cast<int>(added.size()) - static_cast<int>(removed.size()); }
};

/// Tries swaps out, each by a short descent of its own while all other parts stand still.
class Audition {
public:
    Audition(std::span<const SearchPart> parts, std::span<const Probe> probes, const Casting& casting)
        : parts_(parts),
          casting_(casting),
          ledger_(parts, probes, &casting.footage.motions),
          hits_(casting.footage.hit_share * static_cast<double>(probes.size())),
          owned_(parts.size()),
          contacts_(parts.size()) {
        for (int i = 0; i < std::ssize(parts); i += set_size(parts[i].bone, casting.limbs)) sets_.push_back(i);
        const Sightings& all = casting.footage.sightings;
        for (const PoseSamples::Sighting& sighting : std::span(all).first(std::min(all.size(), used_sightings)))
            assign(sighting);
    }

    [[nodiscard]] const std::vector<int>& sets() const { return sets_; }
    [[nodiscard]] bool has_bare_skin() const { return !bare_.empty(); }

    /// Whether a set would stay true to its name if it took over the skin of another.
    [[nodiscard]] bool may_take_over(int set, int other) const {
        const int own = parts_[set].bone, others = parts_[other].bone;
        const double ratio = static_cast<double>(owned_[set].size()) / static_cast<double>(owned_[other].size() + 1);
        if (casting_.limbs.all[own].parent == others) return ratio > upper_hand;
        if (casting_.limbs.all[others].parent == own) return ratio > 1 / upper_hand;
        return own == others || ratio >= 1;
    }
    /// How much of the skin is nearest to a set.
    [[nodiscard]] double share_of(int set) const { return static_cast<double>(owned_[set].size()) / used_sightings; }

    /// A set that this one touches, the more likely the more they touch; -1 if there is none.
    [[nodiscard]] int neighbour_of(int set, Random& random) const {
        return contacts_[set].empty() ? -1 : contacts_[set][random.index(contacts_[set].size())];
    }

    void try_out(std::vector<Swap>& swaps, Random& random) const {
        for (Swap& swap : swaps) swap.seed = random.bits();
        parallel_each(swaps.size(), [&](std::size_t i) { try_out(swaps[i]); });
    }

private:
    void assign(const PoseSamples::Sighting& sighting) {
        std::pair<float, int> nearest(infinity, -1), next = nearest;
        for (const int set : sets_) {
            std::pair<float, int> found(infinity, set);
            for (const SearchPart& part : parts_.subspan(set, set_size(parts_[set].bone, casting_.limbs)))
                found.first = std::min(found.first, part.distance_to(casting_.footage.seen_from(part.bone, sighting)));
            next = std::min(next, std::max(nearest, found));
            nearest = std::min(nearest, found);
        }
        if (nearest.first > 0.005F) bare_.push_back(sighting);
        if (nearest.first > search::reach) return;
        owned_[nearest.second].push_back(sighting);
        if (next.first < search::reach) contacts_[nearest.second].push_back(next.second);
    }

    [[nodiscard]] PartType any_type(Random& random) const {
        return casting_.types[random.index(casting_.types.size())];
    }

    void guess_addition(Swap& swap, Random& random) const {
        const PoseSamples::Sighting& middle = bare_[random.index(bare_.size())];
        const int limb = leading_limb(middle.limb, casting_.limbs);
        Sightings of_limb;
        std::ranges::copy_if(bare_, std::back_inserter(of_limb), [&](const PoseSamples::Sighting& other) {
            return leading_limb(other.limb, casting_.limbs) == limb;
        });
        const search::Point center = samples_for(limb, {middle}, casting_)[0].position;
        const double radius = 0.03 * std::pow(6, random.uniform());
        std::vector<search::Sample> samples = samples_for(limb, of_limb, casting_);
        std::erase_if(samples,
                      [&](const search::Sample& sample) { return distance(sample.position, center) > radius; });
        if (samples.size() >= min_sightings) add_guess(swap.added, limb, samples, any_type(random), casting_);
    }

    void guess_halves(Swap& swap, Random& random) const {
        const Sightings& owned = owned_[swap.first];
        const std::vector<search::Sample> samples = samples_for(parts_[swap.first].bone, owned, casting_);
        const Box box = search::Cluster::of(samples).box;
        const Vec3 across = box.axes[largest_axis(box.half * random.in_box({Vec3(0.3), Vec3(1)}))];
        const Vec3 through = mix(box.center, Vec3(samples[random.index(samples.size())].position), 0.6);
        std::array<Sightings, 2> halves;
        for (std::size_t i = 0; i < owned.size(); ++i)
            halves[dot(Vec3(samples[i].position) - through, across) > 0 ? 1 : 0].push_back(owned[i]);
        if (std::min(halves[0].size(), halves[1].size()) < min_sightings) return;
        for (const Sightings& half : halves) {
            const int limb = main_limb(half, swap.first, 1);
            add_guess(swap.added, limb, samples_for(limb, half, casting_), any_type(random), casting_);
        }
    }

    /// The one that moves most of the sightings, among those whose parts come in sets of the same size as `like`. Each
    /// that is of that set's own limb has `own_votes`.
    [[nodiscard]] int main_limb(const Sightings& sightings, int like, double own_votes) const {
        const Limbs& limbs = casting_.limbs;
        const int own = parts_[like].bone;
        std::vector<double> votes(limbs.all.size());
        for (const PoseSamples::Sighting& sighting : sightings) {
            if (set_size(sighting.limb, limbs) == set_size(own, limbs)) ++votes[leading_limb(sighting.limb, limbs)];
        }
        votes[own] = (votes[own] + 1) * own_votes;
        return static_cast<int>(std::ranges::max_element(votes) - votes.begin());
    }

    void guess(Swap& swap, Random& random) const {
        if (swap.kind == Swap::Kind::add) return guess_addition(swap, random);
        if (swap.kind == Swap::Kind::cede) {
            if (swap.second < 0) return;
            const auto kept = parts_.subspan(swap.second, set_size(parts_[swap.second].bone, casting_.limbs));
            return swap.added.assign(kept.begin(), kept.end());
        }
        Sightings owned = owned_[swap.first];
        if (swap.second >= 0) owned.insert(owned.end(), owned_[swap.second].begin(), owned_[swap.second].end());
        if (owned.size() < min_sightings) return;
        if (swap.kind == Swap::Kind::split) return guess_halves(swap, random);
        const int limb = swap.second >= 0 ? parts_[swap.second].bone : main_limb(owned, swap.first, upper_hand);
        add_guess(swap.added, limb, samples_for(limb, owned, casting_), any_type(random), casting_);
    }

    void try_out(Swap& swap) const {
        Random random(swap.seed);
        guess(swap, random);
        if (swap.added.empty() && swap.kind != Swap::Kind::cede) return;
        std::vector<SearchPart> before;
        for (const int set : {swap.first, swap.second}) {
            for (int i = set; set >= 0 && i < set + set_size(parts_[set].bone, casting_.limbs); ++i) {
                swap.removed.push_back(i);
                before.push_back(parts_[i]);
            }
        }
        keep_symmetric(swap.added, casting_.limbs);
        std::vector<SearchPart> around = before;
        around.insert(around.end(), swap.added.begin(), swap.added.end());
        const std::vector<Probe> probes = ledger_.probes_without(swap.removed, around);
        casting_.descend(swap.added, probes, trial_schedule, random);
        swap.gain =
            (total_cost(before, probes, casting_.objective) - total_cost(swap.added, probes, casting_.objective)) /
            hits_;
        std::vector<int> limbs_after;
        for (int i = 0; i < std::ssize(parts_); ++i) {
            if (std::ranges::count(swap.removed, i) == 0) limbs_after.push_back(parts_[i].bone);
        }
        for (const SearchPart& part : swap.added) limbs_after.push_back(part.bone);
        swap.gain += bonus_for(limbs_after, casting_.limbs) - casting_.bonus(parts_);
    }

    std::span<const SearchPart> parts_;
    const Casting& casting_;
    search::Ledger ledger_;
    double hits_;
    std::vector<int> sets_;
    // By a set's first part: the sightings that are nearest to it, and for each the next nearest set, if that is near.
    std::vector<Sightings> owned_;
    std::vector<std::vector<int>> contacts_;
    Sightings bare_;
};

/// Makes swaps, as long as they do not touch the same parts.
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

void propose_losing(int set, const Audition& audition, std::vector<Swap>& swaps, Random& random) {
    const auto heir = [&] {
        const int neighbour = audition.neighbour_of(set, random);
        return neighbour >= 0 && audition.may_take_over(neighbour, set) ? neighbour : -1;
    };
    swaps.push_back({Swap::Kind::cede, set, heir()});
    if (const int other = heir(); other >= 0) swaps.push_back({Swap::Kind::merge, set, other});
}

}  // namespace

void Casting::descend(std::span<SearchPart> parts, std::span<const Probe> probes, search::Schedule schedule,
                      Random& random) const {
    schedule.constrain = [this](std::span<SearchPart> moved) { keep_symmetric(moved, limbs); };
    search::descend(parts, probes, objective, schedule, random);
}

double Casting::bonus(std::span<const SearchPart> parts) const {
    std::vector<int> bones;
    for (const SearchPart& part : parts) bones.push_back(part.bone);
    return bonus_for(bones, limbs);
}

std::vector<SearchPart> part_for_each_limb(const Casting& casting) {
    std::vector<Sightings> of_limb(casting.limbs.all.size());
    const Sightings& all = casting.footage.sightings;
    for (const PoseSamples::Sighting& sighting : std::span(all).first(std::min(all.size(), used_sightings)))
        of_limb[leading_limb(sighting.limb, casting.limbs)].push_back(sighting);
    std::vector<SearchPart> parts;
    for (int limb = 0; limb < std::ssize(of_limb); ++limb) {
        if (of_limb[limb].size() >= min_sightings)
            add_guess(parts, limb, samples_for(limb, of_limb[limb], casting), std::nullopt, casting);
    }
    keep_symmetric(parts, casting.limbs);
    return parts;
}

void thin_out(std::vector<SearchPart>& parts, std::span<const Probe> probes, const Casting& casting, Random& random) {
    const Audition audition(parts, probes, casting);
    std::vector<Swap> swaps;
    for (const int set : audition.sets()) propose_losing(set, audition, swaps, random);
    audition.try_out(swaps, random);
    // Half of the way at a time, since neighbours that both go are missed more than each alone.
    const int excess = static_cast<int>(parts.size()) - casting.max_parts;
    const int goal = casting.max_parts + (excess > overdraft + 1 ? excess / 2 : 0);
    SwapList list(parts);
    while (list.count() > goal) {
        // Where one part has to go, two twins cost as much as both.
        const auto loss_a_part = [&](const Swap& swap) {
            const int useful = std::min(-swap.growth(), list.count() - casting.max_parts);
            return list.allows(swap) && useful > 0 ? -swap.gain / useful : infinity;
        };
        const Swap& cheapest = *std::ranges::min_element(swaps, {}, loss_a_part);
        if (loss_a_part(cheapest) == infinity) break;
        list.make(cheapest);
    }
    parts = list.result();
}

void rework(std::vector<SearchPart>& parts, std::span<const Probe> probes, const Casting& casting, Random& random) {
    constexpr int additions = 4, splits_of_all = 12;
    const Audition audition(parts, probes, casting);
    std::vector<Swap> swaps;
    for (const int set : audition.sets()) {
        swaps.push_back({Swap::Kind::restart, set});
        // Most is to be had from a large part.
        for (int i = 0; i <= static_cast<int>(splits_of_all * audition.share_of(set)); ++i)
            swaps.push_back({Swap::Kind::split, set});
    }
    for (int i = 0; i < additions && audition.has_bare_skin(); ++i) swaps.push_back({Swap::Kind::add});
    audition.try_out(swaps, random);
    std::ranges::stable_sort(swaps, std::greater(),
                             [](const Swap& swap) { return swap.gain / std::max(swap.growth(), 1); });
    SwapList list(parts);
    for (const Swap& swap : swaps) {
        // Less than this is noise, for which a part is not changed.
        const double needed = price_of_a_part * std::max(0.25, 1.0 * swap.growth());
        if (list.allows(swap) && swap.gain > needed && list.count() + swap.growth() <= casting.max_parts + overdraft)
            list.make(swap);
    }
    parts = list.result();
}

}  // namespace hitlab::hitboxes
