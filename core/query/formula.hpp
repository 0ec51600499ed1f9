#pragma once

#include <cstdint>
#include <vector>

#include "core/geometry/primitives.hpp"

namespace hitlab {

enum class FormulaForm : std::uint8_t {
    plain,    ///< Measures to the infinite line through A and B, so what is behind the shooter is hit too.
    clamped,  ///< Measures to the segment from A to B.
};

/// Hit-testing without colliders: a point P is hit when |AB x AP| / |AB| is under a threshold.
/// It works in floats about the points' centre, and tests every point, several at a time.
class PointCloud {
public:
    explicit PointCloud(std::span<const Vec3> points);

    /// Replaces `hits` with the indices of the points that are hit, in ascending order. If A is B, there are none.
    void near_line(const Vec3& a, const Vec3& b, double threshold, FormulaForm form,
                   std::vector<std::uint32_t>& hits) const;

    /// The points in SoA layout for the kernel. Unused lanes hold NaN, which is never hit.
    struct alignas(32) Block {
        static constexpr int size = 8;
        std::array<float, size> x, y, z;
    };

private:
    Vec3 center_{0};
    std::vector<Block> blocks_;
};

}  // namespace hitlab
