#pragma once

#include "core/fit/contact/study.hpp"
#include "core/fit/fit.hpp"
#include "core/mesh/solid.hpp"

namespace hitlab::contact {

/// Bit i stands for Task::mirrors[i].
using MirrorSet = unsigned;

/// All that is asked of one search for parts.
struct Task {
    Task(const ContactChecker::Study& model, const FitOptions& asked, std::vector<ShapeType> allowed);

    [[nodiscard]] bool allows(ShapeType type) const { return std::ranges::find(shapes, type) != shapes.end(); }
    [[nodiscard]] MirrorSet all_mirrors() const { return (1U << mirrors.size()) - 1; }
    /// Every reflection that some mirrors make together, the identity first.
    [[nodiscard]] std::vector<Affine> images(MirrorSet set) const;

    /// A point of a part that bulges too far into the air, or that narrows an opening. Unlike the witnesses, this
    /// misses nothing.
    [[nodiscard]] std::optional<Vec3> fault_of(const Shape& part) const;
    /// Keeps later parts off such a point.
    void add_witness(const Vec3& fault);

    const ContactChecker::Study& study;
    const FitOptions& options;
    std::vector<ShapeType> shapes;
    double gap;
    /// Faces this near to each other are taken to be in one plane.
    double flush;
    Mat3 frame;
    bool is_blocky;
    /// At right angles to each other.
    std::vector<Plane> mirrors;
    /// Points that no part may hold: in the air at the gap's distance from the model, and round the balls that pass
    /// its openings.
    std::vector<Vec3> witnesses;
    /// How deep a face may be pushed into the model to save a part. One along the model's axes may go deeper,
    /// since that leaves a part as plain as it was.
    double deepest_shave;
    /// Whether parts may leave out knobs and the noses of steps.
    bool takes_liberties;
    /// Whether cuts have to lie in faces of the model that are square to its axes.
    bool follows_faces = false;
};

}  // namespace hitlab::contact
