#include "core/fit/hitboxes/rework.hpp"

#include "core/base/parallel.hpp"
#include "core/fit/search/mirror.hpp"
#include "core/fit/search/restructure.hpp"

namespace hitlab::hitboxes {
namespace {

using search::Part;
using search::PartType;
using search::Probe;
using Sightings = std::vector<Footage::Sighting>;

constexpr std::size_t used_sightings = 5000, fewest_sightings = 6;
/// The agreement that a part must add to be worth having.
constexpr double price_of_a_part = 0.0008;
/// A game wants to know that a hand was hit, so a limb gives up its last part only for this many times its worth.
constexpr double last_part_weight = 2.5;
const search::Schedule trial_schedule{40, 384, 5e-3F, 6e-4F, 1.5F};

/// How many parts change with this one, itself included.
int set_size(const Part& part, const Limbs& limbs) {
    const int twin = limbs.all[part.bone].twin;
    return twin >= 0 && twin != part.bone ? 2 : 1;
}

/// Of two twins, the one that comes first.
int leading_limb(int limb, const Limbs& limbs) {
    const int twin = limbs.all[limb].twin;
    return twin < 0 ? limb : std::min(limb, twin);
}

/// Twins start out the same and take steps of their own. Both get the mean.
void average_twins(Part& a, Part& b) {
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

void keep_symmetric(std::span<Part> parts, const Limbs& limbs) {
    for (std::size_t i = 0; i < parts.size(); i += set_size(parts[i], limbs)) {
        if (set_size(parts[i], limbs) == 2) average_twins(parts[i], parts[i + 1]);
        if (limbs.all[parts[i].bone].twin == parts[i].bone) search::center_on(parts[i], {});
    }
}

/// The points as a limb's parts see them. Each counts for the one of two twins that it is nearer to by birth.
std::vector<search::Sample> samples_for(int limb, const Sightings& sightings, const Casting& casting) {
    const Limbs& limbs = casting.limbs;
    const int twin = limbs.all[limb].twin;
    std::vector<search::Sample> samples;
    for (const Footage::Sighting& sighting : sightings) {
        const bool is_of_other_side = twin > limb && leading_limb(sighting.limb, limbs) != sighting.limb;
        samples.push_back({casting.footage.seen_from(is_of_other_side ? twin : limb, sighting), {}, 0});
    }
    return samples;
}

/// Adds a part round some samples to a leading limb, and to its twin. Without a `type` it takes the one that suits
/// them.
void add_guess(std::vector<Part>& parts, int limb, std::vector<search::Sample> samples, std::optional<PartType> type,
               const Casting& casting) {
    const search::Cluster cluster = search::Cluster::of(std::move(samples));
    const search::Palette palette{casting.types};
    Part part = type ? cluster.part(*type, palette) : cluster.part(palette);
    part.bone = limb;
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
        merge,    ///< Both sets, as one.
        cede,     ///< The second set grows into the place of the first, if there is a second.
    };

    Kind kind;
    /// The first parts of one or two sets, or -1.
    int first = -1, second = -1;
    std::uint64_t seed = 0;
    std::vector<int> removed;
    std::vector<Part> added;
    /// By about how much it raises the agreement.
    double gain = -infinity;

    [[nodiscard]] int growth() const { return static_cast<int>(added.size()) - static_cast<int>(removed.size()); }
};

/// Tries swaps out, each by a short descent of its own while all other parts stand still.
class Audition {
public:
    Audition(std::span<const Part> parts, std::span<const Probe> probes, const Casting& casting)
        : parts_(parts),
          casting_(casting),
          ledger_(parts, probes, &casting.footage.motions),
          hits_(casting.footage.hit_share * static_cast<double>(probes.size())),
          owned_(parts.size()),
          contacts_(parts.size()) {
        for (int i = 0; i < std::ssize(parts); i += set_size(parts[i], casting.limbs)) sets_.push_back(i);
        const Sightings& all = casting.footage.sightings;
        for (const Footage::Sighting& sighting : std::span(all).first(std::min(all.size(), used_sightings)))
            assign(sighting);
    }

    [[nodiscard]] const std::vector<int>& sets() const { return sets_; }
    [[nodiscard]] bool has_bare_skin() const { return !bare_.empty(); }

    /// A set that this one touches, the more likely the more they touch; -1 if there is none.
    [[nodiscard]] int neighbour_of(int set, Random& random) const {
        return contacts_[set].empty() ? -1 : contacts_[set][random.index(contacts_[set].size())];
    }

