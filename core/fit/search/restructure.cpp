#include "core/fit/search/steps.hpp"

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"

namespace hitlab::search {
namespace {

/// With more parts than this, each round tries changes to only this many.
constexpr std::size_t max_parts_a_round = 48;

struct Change {
    enum class Kind : std::uint8_t { retype, split, merge, drop, add };

    Kind kind;
    std::vector<int> removed;
    std::uint64_t seed = 0;
    std::vector<SearchPart> added;
    /// How much the change lowers the cost.
    double gain = -infinity;

    [[nodiscard]] int growth() const { return static_cast<int>(added.size()) - static_cast<int>(removed.size()); }
};

class Restructurer {
public:
    Restructurer(std::span<const SearchPart> parts, std::span<const Probe> probes, const Problem& problem)
        : parts_(parts),
          probes_(probes),
          problem_(problem),
          distances_(parts, probes),
          leaks_(distances_.leaks()),
          owned_(parts.size()) {
        const std::vector<Sample>& samples = problem.sampled.samples;
        std::vector<std::pair<float, int>> nearest_parts(samples.size(), {reach, -1});
        parallel_for(samples.size(), 1024, [&](std::size_t begin, std::size_t end) {
            for (std::size_t at = begin; at < end; ++at) {
                const Point& point = samples[at].position;
                for (int i = 0; i < std::ssize(parts); ++i) {
                    const Point offset = point - parts[i].center;
                    if (dot(offset, offset) < (parts[i].extent + reach) * (parts[i].extent + reach))
                        nearest_parts[at] = std::min(nearest_parts[at], {parts[i].distance_to(point), i});
                }
            }
        });
        for (std::size_t at = 0; at < samples.size(); ++at) {
            const Sample& sample = samples[at];
            const std::pair<float, int>& nearest = nearest_parts[at];
            if (nearest.second >= 0) owned_[nearest.second].push_back(sample);
            if (nearest.first > 0.2F * problem.sampled.tolerance) uncovered_.push_back(sample);
        }
    }

    std::vector<Change> propose(Random& random) const {
        std::vector<Change> changes;
        const auto add = [&](Change::Kind kind, std::vector<int> removed) {
            changes.push_back({kind, std::move(removed), random.bits()});
        };
        const std::size_t offset = random.index(parts_.size());
        for (std::size_t n = 0; n < std::min(parts_.size(), max_parts_a_round); ++n) {
            const auto i = static_cast<int>((offset + n) % parts_.size());
            add(Change::Kind::drop, {i});
            add(Change::Kind::split, {i});
            if (problem_.palette.types.size() > 1) add(Change::Kind::retype, {i});
            if (const int other = neighbour_of(i, random); other >= 0) add(Change::Kind::merge, {i, other});
        }
        for (std::size_t n = 0; !leaks_.empty() && n < 2 + std::min(parts_.size(), max_parts_a_round) / 3; ++n)
            add(Change::Kind::add, {});
        std::vector<glm::vec4> regions(changes.size());
        parallel_each(changes.size(), [&](std::size_t i) { regions[i] = make_guess(changes[i]); });
        const Nearness nearness(probes_, regions);
        parallel_each(changes.size(), [&](std::size_t i) { try_out(changes[i], nearness.probes_near(i)); });
        return changes;
    }

private:
    /// Returns a random part that touches this one, weighted by how much they touch, or -1 if there is none.
    int neighbour_of(int index, Random& random) const {
        for (int attempt = 0; attempt < 40 && !owned_[index].empty(); ++attempt) {
            const Point point = owned_[index][random.index(owned_[index].size())].position;
            const std::size_t offset = random.index(parts_.size());
            for (std::size_t n = 0; n < parts_.size(); ++n) {
                const auto other = static_cast<int>((offset + n) % parts_.size());
                if (other != index && parts_[other].distance_to(point) < problem_.sampled.tolerance) return other;
            }
        }
        return -1;
    }

