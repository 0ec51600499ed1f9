#pragma once

#include "core/fit/contact/analysis.hpp"
#include "core/fit/fit.hpp"
#include "core/mesh/solid.hpp"

namespace hitlab::contact {

/// Bit i stands for Task::mirrors[i].
using MirrorSet = unsigned;

inline Plane mirrored(const Plane& plane, const Affine& image) {
    return Plane::through(image(plane.normal * plane.offset), image.linear * plane.normal);
}

/// The inputs and constraints of one search for parts.
struct Task {
    Task(const ContactChecker::Analysis& model, const FitOptions& asked, std::vector<ShapeType> allowed);

    [[nodiscard]] bool allows(ShapeType type) const { return std::ranges::find(shapes, type) != shapes.end(); }
    [[nodiscard]] MirrorSet all_mirrors() const { return (1U << mirrors.size()) - 1; }
    /// Returns every composition of the reflections in a set, the identity first.
    [[nodiscard]] std::vector<Affine> images(MirrorSet set) const;

    /// Returns a point where a part bulges too far or narrows an opening. Unlike the witnesses, this test is exact.
    [[nodiscard]] std::optional<Vec3> fault_of(const Shape& part) const;
    /// Adds a witness that keeps later parts away from such a point.
    void add_witness(const Vec3& fault);

    const ContactChecker::Analysis& analysis;
    const FitOptions& options;
    std::vector<ShapeType> shapes;
    double gap;
    /// Faces within this distance of each other count as coplanar.
    double flush;
    Mat3 frame;
    bool is_blocky;
    /// The model's planes of symmetry, which are perpendicular to each other.
    std::vector<Plane> mirrors;
    /// Witness points, which no part may contain. They lie in the air at the gap's distance from the model, and around
    /// the balls that pass its openings.
    std::vector<Vec3> witnesses;
    /// How deep a face may be pushed into the model (shaved) to save a part. An axis-aligned face may go deeper, since
    /// that adds no corners.
    double deepest_shave;
    /// Whether parts may leave out knobs and the noses of steps.
    bool may_drop_detail;
    /// Whether cuts must lie in axis-aligned faces of the model.
    bool follows_faces = false;
};

}  // namespace hitlab::contact