    /// The best comes first.
    void try_out(std::vector<Swap>& swaps, Random& random) const {
        for (Swap& swap : swaps) swap.seed = random.bits();
        parallel_each(swaps.size(), [&](std::size_t i) { try_out(swaps[i]); });
        std::ranges::stable_sort(swaps, std::greater(), &Swap::gain);
    }

private:
    void assign(const Footage::Sighting& sighting) {
        std::pair<float, int> nearest(infinity, -1), next = nearest;
        for (const int set : sets_) {
            std::pair<float, int> found(infinity, set);
            for (const Part& part : parts_.subspan(set, set_size(parts_[set], casting_.limbs)))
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
        const Footage::Sighting& middle = bare_[random.index(bare_.size())];
        const int limb = leading_limb(middle.limb, casting_.limbs);
        Sightings of_limb;
        std::ranges::copy_if(bare_, std::back_inserter(of_limb), [&](const Footage::Sighting& other) {
            return leading_limb(other.limb, casting_.limbs) == limb;
        });
        const search::Point center = samples_for(limb, {middle}, casting_)[0].position;
        const double radius = 0.03 * std::pow(6, random.uniform());
        std::vector<search::Sample> samples = samples_for(limb, of_limb, casting_);
        std::erase_if(samples,
                      [&](const search::Sample& sample) { return distance(sample.position, center) > radius; });
        if (samples.size() >= fewest_sightings) add_guess(swap.added, limb, samples, any_type(random), casting_);
    }

    /// Each half goes onto the limb that moves most of it, if that is one of the same kind.
    void guess_halves(Swap& swap, Random& random) const {
        const Sightings& owned = owned_[swap.first];
        const std::vector<search::Sample> samples = samples_for(parts_[swap.first].bone, owned, casting_);
        const Box box = search::Cluster::of(samples).box;
        const Vec3 across = box.axes[largest_axis(box.half * random.in_box({Vec3(0.3), Vec3(1)}))];
        const Vec3 through = mix(box.center, Vec3(samples[random.index(samples.size())].position), 0.6);
        std::array<Sightings, 2> halves;
        for (std::size_t i = 0; i < owned.size(); ++i)
            halves[dot(Vec3(samples[i].position) - through, across) > 0 ? 1 : 0].push_back(owned[i]);
        if (std::min(halves[0].size(), halves[1].size()) < fewest_sightings) return;
        for (const Sightings& half : halves) {
            const int limb = likely_limb(half, swap.first, random);
            add_guess(swap.added, limb, samples_for(limb, half, casting_), any_type(random), casting_);
        }
    }

    /// That of one of the sightings, if its parts come in sets of the same size as `like`.
    [[nodiscard]] int likely_limb(const Sightings& sightings, int like, Random& random) const {
        const int limb = leading_limb(sightings[random.index(sightings.size())].limb, casting_.limbs);
        const bool is_alike = set_size({.bone = limb}, casting_.limbs) == set_size(parts_[like], casting_.limbs);
        return is_alike ? limb : parts_[like].bone;
    }

    void guess(Swap& swap, Random& random) const {
        if (swap.kind == Swap::Kind::add) return guess_addition(swap, random);
        if (swap.kind == Swap::Kind::cede) {
            if (swap.second < 0) return;
            const auto kept = parts_.subspan(swap.second, set_size(parts_[swap.second], casting_.limbs));
            return swap.added.assign(kept.begin(), kept.end());
        }
        Sightings owned = owned_[swap.first];
        if (swap.second >= 0) owned.insert(owned.end(), owned_[swap.second].begin(), owned_[swap.second].end());
        if (owned.size() < fewest_sightings) return;
        if (swap.kind == Swap::Kind::split) return guess_halves(swap, random);
        const int limb = likely_limb(owned, swap.second >= 0 ? swap.second : swap.first, random);
        add_guess(swap.added, limb, samples_for(limb, owned, casting_), any_type(random), casting_);
    }

    void try_out(Swap& swap) const {
        Random random(swap.seed);
        guess(swap, random);
        if (swap.added.empty() && swap.kind != Swap::Kind::cede) return;
        std::vector<Part> before;
        for (const int set : {swap.first, swap.second}) {
            for (int i = set; set >= 0 && i < set + set_size(parts_[set], casting_.limbs); ++i) {
                swap.removed.push_back(i);
                before.push_back(parts_[i]);
            }
        }
        keep_symmetric(swap.added, casting_.limbs);
        std::vector<Part> around = before;
        around.insert(around.end(), swap.added.begin(), swap.added.end());
        const std::vector<Probe> probes = ledger_.probes_without(swap.removed, around);
        casting_.descend(swap.added, probes, trial_schedule, random);
        swap.gain =
            (total_cost(before, probes, casting_.objective) - total_cost(swap.added, probes, casting_.objective)) /
            hits_;
    }

    std::span<const Part> parts_;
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
    explicit SwapList(std::span<const Part> parts)
        : parts_(parts), is_removed_(parts.size()), count_(static_cast<int>(parts.size())) {}

    [[nodiscard]] int count() const { return count_; }

    [[nodiscard]] bool allows(const Swap& swap) const {
        const auto is_on_a_changed_limb = [&](const Part& part) {
            return std::ranges::count(added_, part.bone, &Part::bone) > 0;
        };
        return swap.gain > -infinity && count_ + swap.growth() > 0 &&
               std::ranges::none_of(swap.removed, [&](int index) { return is_removed_[index]; }) &&
               (swap.growth() <= 0 || std::ranges::none_of(swap.added, is_on_a_changed_limb));
    }

    /// Its gain, with a loss weighed more if it leaves a limb without a part.
    [[nodiscard]] double worth(const Swap& swap) const {
        const auto is_last = [&](int index) {
            const int limb = parts_[index].bone;
            const auto going = std::ranges::count(swap.removed, limb, [&](int other) { return parts_[other].bone; });
            return std::ranges::count(parts_, limb, &Part::bone) == going &&
                   std::ranges::count(swap.added, limb, &Part::bone) == 0;
        };
        return swap.gain < 0 && std::ranges::any_of(swap.removed, is_last) ? last_part_weight * swap.gain : swap.gain;
    }

    void make(const Swap& swap) {
        for (const int index : swap.removed) is_removed_[index] = true;
        added_.insert(added_.end(), swap.added.begin(), swap.added.end());
        count_ += swap.growth();
    }

    [[nodiscard]] std::vector<Part> result() const {
        std::vector<Part> parts = added_;
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            if (!is_removed_[i]) parts.push_back(parts_[i]);
        }
        return parts;
    }

private:
    std::span<const Part> parts_;
    std::vector<bool> is_removed_;
    std::vector<Part> added_;
    int count_;
};

void propose_losing(int set, const Audition& audition, std::vector<Swap>& swaps, Random& random) {
    const int neighbour = audition.neighbour_of(set, random);
    swaps.push_back({Swap::Kind::cede, set, neighbour});
    if (neighbour >= 0) swaps.push_back({Swap::Kind::merge, set, audition.neighbour_of(set, random)});
}

/// Makes `wanted` in the place of the parts that are worth least, if it is worth more than they.
void trade_for(const Swap& wanted, std::span<const Swap> swaps, int most_parts, SwapList& list) {
    SwapList trial = list;
    trial.make(wanted);
    double balance = wanted.gain - price_of_a_part;
    while (trial.count() > most_parts && balance > 0) {
        const auto value = [&](const Swap& swap) {
            return swap.growth() < 0 && trial.allows(swap) ? trial.worth(swap) : -infinity;
        };
        const Swap& cheapest = *std::ranges::max_element(swaps, {}, value);
        balance += value(cheapest);
        if (balance > 0) trial.make(cheapest);
    }
    if (balance > 0) list = trial;
}

}  // namespace

void Casting::descend(std::span<Part> parts, std::span<const Probe> probes, search::Schedule schedule,
                      Random& random) const {
    schedule.constrain = [this](std::span<Part> moved) { keep_symmetric(moved, limbs); };
    search::descend(parts, probes, objective, schedule, random);
}

std::vector<Part> part_for_each_limb(const Casting& casting) {
    std::vector<Sightings> of_limb(casting.limbs.all.size());
    const Sightings& all = casting.footage.sightings;
    for (const Footage::Sighting& sighting : std::span(all).first(std::min(all.size(), used_sightings)))
        of_limb[leading_limb(sighting.limb, casting.limbs)].push_back(sighting);
    std::vector<Part> parts;
    for (int limb = 0; limb < std::ssize(of_limb); ++limb) {
        if (of_limb[limb].size() >= fewest_sightings)
            add_guess(parts, limb, samples_for(limb, of_limb[limb], casting), std::nullopt, casting);
    }
    keep_symmetric(parts, casting.limbs);
    return parts;
}

void thin_out(std::vector<Part>& parts, std::span<const Probe> probes, const Casting& casting, Random& random) {
    const Audition audition(parts, probes, casting);
    std::vector<Swap> swaps;
    for (const int set : audition.sets()) propose_losing(set, audition, swaps, random);
    audition.try_out(swaps, random);
    std::ranges::stable_sort(swaps, std::greater(),
                             [](const Swap& swap) { return swap.gain / std::max(-swap.growth(), 1); });
    // Half of the way at a time, since neighbours that both go are missed more than each alone.
    const int goal = (static_cast<int>(parts.size()) + casting.most_parts) / 2;
    SwapList list(parts);
    for (const Swap& swap : swaps) {
        if (list.count() > goal && list.allows(swap)) list.make(swap);
    }
    parts = list.result();
}

void rework(std::vector<Part>& parts, std::span<const Probe> probes, const Casting& casting, Random& random) {
    constexpr int additions = 4;
    const Audition audition(parts, probes, casting);
    std::vector<Swap> swaps;
    for (const int set : audition.sets()) {
        swaps.push_back({Swap::Kind::restart, set});
        swaps.push_back({Swap::Kind::split, set});
        propose_losing(set, audition, swaps, random);
    }
    for (int i = 0; i < additions && audition.has_bare_skin(); ++i) swaps.push_back({Swap::Kind::add});
    audition.try_out(swaps, random);
    SwapList list(parts);
    for (const Swap& swap : swaps) {
        // Less than this is noise, for which a part is not changed. To be dropped, it has to be all but useless.
        const double needed = price_of_a_part * (swap.growth() < 0 ? -0.25 : std::max(0.25, 1.0 * swap.growth()));
        if (!list.allows(swap) || list.worth(swap) <= needed) continue;
        if (list.count() + swap.growth() <= casting.most_parts) {
            list.make(swap);
        } else {
            trade_for(swap, swaps, casting.most_parts, list);
        }
    }
    parts = list.result();
}

}  // namespace hitlab::hitboxes