    std::vector<SearchPart> first_guess(const Change& change, Random& random) const {
        const Palette& palette = problem_.palette;
        std::vector<Sample> samples;
        for (const int index : change.removed)
            samples.insert(samples.end(), owned_[index].begin(), owned_[index].end());
        if (change.kind == Change::Kind::add) {
            const Point center = leaks_[random.index(leaks_.size())];
            const double radius = 0.025 * std::pow(6, random.uniform());
            std::ranges::copy_if(uncovered_, std::back_inserter(samples),
                                 [&](const Sample& sample) { return distance(sample.position, center) < radius; });
        }
        if (change.kind == Change::Kind::drop || samples.size() < 4) return {};
        const auto any_type = [&] { return palette.types[random.index(palette.types.size())]; };
        const auto part_for = [&](const Cluster& cluster) {
            return random.uniform() < 0.6 ? cluster.part(palette) : cluster.part(any_type(), palette);
        };
        const Cluster whole = Cluster::of(samples);
        if (change.kind == Change::Kind::retype) {
            const PartType old = parts_[change.removed[0]].type;
            return {whole.part(old != PartType::box ? PartType::box : PartType::capsule, palette)};
        }
        if (change.kind != Change::Kind::split) return {part_for(whole)};

        const Vec3 across =
            whole.box.axes * (random.uniform() < 0.6
                                  ? Mat3(1)[largest_axis(whole.box.half * random.in_box({Vec3(0.3), Vec3(1)}))]
                                  : random.direction());
        const Vec3 through = mix(whole.box.center, Vec3(samples[random.index(samples.size())].position), 0.6);
        std::array<std::vector<Sample>, 2> halves;
        for (const Sample& sample : samples)
            halves[dot(Vec3(sample.position) - through, across) > 0 ? 1 : 0].push_back(sample);
        if (std::min(halves[0].size(), halves[1].size()) < 4) return {};
        return {part_for(Cluster::of(halves[0], whole.box.axes)), part_for(Cluster::of(halves[1], whole.box.axes))};
    }

    [[nodiscard]] std::vector<SearchPart> removed_by(const Change& change) const {
        std::vector<SearchPart> before;
        for (const int index : change.removed) before.push_back(parts_[index]);
        return before;
    }

    /// Returns the ball that the change affects.
    glm::vec4 make_guess(Change& change) const {
        Random random(change.seed);
        change.added = first_guess(change, random);
        Aabb region;
        for (const std::vector<SearchPart>& group : {removed_by(change), change.added}) {
            for (const SearchPart& part : group) region.grow(Aabb::around(part.center, Vec3(part.extent)));
        }
        return region.empty() ? glm::vec4(0) : glm::vec4(region.center(), max_component(region.size()) / 2);
    }

    void try_out(Change& change, std::span<const std::uint32_t> near) const {
        if (change.added.empty() && change.kind != Change::Kind::drop) return;
        Random random(change.seed + 1);
        const std::vector<Probe> probes = distances_.probes_at(near, change.removed);
        const double before = distances_.cost_at(near, probes, problem_.objective);
        descend(change.added, probes, problem_.objective, {36, 320, 5e-3F, 6e-4F, 1.5F}, random);
        if (std::ranges::any_of(change.added, [](const SearchPart& part) { return part.extent == 0; })) return;
        change.gain = before - total_cost(change.added, probes, problem_.objective);
    }

    std::span<const SearchPart> parts_;
    std::span<const Probe> probes_;
    const Problem& problem_;
    DistanceCache distances_;
    std::vector<Point> leaks_;
    /// The samples that are nearest to each part, and those outside all.
    std::vector<std::vector<Sample>> owned_;
    std::vector<Sample> uncovered_;
};

/// Applies changes, as long as they do not conflict.
class ChangeSet {
public:
    explicit ChangeSet(std::span<const SearchPart> parts)
        : parts_(parts), removed_(parts.size()), count_(static_cast<int>(parts.size())) {}

