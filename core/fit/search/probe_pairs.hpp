#pragma once

#include "core/fit/search/motions.hpp"

namespace hitlab::search {

/// The fit score, smoothed so that it has a gradient everywhere near a part's surface. A probe costs about 0 if it
/// agrees, and 1 if it does not.
struct Objective {
    /// The width of the smoothed step.
    float smoothing = 0.005F;
    /// The cost of a leak, where a phantom costs 1.
    float leak_weight = 1;
    float witness_weight = 0;
    /// Null unless the parts are on the bones of a character.
    const Motions* motions = nullptr;
};

/// The gradient of the cost. A polyhedron has one for each plane: by its normal (xyz) and its offset (w). A round part
/// has one for a and one for b, whose two w add up to the derivative by the radius.
using Gradient = glm::vec4;

inline int gradient_count(const SearchPart& part) {
    return part.is_round() ? 2 : part.planes.count;
}

/// The closest approach of one segment of a probe to a part, for many such pairs.
struct Approaches {
    /// A distance is negative exactly if the segment intersects the part.
    std::vector<float> distances;
    /// The gradient of the distance is (xyz, -1). It is shared between two of the part's gradients, and w is the second
    /// one's share.
    std::vector<glm::vec4> pulls;
    /// The indices of those two among the gradients of all parts, in 16 bits each.
    std::vector<std::uint32_t> slots;
};

/// The pairs of a probe and a part that are near each other. This is the search's hot loop, so it tests one part
/// against eight probes at once, and reuses its memory.
class ProbePairs {
public:
    /// This many probes fit into the L1 cache.
    static constexpr std::size_t max_probes = 256;

    /// Finds the pairs, replacing the previous ones. `probes` must outlive the calls that follow.
    void find(std::span<const SearchPart> parts, std::span<const Probe> probes, const Motions* motions,
              bool with_gradients);

    /// Calls `visit(probe, part, free, window)` with the two indices and the two distances of each pair.
    void for_each(const auto& visit) const {
        for (std::size_t part = 0, pair = 0; part < ends_.size(); ++part) {
            for (; pair < ends_[part]; ++pair)
                visit(probe_of_[pair], part, approaches_[0].distances[pair], approaches_[1].distances[pair]);
        }
    }

    /// Returns the total cost of the probes.
    double cost(const Objective& objective);
    /// Adds the gradients of the cost to `gradients`, in the order of the parts. Call cost() first.
    void add_gradients(std::span<Gradient> gradients);

private:
    using Row = std::array<float, max_probes + 8>;

    void make_room(std::size_t pairs);

    std::span<const Probe> probes_;
    /// The pairs are sorted by part. This holds the end of each part's range.
    std::vector<std::size_t> ends_;
    std::vector<std::uint32_t> probe_of_;
    /// The next three members each have one entry for the free segment and one for the window.
    std::array<Approaches, 2> approaches_;
    /// For each probe, its smallest distance, and the derivative of its cost by that distance.
    std::array<Row, 2> nearest_{}, weights_{};
    std::vector<glm::vec4> balls_;
    std::vector<std::uint64_t> is_near_;
    std::vector<Probe> at_rest_;
    std::vector<std::uint32_t> chosen_;
};

/// A broad phase: which probes pass is_near() for each of some balls, given as a centre and an extent.
class Nearness {
public:
    Nearness(std::span<const Probe> probes, std::span<const glm::vec4> balls);

    [[nodiscard]] std::vector<std::uint32_t> probes_near(std::size_t ball) const;

private:
    std::size_t words_;
    std::vector<std::uint64_t> bits_;
};

// The SIMD kernels. Each may write up to seven entries past the end of its output.

/// Sets a bit for each ball (a centre and an extent) and each probe that is_near() it. Each ball has `words` words.
void mark_near(std::span<const Probe> probes, std::span<const glm::vec4> balls, std::uint64_t* bits, std::size_t words);

struct ApproachTask {
    const SearchPart& part;
    const Probe* probes;
    std::span<const std::uint32_t> indices;
    std::uint32_t first_slot;
    bool with_gradients;
    /// Where the results go.
    std::array<Approaches, 2>& approaches;
    std::size_t first_pair;
};
void approach_each(const ApproachTask& task);

/// Returns the probes' cost at these smallest distances, and writes its derivatives by them to `weights`.
double weigh(std::span<const Probe> probes, const Objective& objective, const std::array<const float*, 2>& distances,
             const std::array<float*, 2>& weights);

}  // namespace hitlab::search
