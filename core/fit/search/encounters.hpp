#pragma once

#include "core/fit/search/motions.hpp"

namespace hitlab::search {

/// The fit score with its edges blurred, so that it has a slope everywhere near a part's surface. A probe costs about 0
/// if it agrees, and 1 if it does not.
struct Objective {
    /// The width of the blur.
    float blur = 0.005F;
    /// Of a leak, against 1 for a phantom.
    float leak_weight = 1;
    float witness_weight = 0;
    /// Null unless the parts are on the bones of a character.
    const Motions* motions = nullptr;
};

/// Of the cost. For a polyhedron, by each plane's normal (xyz) and offset (w). For a round part, by a and by b, whose
/// two w add up to the slope by the radius.
using Slope = glm::vec4;

inline int slope_count(const SearchPart& part) {
    return part.is_round() ? 2 : part.planes.count;
}

/// The nearest approach of one stretch of a probe to a part, for many such pairs.
struct Approaches {
    /// Negative exactly where the stretch meets the part.
    std::vector<float> distances;
    /// The slope of the distance is (xyz, -1). It is shared between two of the part's slopes, and w is the second's
    /// share.
    std::vector<glm::vec4> pulls;
    /// The numbers of those two among all parts' slopes, in 16 bits each.
    std::vector<std::uint32_t> slots;
};

/// The pairs of a probe and a part that are near each other. All of the search's time goes here, so it works on one
/// part and eight probes at once. It keeps its memory from one use to the next.
class Encounters {
public:
    /// As many as stay in the first-level cache.
    static constexpr std::size_t max_probes = 256;

    /// Starts anew. `probes` must outlive the calls that follow.
    void find(std::span<const SearchPart> parts, std::span<const Probe> probes, const Motions* motions,
              bool with_slopes);

    /// Calls `visit(probe, part, free, window)` with the two indices and the two distances of each pair.
    void for_each(const auto& visit) const {
        for (std::size_t part = 0, pair = 0; part < ends_.size(); ++part) {
            for (; pair < ends_[part]; ++pair)
                visit(probe_of_[pair], part, approaches_[0].distances[pair], approaches_[1].distances[pair]);
        }
    }

    /// Of all the probes.
    double cost(const Objective& objective);
    /// Adds the slopes of that cost, which must have been asked for, to those of the parts in their order.
    void add_slopes(std::span<Slope> slopes);

private:
    using Row = std::array<float, max_probes + 8>;

    void make_room(std::size_t pairs);

    std::span<const Probe> probes_;
    /// The pairs are in the order of their parts, and each part's end here.
    std::vector<std::size_t> ends_;
    std::vector<std::uint32_t> probe_of_;
    /// These three are of the free stretch, and of the window.
    std::array<Approaches, 2> approaches_;
    /// For each probe, its least distance and the slope of its cost by that.
    std::array<Row, 2> nearest_{}, weights_{};
    std::vector<glm::vec4> balls_;
    std::vector<std::uint64_t> is_near_;
    std::vector<Probe> at_rest_;
    std::vector<std::uint32_t> chosen_;
};

/// Which of many probes pass is_near() for each of some balls, which are a centre and an extent.
class Nearness {
public:
    Nearness(std::span<const Probe> probes, std::span<const glm::vec4> balls);

    [[nodiscard]] std::vector<std::uint32_t> probes_near(std::size_t ball) const;

private:
    std::size_t words_;
    std::vector<std::uint64_t> bits_;
};

// The SIMD half. Each may write up to seven entries more than it is asked for.

/// Sets a bit for each ball (a centre and an extent) and each probe that is_near(). A ball has `words` of them.
void mark_near(std::span<const Probe> probes, std::span<const glm::vec4> balls, std::uint64_t* bits, std::size_t words);

struct ApproachTask {
    const SearchPart& part;
    const Probe* probes;
    std::span<const std::uint32_t> indices;
    std::uint32_t first_slot;
    bool with_slopes;
    /// Where the results go.
    std::array<Approaches, 2>& approaches;
    std::size_t first_pair;
};
void approach_each(const ApproachTask& task);

/// Returns the probes' cost at these least distances, and writes its slopes by them.
double weigh(std::span<const Probe> probes, const Objective& objective, const std::array<const float*, 2>& distances,
             const std::array<float*, 2>& weights);

}  // namespace hitlab::search
