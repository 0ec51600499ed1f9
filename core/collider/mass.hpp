#pragma once

#include "core/collider/shape.hpp"

namespace hitlab {

/// The mass properties of a solid that do not depend on its density, in the space and units of its shapes.
struct Bulk {
    double volume = 0;  ///< The centroid.
    Vec3 center{0};
    Mat3 spread{0};  ///< The covariance of its points.
};

// Both functions count overlaps once. They are exact without overlaps, which are sampled to about 0.05% of the whole.

/// Measures the solid that a mesh encloses. Returns nothing if the mesh is open or encloses no volume.
std::optional<Bulk> bulk_of(const Mesh& mesh);
/// Measures the union of the parts. An open mesh counts as its convex hull. Returns nothing if there is no volume.
std::optional<Bulk> bulk_of(std::span<const Shape> parts);

Bulk transformed(const Bulk& bulk, const Affine& affine);

struct MassProperties {
    double mass = 0;
    Vec3 center{0};
    Mat3 inertia{0};  ///< The inertia tensor about the centre of mass.

    /// Assumes a uniform density. `mass` must be above 0.
    static MassProperties of(const Bulk& bulk, double mass);
    /// Returns the rotation from the principal axes, and the principal moments. A diagonal tensor gives no rotation.
    [[nodiscard]] std::pair<Quat, Vec3> principal() const;
};

}  // namespace hitlab
