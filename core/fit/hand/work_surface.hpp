#pragma once

#include "core/asset/rig.hpp"
#include "core/geometry/plane.hpp"
#include "core/mesh/model.hpp"
#include "core/query/query.hpp"

namespace hitlab {

/// The places along one direction that a part's face snaps to.
class SnapStops {
public:
    enum class Feature : std::uint8_t { vertex, edge, face };
    struct Stop {
        double offset = 0;  ///< The dot product of `point` and the direction.
        Vec3 point{0};
        Feature feature = Feature::face;
    };

    SnapStops() = default;
    /// Finds the faces across one of the `window`'s axes, and the edges and vertices at which the mesh ends or turns
    /// back along it. Only what the window passes as it slides along that axis counts. The mesh must be welded.
    SnapStops(const Mesh& mesh, const Box& window, int axis);

    /// Returns the best stop within `reach` of an offset. A face attracts from farther than an edge or a vertex.
    [[nodiscard]] std::optional<Stop> nearest(double offset, double reach) const;

private:
    std::vector<Stop> stops_;
};

/// A model's triangles, prepared for placing parts on them by hand. Everything is in the model's coordinates.
class WorkSurface {
public:
    /// `surface` has one part, which is a mesh.
    explicit WorkSurface(const ColliderPtr& surface);

    [[nodiscard]] const ColliderPtr& surface() const { return surface_; }
    [[nodiscard]] const World& world() const { return world_; }
    /// The mesh is welded, and its triangles are in the surface's order.
    [[nodiscard]] const Mesh& mesh() const { return mesh_; }

    /// Returns a number for each triangle, which those of one connected piece share.
    [[nodiscard]] std::vector<int> piece_labels() const;
    /// Returns the triangles that have a label.
    [[nodiscard]] Mesh labelled(std::span<const int> labels, int label) const;

    /// Returns points that span the share of the model's solid within a part.
    [[nodiscard]] std::vector<Vec3> solid_within(const Shape& part) const;

    /// Returns the plane that most of the rays hit, or nothing if they all miss.
    [[nodiscard]] std::optional<Plane> plane_under(std::span<const Ray> rays) const;
    /// Returns the box that has the rectangle between two points of a surface as one face, and reaches through to the
    /// model's other side. `axes` are from axes_on().
    [[nodiscard]] Box box_behind(const Mat3& axes, const Vec3& corner, const Vec3& opposite) const;

private:
    [[nodiscard]] bool is_back_face(const Hit& hit) const {
        return dot(area_normal(mesh_.corners(hit.triangle)), hit.normal) < 0;
    }

    ColliderPtr surface_;
    World world_;
    Mesh mesh_;
};

/// Returns the axes for drawing on a surface. One of them is the unit `normal` or its opposite, and all lie as near to
/// X, Y and Z as they can.
Mat3 axes_on(const Vec3& normal);

/// These return a number for each triangle: its node or group, and the node that moves it most.
std::vector<int> node_labels(const Model& model);
std::vector<int> bone_labels(const Rig& rig);

}  // namespace hitlab
