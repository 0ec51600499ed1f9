#include "core/fit/search/steps.hpp"

#include <hwy/cache_control.h>

#include <bit>

#include "core/base/parallel.hpp"

namespace hitlab::search {
namespace {

/// The low bits of a cached distance hold the index of its part. All ones means no part.
constexpr std::uint32_t part_bits = 1023;

/// Taking values, unlike std::min, compiles to no branch.
float lesser(float a, float b) {
    return a < b ? a : b;
}

float with_part(float distance, std::size_t part) {
    return std::bit_cast<float>((std::bit_cast<std::uint32_t>(distance) & ~part_bits) |
                                static_cast<std::uint32_t>(part));
}

}  // namespace

DistanceCache::DistanceCache(std::span<const SearchPart> parts, std::span<const Probe> probes, const Motions* motions)
    : probes_(probes), motions_(motions) {
    assert(parts.size() < part_bits);
    Nearest none;
    none.fill(with_part(1, part_bits));
    nearest_.assign(probes.size(), {none, none});
    const auto insert = [](Nearest& nearest, float distance) {
        for (float& known : nearest) {
            const float farther = known > distance ? known : distance;
            known = lesser(known, distance);
            distance = farther;
        }
    };
    parallel_for(probes.size(), 4096, [&](std::size_t begin, std::size_t end) {
        ProbePairs probe_pairs;
        for (std::size_t first = begin; first < end; first += ProbePairs::max_probes) {
            probe_pairs.find(parts, probes.subspan(first, std::min(ProbePairs::max_probes, end - first)), motions,
                             false);
            probe_pairs.for_each([&](std::size_t probe, std::size_t part, float free, float window) {
                insert(nearest_[first + probe][0], with_part(free, part));
                insert(nearest_[first + probe][1], with_part(window, part));
            });
        }
    });
}

std::vector<Probe> DistanceCache::probes_at(std::span<const std::uint32_t> indices,
                                            std::span<const int> removed) const {
    // A table adds a penalty that puts removed parts out of reach, since a branch would be unpredictable.
    std::array<float, part_bits + 1> penalties{};
    for (const int part : removed) penalties[part] = 2;
    const auto smallest = [&](const Nearest& nearest, float fixed) {
        const auto counted = [&](int i) {
            return nearest[i] + penalties[std::bit_cast<std::uint32_t>(nearest[i]) & part_bits];
        };
        return lesser(lesser(lesser(counted(0), counted(1)), lesser(counted(2), counted(3))), fixed);
    };
    std::vector<Probe> result;
    result.reserve(indices.size());
    for (const std::uint32_t i : indices) {
        const std::uint32_t later = indices[std::min(result.size() + 24, indices.size() - 1)];
        hwy::Prefetch(&probes_[later].origin);
        hwy::Prefetch(&probes_[later].kind);
        hwy::Prefetch(&nearest_[later]);
        Probe& probe = result.emplace_back(probes_[i]);
        probe.fixed_free = smallest(nearest_[i][0], probes_[i].fixed_free);
        probe.fixed_window = smallest(nearest_[i][1], probes_[i].fixed_window);
    }
    return result;
}

double DistanceCache::cost_at(std::span<const std::uint32_t> indices, std::span<const Probe> copies,
                              const Objective& objective) const {
    assert(indices.size() == copies.size());
    constexpr std::size_t run = ProbePairs::max_probes;
    std::array<std::array<float, run + 8>, 4> rows{};
    double sum = 0;
    for (std::size_t first = 0; first < indices.size(); first += run) {
        const auto some = copies.subspan(first, std::min(run, indices.size() - first));
        for (std::size_t i = 0; i < some.size(); ++i) {
            rows[0][i] = lesser(nearest_[indices[first + i]][0][0], some[i].fixed_free);
            rows[1][i] = lesser(nearest_[indices[first + i]][1][0], some[i].fixed_window);
        }
        sum += weigh(some, objective, {rows[0].data(), rows[1].data()}, {rows[2].data(), rows[3].data()});
    }
    return sum;
}

std::vector<Probe> DistanceCache::probes_without(std::span<const int> removed, const Point& center,
                                                 float extent) const {
    return probes_at(Nearness(probes_, std::array{glm::vec4(center, extent)}).probes_near(0), removed);
}

std::vector<Probe> DistanceCache::probes_without(std::span<const int> removed,
                                                 std::span<const SearchPart> around) const {
    assert(motions_);
    std::vector<std::uint32_t> near(probes_.size() + 1);
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < probes_.size(); ++i) {
        bool is_near_any = false;
        for (const SearchPart& part : around)
            is_near_any |= motions_->is_near(part.center, part.extent, part.bone, probes_[i]);
        near[count] = i;
        count += static_cast<std::size_t>(is_near_any);
    }
    return probes_at(std::span(near).first(count), removed);
}

std::vector<Point> DistanceCache::leaks() const {
    std::vector<Point> points;
    for (std::size_t i = 0; i < probes_.size(); ++i) {
        const Probe& probe = probes_[i];
        if (probe.kind != Probe::Kind::miss && std::min(probe.fixed_window, nearest_[i][1][0]) > 0)
            points.push_back(probe.at((probe.free_end + probe.window_end) / 2));
    }
    return points;
}

}  // namespace hitlab::search
