#pragma once

#include "core/fit/search/part.hpp"

namespace hitlab::search {

struct Mirror {
    Point normal{1, 0, 0};
    float offset = 0;

    [[nodiscard]] float side(const Point& point) const { return dot(point, normal) - offset; }
    [[nodiscard]] Point operator()(const Point& point) const { return point - normal * (2 * side(point)); }
    [[nodiscard]] Part operator()(const Part& part) const;
};

/// Makes a part its own mirror image.
void center_on(Part& part, const Mirror& mirror);

/// A plane in which the model is its own mirror image, to within about half a percent of its size.
std::optional<Mirror> find_mirror(const ColliderPtr& model);

/// Keeps the parts on one side with their mirror images, and centres those that lie across the plane.
std::vector<Part> pair_up(std::span<const Part> parts, const Mirror& mirror, int most_parts);

/// Makes parts that were paired up exactly symmetric again.
void restore_symmetry(std::span<Part> parts, const Mirror& mirror);

}  // namespace hitlab::search
