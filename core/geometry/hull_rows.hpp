#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/geometry/primitives.hpp"

namespace hitlab {

/// A convex hull's vertices and planes in SoA layout, to be tested eight at a time.
class HullRows {
public:
    using Face = std::array<std::uint32_t, 3>;
    static constexpr std::size_t width = 8;

    /// Both spans must outlive this object. The faces wind counter-clockwise from outside, and use every vertex.
    HullRows(std::span<const Vec3> vertices, std::span<const Face> faces);

    [[nodiscard]] const Aabb& bounds() const { return bounds_; }
    [[nodiscard]] Corners face(std::size_t index) const {
        return {vertices_[faces_[index][0]], vertices_[faces_[index][1]], vertices_[faces_[index][2]]};
    }
    /// Returns the support vertex, which is the same on every SIMD target.
    [[nodiscard]] const Vec3& farthest(const Vec3& direction) const;

    /// A rounded box that moves along a line, in the hull's space.
    struct Mover {
        Vec3 origin, direction;
        Mat3 arms;  ///< The vectors from its centre to its faces.
        double radius = 0;
        double limit = 0;  ///< The maximum of the line's parameter, which starts at 0.
    };
    /// Clips the line by every plane, moved out by the mover's extent. Returns the face whose plane the line enters
    /// last, or nothing if the mover misses the hull. The test is conservative: it may return a face for a miss.
    [[nodiscard]] std::optional<std::size_t> facing(const Mover& mover) const;

    /// The last row is padded with copies of the last entry.
    struct alignas(32) VertexRow {
        std::array<double, width> x, y, z;
    };
    /// A plane is a unit normal and a height above the centre of the bounds.
    struct alignas(32) PlaneRow {
        std::array<float, width> x, y, z, height;
    };
    [[nodiscard]] std::span<const PlaneRow> plane_rows() const { return plane_rows_; }
    [[nodiscard]] std::size_t face_count() const { return faces_.size(); }

private:
    std::span<const Vec3> vertices_;
    std::span<const Face> faces_;
    Aabb bounds_;
    std::vector<VertexRow> vertex_rows_;
    std::vector<PlaneRow> plane_rows_;
};

}  // namespace hitlab
