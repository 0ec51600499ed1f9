#pragma once

#include "core/collider/shape.hpp"

namespace hitlab {

/// How a solid fills space: all that its mass, centre of mass and inertia follow from.
struct Bulk {
    double volume = 0;
    Vec3 center{0};
    Mat3 spread{0};  ///< The covariance of its points.
};

// Both count overlaps once. They are exact where nothing overlaps. What does is sampled, to about 0.05% of the whole.

/// Of the solid that a mesh encloses. Nothing if it is open, or encloses no volume.
std::optional<Bulk> bulk_of(const Mesh& mesh);
/// Of the union of some parts. A mesh counts as what it encloses, or else as its hull. Nothing if they have no volume.
std::optional<Bulk> bulk_of(std::span<const Shape> parts);

Bulk transformed(const Bulk& bulk, const Affine& affine);

struct MassProperties {
    double mass = 0;
    Vec3 center{0};
    Mat3 inertia{0};  ///< About the centre.

    /// Of a solid of even density.
    static MassProperties of(const Bulk& bulk, double mass);
    /// The turn from the axes in which the inertia is diagonal, and that diagonal. No turn if it is diagonal already.
    [[nodiscard]] std::pair<Quat, Vec3> principal() const;
};

}  // namespace hitlab
