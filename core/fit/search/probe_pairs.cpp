#include "core/fit/search/probe_pairs.hpp"

#include <bit>
#include <numeric>

#include "core/base/parallel.hpp"

namespace hitlab::search {
namespace {

constexpr std::size_t words_for(std::size_t bits) {
    return (bits + 63) / 64;
}

/// Writes the indices of the set bits, and returns the end of the output.
std::uint32_t* list_bits(std::span<const std::uint64_t> words, std::uint32_t* out) {
    for (std::uint32_t word = 0; word < words.size(); ++word) {
        for (std::uint64_t bits = words[word]; bits != 0; bits &= bits - 1) *out++ = 64 * word + std::countr_zero(bits);
    }
    return out;
}

}  // namespace

Nearness::Nearness(std::span<const Probe> probes, std::span<const glm::vec4> balls)
    : words_(words_for(probes.size())), bits_(balls.size() * words_) {
    parallel_for(words_, 64, [&](std::size_t begin, std::size_t end) {
        const std::size_t first = 64 * begin, last = std::min(64 * end, probes.size());
        mark_near(probes.subspan(first, last - first), balls, bits_.data() + begin, words_);
    });
}

std::vector<std::uint32_t> Nearness::probes_near(std::size_t ball) const {
    const auto bits = std::span(bits_).subspan(ball * words_, words_);
    std::size_t count = 0;
    for (const std::uint64_t word : bits) count += std::popcount(word);
    std::vector<std::uint32_t> indices(count);
    list_bits(bits, indices.data());
    return indices;
}

void ProbePairs::make_room(std::size_t pairs) {
    if (pairs <= probe_of_.size()) return;
    probe_of_.resize(2 * pairs);
    chosen_.resize(2 * pairs);
    for (auto& [distances, pulls, slots] : approaches_) {
        distances.resize(2 * pairs);
        pulls.resize(2 * pairs);
        slots.resize(2 * pairs);
    }
}

void ProbePairs::find(std::span<const SearchPart> parts, std::span<const Probe> probes, const Motions* motions,
                      bool with_gradients) {
    assert(probes.size() <= max_probes);
    probes_ = probes;
    ends_.clear();
    const std::size_t words = words_for(probes.size());
    if (!motions) {
        balls_.clear();
        for (const SearchPart& part : parts) balls_.emplace_back(part.center, part.extent);
        is_near_.assign(parts.size() * words, 0);
        mark_near(probes, balls_, is_near_.data(), words);
    }

    std::size_t first = 0;
    std::uint32_t first_slot = 0;
    for (const SearchPart& part : parts) {
        make_room(first + max_probes + 8);
        std::uint32_t* const near = &probe_of_[first];
        std::size_t count = 0;
        if (part.extent > 0 && !motions) {
            count = list_bits(std::span(is_near_).subspan(ends_.size() * words, words), near) - near;
            approach_each({part, probes.data(), {near, count}, first_slot, with_gradients, approaches_, first});
        } else if (part.extent > 0) {
            // The list is built without branches, since they would be unpredictable.
            for (std::uint32_t i = 0; i < probes.size(); ++i) {
                near[count] = i;
                count += static_cast<std::size_t>(motions->is_near(part.center, part.extent, part.bone, probes[i]));
            }
            at_rest_.clear();
            for (const std::uint32_t i : std::span(near, count))
                at_rest_.push_back(motions->at_rest(probes[i], part.bone));
            const auto in_order = std::span(chosen_).first(count);
            std::iota(in_order.begin(), in_order.end(), 0U);
            approach_each({part, at_rest_.data(), in_order, first_slot, with_gradients, approaches_, first});
        }
        ends_.push_back(first += count);
        first_slot += gradient_count(part);
    }
}

double ProbePairs::cost(const Objective& objective) {
    for (std::size_t i = 0; i < probes_.size(); ++i) {
        nearest_[0][i] = probes_[i].fixed_free;
        nearest_[1][i] = probes_[i].fixed_window;
    }
    const auto lower = [](float& smallest, float distance) { smallest = distance < smallest ? distance : smallest; };
    for_each([&](std::size_t probe, std::size_t /*part*/, float free, float window) {
        lower(nearest_[0][probe], free);
        lower(nearest_[1][probe], window);
    });
    return weigh(probes_, objective, {nearest_[0].data(), nearest_[1].data()},
                 {weights_[0].data(), weights_[1].data()});
}

void ProbePairs::add_gradients(std::span<Gradient> gradients) {
    const std::size_t pairs = ends_.empty() ? 0 : ends_.back();
    for (std::size_t segment = 0; segment < 2; ++segment) {
        const auto& [distances, pulls, slots] = approaches_[segment];
        const Row &nearest = nearest_[segment], &weights = weights_[segment];
        // Only the nearest part affects a probe's cost.
        std::size_t count = 0;
        for (std::uint32_t pair = 0; pair < pairs; ++pair) {
            const std::uint32_t probe = probe_of_[pair];
            chosen_[count] = pair;
            count += static_cast<std::size_t>(distances[pair] <= nearest[probe]) &
                     static_cast<std::size_t>(std::abs(weights[probe]) > 0);
        }
        for (const std::uint32_t pair : std::span(chosen_).first(count)) {
            const Gradient gradient = Gradient(Point(pulls[pair]), -1) * weights[probe_of_[pair]];
            const Gradient second = gradient * pulls[pair].w;
            gradients[slots[pair] & 0xffff] += gradient - second;
            gradients[slots[pair] >> 16] += second;
        }
    }
}

}  // namespace hitlab::search
