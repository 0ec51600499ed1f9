#pragma once

#include "core/mesh/adjacency.hpp"
#include "core/query/query.hpp"

namespace hitlab {

struct SurfacePoint {
    Vec3 position{0};
    std::uint32_t triangle = 0;
};

/// A mesh prepared for measuring: welded across its seams and T-junctions, without duplicate faces, and with each
/// triangle unfolded into the plane. It need not be closed, manifold or consistently wound. It is immutable, so any
/// number of threads may use it.
class Surface {
public:
    /// A triangle in the frame of one of its sides, which runs from (0, 0) to (length, 0).
    struct Side {
        double length;
        Vec2 apex;             ///< The third corner, at y >= 0.
        std::uint32_t across;  ///< See Adjacency::across.
        std::uint32_t vertex;  ///< The vertex at which the side starts.
    };

    enum class VertexKind : std::uint8_t {
        convex,     ///< Convex or flat. No shortest path bends at it.
        saddle,     ///< Its angles sum to more than 360 degrees.
        irregular,  ///< Pinched, non-manifold, or next to a degenerate triangle.
        border,
    };

    /// Vertices within `weld_tolerance` of each other are joined. Fails if no triangle is left.
    static Result<Surface> of(const Mesh& mesh, double weld_tolerance = 0);

    [[nodiscard]] const Mesh& mesh() const { return *mesh_; }
    [[nodiscard]] const Adjacency& adjacency() const { return adjacency_; }
    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] const Side& side(std::uint32_t corner) const { return sides_[corner]; }
    [[nodiscard]] VertexKind kind(std::uint32_t vertex) const { return kinds_[vertex]; }
    /// Returns whether a triangle belongs to a fin or an inner wall. Measurements ignore those unless a point is on
    /// one.
    [[nodiscard]] bool is_spare(std::uint32_t triangle) const { return spare_[triangle]; }
    /// Returns the sum of the angles round a vertex, in radians.
    [[nodiscard]] double angle_at(std::uint32_t vertex) const { return angles_[vertex]; }
    [[nodiscard]] std::uint32_t piece_of(const SurfacePoint& point) const {
        return pieces_[mesh_->triangles[point.triangle][0]];
    }
    /// Returns the diagonal of the bounds.
    [[nodiscard]] double size() const { return size_; }
    [[nodiscard]] double mean_edge() const { return mean_edge_; }
    /// Lengths below this are rounding error.
    [[nodiscard]] double noise() const { return noise_; }

    /// Returns the closest point of the surface. `point` must be finite.
    [[nodiscard]] SurfacePoint snap(const Vec3& point) const;
    /// Returns the first hit, without back-face culling. The direction must have unit length.
    [[nodiscard]] std::optional<Hit> cast(Ray ray, bool sees_spares) const;

private:
    explicit Surface(std::shared_ptr<const Mesh> mesh);
    [[nodiscard]] VertexKind classify(std::uint32_t vertex) const;

    std::shared_ptr<const Mesh> mesh_;
    Adjacency adjacency_;
    World world_;
    std::vector<Side> sides_;
    std::vector<double> angles_;
    std::vector<VertexKind> kinds_;
    std::vector<std::uint32_t> pieces_;
    std::vector<bool> spare_;
    double size_ = 0, mean_edge_ = 0, noise_ = 0;
};

double path_length(std::span<const Vec3> path);

}  // namespace hitlab
