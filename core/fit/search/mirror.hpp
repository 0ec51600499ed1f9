#pragma once

#include "core/fit/search/part.hpp"

namespace hitlab::search {

struct Mirror {
    Point normal{1, 0, 0};
    float offset = 0;

    [[nodiscard]] float side(const Point& point) const { return dot(point, normal) - offset; }
    [[nodiscard]] Point operator()(const Point& point) const { return point - normal * (2 * side(point)); }
    [[nodiscard]] SearchPart operator()(const SearchPart& part) const;
};

/// Makes a part its own mirror image.
void center_on(SearchPart& part, const Mirror& mirror);

/// A plane in which the model is its own mirror image, to within about half a percent of its size.
std::optional<Mirror> find_mirror(const ColliderPtr& model);

/// Keeps the parts on one side with their mirror images, and centres those that lie across the plane.
std::vector<SearchPart> pair_up(std::span<const SearchPart> parts, const Mirror& mirror, int max_parts);

/// Makes parts that were paired up exactly symmetric again.
void restore_symmetry(std::span<SearchPart> parts, const Mirror& mirror);

}  // namespace hitlab::search
