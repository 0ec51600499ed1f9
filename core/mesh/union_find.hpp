#pragma once

#include <cassert>
#include <cstdint>
#include <numeric>
#include <vector>

namespace hitlab {

/// Disjoint sets of the numbers below `count`, with path halving.
class UnionFind {
public:
    explicit UnionFind(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    /// Returns the representative of an element's set.
    std::uint32_t find(std::uint32_t element) {
        assert(element < parents_.size());
        while (parents_[element] != element) element = parents_[element] = parents_[parents_[element]];
        return element;
    }

    /// Merges two sets. The representative of the first stays.
    void unite(std::uint32_t first, std::uint32_t second) {
        const std::uint32_t root = find(first);
        parents_[find(second)] = root;
    }

private:
    std::vector<std::uint32_t> parents_;
};

}  // namespace hitlab
