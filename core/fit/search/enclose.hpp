#pragma once

#include "core/fit/search/mirror.hpp"

namespace hitlab::search {

/// A model that must end up inside the parts.
class Enclosure {
public:
    /// What the locked parts hold already needs no other.
    Enclosure(const Mesh& mesh, const Evidence& evidence, const World& locked);

    /// The evidence's probes, with points of the model mixed in that pull the parts over them. With `parts`, those are
    /// the points at or outside their surface; without, they are spread evenly.
    [[nodiscard]] std::vector<Probe> probes(std::span<const SearchPart> parts = {}) const;

    /// Grows the parts until every triangle, cut up where need be, has all three corners in one of them. They are
    /// convex, so that leaves no point of the surface outside. The sampled points inside the model are taken in too.
    void grow(std::span<SearchPart> parts, const std::optional<Plane>& mirror) const;

private:
    using Facet = std::array<Point, 3>;

    [[nodiscard]] bool is_locked_in(const Facet& facet) const;
    void cover(const Facet& facet, std::span<SearchPart> parts, const std::optional<Plane>& mirror,
               std::size_t& likely) const;

    const Evidence& evidence_;
    const World& locked_;
    std::vector<Facet> facets_;
    std::vector<Point> witnesses_;
};

}  // namespace hitlab::search
