#pragma once

#include "core/base/random.hpp"
#include "core/geometry/primitives.hpp"

namespace hitlab::search {

/// Draws lines uniformly from all that pass near a model, in the search's space.
class LineSource {
public:
    LineSource() = default;
    /// `box` must contain the points.
    LineSource(std::span<const Vec3> points, const Box& box);

    /// Returns a random ray that starts and ends well clear of the model.
    [[nodiscard]] Ray draw(Random& random) const;

private:
    static constexpr std::size_t plane_count = 40;

    Box box_;
    /// The cumulative areas of the box's faces across each axis.
    Vec3 areas_{0};
    /// The planes of a k-DOP around the points.
    std::array<float, plane_count> x_{}, y_{}, z_{}, heights_{};
};

}  // namespace hitlab::search
