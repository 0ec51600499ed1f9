#pragma once

#include "core/fit/contact/task.hpp"
#include "core/geometry/plane.hpp"
#include "core/geometry/primitives.hpp"

namespace hitlab::contact {

/// A convex polyhedron, made by clipping a box with planes.
class Polytope {
public:
    explicit Polytope(const Box& box);

    /// Keeps what is below the plane.
    void clip(const Plane& plane);
    [[nodiscard]] Polytope clipped_by(std::span<const Plane> planes) const;

    [[nodiscard]] bool empty() const { return faces_.size() < 4; }
    /// Returns the corners, without duplicates.
    [[nodiscard]] std::vector<Vec3> corners() const;
    [[nodiscard]] double volume() const;
    /// Returns the distance from a point, which must be outside.
    [[nodiscard]] double distance_to(const Vec3& point) const;

private:
    std::vector<Polygon> faces_;
    /// Corners closer together than this are merged.
    double rounding_;
};

/// An approximate convex hull, which is quick to build.
struct RoughHull {
    /// A subset of the input points, the most significant first.
    std::vector<Vec3> corners;
    /// Its triangles, and the plane of each.
    std::vector<Corners> facets;
    std::vector<Plane> planes;
    double volume = 0;
    /// For each number of corners, about how far the points lie outside the hull with that many.
    std::vector<double> misses;

    [[nodiscard]] double miss_with(std::size_t count) const { return misses[std::min(count, misses.size() - 1)]; }
};

/// Adds the farthest point until none is beyond `tolerance`, or there are `max_corners`. `points` must not be empty.
/// Coplanar or collinear points give a very thin solid.
RoughHull rough_hull(std::span<const Vec3> points, double tolerance, std::size_t max_corners);

/// The portion of a model that lies within a convex cell.
struct ModelPiece {
    struct Face {
        std::uint32_t first = 0, count = 0;
        /// Points toward the air, if that is on one side only.
        Vec3 normal{0};
        /// Whether there is air on both sides.
        bool is_sheet = false;
        /// Faces that the artist modelled as one object have the same number.
        int body = 0;
    };

    [[nodiscard]] std::span<const Vec3> corners_of(const Face& face) const {
        return std::span(points).subspan(face.first, face.count);
    }
    [[nodiscard]] double area_of(const Face& face) const { return length(polygon_normal(corners_of(face))) / 2; }
    [[nodiscard]] double area() const;
    /// Returns at least one triangle for each face, in order.
    [[nodiscard]] Mesh surface() const;
    void add(std::span<const Vec3> corners, Face like);
    void add(const ModelPiece& other, const Affine& image = {});
    /// Makes the hull of the present points the envelope.
    void close_envelope(const Tolerances& tolerance);

    /// The faces' corners, followed by the cell's corners that lie inside the model. A part that contains them all
    /// leaves no cavity.
    std::vector<Vec3> points;
    std::vector<Face> faces;
    /// The planes that separate the cell from other pieces.
    std::vector<Plane> cuts;
    /// The solid beyond these planes belongs to other pieces.
    std::shared_ptr<const std::vector<Plane>> envelope;
    /// Whether a cut of the search made it. Otherwise it is made of whole bodies, and has their axes.
    bool is_fragment = false;
};

/// A portion of a piece.
struct Cell {
    /// It lies below all of these.
    std::vector<Plane> planes;
    /// It has only these bodies, unless there are none. They are sorted.
    std::vector<int> bodies;
};

/// Returns everything that the parts have to cover, simplified enough to be cut many times.
ModelPiece whole_piece(const Task& task);

/// Returns a portion of a piece. A face that lies in a plane stays with the solid behind it.
ModelPiece cut_out(const Task& task, const ModelPiece& piece, const Cell& cell);

/// A plane in which much of a piece's surface lies.
struct PlanarRegion {
    Plane plane;
    double area = 0;
    bool is_sheet = false;
};

/// Returns the planar regions of a piece, the largest first.
std::vector<PlanarRegion> planar_regions_of(const ModelPiece& piece, double flush);

/// An estimate of how well a single part would approximate a piece.
struct Estimate {
    /// The part's planes, if it is a hull.
    std::vector<Plane> planes;
    /// The shaves: those planes that were pushed in to exclude a witness.
    std::vector<Plane> shaves;
    double volume = 0;
    /// Grows with the number of witnesses in the part, and with their depth.
    double violation = 0;
    bool fits = false;
    bool is_boxy = false;
    /// Whether the estimate is for a primitive, since a hull is not allowed or not plain.
    bool is_primitive = false;
    /// The number of witnesses that the estimate has been tested against.
    std::size_t witnesses_seen = 0;
};

/// The piece must not be empty.
Estimate estimate_part(const Task& task, const ModelPiece& piece);

/// Returns whether a piece's hull spans the air only with faces along its axes, or with a ramp over stairs.
bool has_plain_hull(const Task& task, const ModelPiece& piece);

}  // namespace hitlab::contact
