#pragma once

#include "core/fit/search/mirror.hpp"

namespace hitlab::search {

/// The constraint that the parts enclose the whole model.
class Enclosure {
public:
    /// Whatever the locked parts contain already is ignored.
    Enclosure(const Mesh& mesh, const ModelSamples& sampled, const World& locked);

    /// Returns the model's probes, mixed with witness points that pull the parts over them. With `parts`, only
    /// witnesses at or outside their surface are used.
    [[nodiscard]] std::vector<Probe> probes(std::span<const SearchPart> parts = {}) const;

    /// Grows the parts until every triangle, subdivided if necessary, has all three corners in one part. Parts are
    /// convex, so no point of the surface is left outside. The sampled interior points are enclosed too.
    void grow(std::span<SearchPart> parts, const std::optional<Plane>& mirror) const;

private:
    using Facet = std::array<Point, 3>;

    [[nodiscard]] bool is_locked_in(const Facet& facet) const;
    void cover(const Facet& facet, std::span<SearchPart> parts, const std::optional<Plane>& mirror,
               std::size_t& likely) const;

    const ModelSamples& sampled_;
    const World& locked_;
    std::vector<Facet> facets_;
    std::vector<Point> witnesses_;
};

}  // namespace hitlab::search
