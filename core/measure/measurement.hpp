#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/math.hpp"

namespace hitlab {

/// The definition of a measurement. Its value is computed from the model; see reading.hpp.
struct Measurement {
    enum class Kind : std::uint8_t {
        path,       ///< Over the surface, through two or more points.
        girth,      ///< Round the plane through one point.
        angle,      ///< At the second of three points.
        thickness,  ///< Behind one point.
        ruler,      ///< Straight between two points, which need not be on the surface.
    };
    static constexpr std::array<std::string_view, 5> kind_names{"path", "girth", "angle", "thickness", "ruler"};

    std::string name;
    Kind kind = Kind::path;
    std::vector<Vec3> points;
    /// The normal of a girth's plane, or for a thickness, the side from which it was clicked.
    Vec3 normal{0, 1, 0};
    /// Vertices within this distance of each other count as joined.
    double weld = 0;
    /// Pairs the ends of a ruler, since an object holds only its own end, as one point. The start has a number above 0,
    /// and the other end has its negative.
    int link = 0;

    [[nodiscard]] std::size_t points_needed() const {
        if (kind == Kind::path || kind == Kind::ruler) return 2;
        return kind == Kind::angle ? 3 : 1;
    }
    bool operator==(const Measurement&) const = default;
};

inline Measurement transformed(Measurement measurement, const Affine& affine) {
    for (Vec3& point : measurement.points) point = affine(point);
    measurement.normal = normalize_or(measurement.normal * inverse(affine.linear), {0, 1, 0});
    measurement.weld *= std::cbrt(std::abs(determinant(affine.linear)));
    return measurement;
}

}  // namespace hitlab