    [[nodiscard]] int count() const { return count_; }

    [[nodiscard]] bool allows(const Change& change) const {
        const auto is_taken = [&](const SearchPart& part) {
            return std::ranges::any_of(added_,
                                       [&](const SearchPart& other) { return other.distance_to(part.center) < 0.01F; });
        };
        // Two parts that make each other redundant must not both be removed.
        const auto is_gone = [&](int index) {
            return removed_[index] ||
                   (change.growth() < 0 && std::ranges::any_of(thinned_, [&](const SearchPart* other) {
                        return distance(other->center, parts_[index].center) <
                               0.7F * (other->extent + parts_[index].extent);
                    }));
        };
        return std::ranges::none_of(change.removed, is_gone) &&
               (change.kind != Change::Kind::add || std::ranges::none_of(change.added, is_taken));
    }

    void apply(const Change& change) {
        for (const int index : change.removed) {
            removed_[index] = true;
            if (change.growth() < 0) thinned_.push_back(&parts_[index]);
        }
        added_.insert(added_.end(), change.added.begin(), change.added.end());
        count_ += change.growth();
    }

    [[nodiscard]] std::vector<SearchPart> result() const {
        std::vector<SearchPart> parts;
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            if (!removed_[i]) parts.push_back(parts_[i]);
        }
        parts.insert(parts.end(), added_.begin(), added_.end());
        return parts;
    }

private:
    std::span<const SearchPart> parts_;
    std::vector<bool> removed_;
    std::vector<const SearchPart*> thinned_;
    std::vector<SearchPart> added_;
    int count_;
};

}  // namespace

void restructure(std::vector<SearchPart>& parts, std::span<const Probe> probes, const Problem& problem,
                 Random& random) {
    const ProfileScope scope("Restructure");
    if (parts.empty()) return;
    std::vector<Change> changes = Restructurer(parts, probes, problem).propose(random);
    std::ranges::stable_sort(changes, std::greater(), &Change::gain);
    const double penalty = problem.part_penalty(probes.size());
    ChangeSet set(parts);
    for (const Change& change : changes) {
        if (change.gain <= penalty * change.growth() || !set.allows(change) || set.count() + change.growth() < 1)
            continue;
        if (set.count() + change.growth() > problem.max_parts) {
            // The change may replace a part that is worth less. Neighbours will make up for some of that loss.
            const auto cheapest = std::ranges::find_if(changes, [&](const Change& other) {
                return other.growth() < 0 && set.allows(other) &&
                       std::ranges::find_first_of(other.removed, change.removed) == other.removed.end();
            });
            if (cheapest == changes.end() || change.gain + 0.7 * cheapest->gain <= 0) continue;
            set.apply(*cheapest);
        }
        set.apply(change);
    }
    parts = set.result();
}

void prune(std::vector<SearchPart>& parts, std::span<const Probe> probes, const Problem& problem) {
    std::erase_if(parts, [](const SearchPart& part) { return part.extent == 0; });
    const DistanceCache distances(parts, probes);
    const auto is_needless = [&](const std::vector<int>& without) {
        const SearchPart& part = parts[without.back()];
        const std::vector<Probe> near = distances.probes_without(without, part.center, part.extent);
        return total_cost({}, near, problem.objective) - total_cost({&part, 1}, near, problem.objective) <
               0.5 * problem.part_penalty(probes.size());
    };
    std::vector<char> suspects(parts.size());
    parallel_each(parts.size(),
                  [&](std::size_t i) { suspects[i] = static_cast<char>(is_needless({static_cast<int>(i)})); });
    std::vector<int> dropped;
    for (int i = static_cast<int>(parts.size()) - 1; i >= 0 && dropped.size() + 1 < parts.size(); --i) {
        dropped.push_back(i);
        if (!suspects[i] || !is_needless(dropped)) dropped.pop_back();
    }
    for (const int index : dropped) parts.erase(parts.begin() + index);
}

}  // namespace hitlab::search
