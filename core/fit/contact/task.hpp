#pragma once

#include "core/fit/contact/analysis.hpp"
#include "core/fit/contact/tolerances.hpp"
#include "core/fit/fit.hpp"
#include "core/mesh/solid.hpp"

namespace hitlab::contact {

using Analysis = ContactChecker::Analysis;

/// Bit i stands for Task::mirrors[i].
using MirrorSet = unsigned;

inline Plane placed(const Plane& plane, const Affine& image) {
    return Plane::through(image(plane.normal * plane.offset), normalize(image.linear * plane.normal));
}

/// Returns a part that is mirrored, turned or scaled evenly. An axis-aligned box keeps the coordinate axes.
Shape placed(const Shape& part, const Affine& image);

/// The liberties that a search may take with the model.
struct Strategy {
    /// How deep a face may be pushed into the model (shaved) to save a part, in gaps.
    double shave = 0;
    /// The same for an axis-aligned face, where that adds no corners, and for an underside, which little touches.
    double square_shave = 0;
    /// Whether parts may leave out knobs and the noses of steps.
    bool drops_detail = false;
    /// Whether even what is low on a floor or a top keeps its height, and is not pressed flat.
    bool keeps_heights = false;
    /// Whether one part may serve for the mirror images and the near copies of its piece.
    bool uses_symmetry = true;
    /// Whether landings and sloping ground keep their heights, which no check asks for.
    bool keeps_landings = true;
    /// Whether fewer parts matter more than plain and close ones.
    bool is_thrifty = false;
};

/// What one pass over the tree of cuts may use.
struct Pass {
    /// Whether cuts must lie in axis-aligned faces of the model.
    bool follows_faces = false;
    /// Whether each part must be a box, or a hull without a slanted face that spans the air.
    bool is_plain = false;
};

/// Returns the witnesses that a search starts with: those of the constraints, and points in the air at the gap's
/// distance from the model.
std::vector<Witness> first_witnesses(const Analysis& analysis);

/// The inputs of one search for parts, for a whole model or for one thing in it. Only the witnesses change.
struct Task {
    /// `asked.shapes` must name the solid shapes that are allowed.
    Task(const Analysis& model, const FitOptions& asked, const Strategy& liberties, std::vector<Witness> known);

    /// Returns the task for some of the model's triangles, which have their own axes and mirrors.
    [[nodiscard]] Task focused_on(const Mesh& surface) const;

    [[nodiscard]] bool allows(ShapeType type) const { return std::ranges::count(options.shapes, type) > 0; }
    [[nodiscard]] bool is_square(const Vec3& normal) const { return max_magnitude(normal * frame) > parallel; }
    [[nodiscard]] MirrorSet all_mirrors() const { return (1U << mirrors.size()) - 1; }
    /// Returns every composition of the reflections in a set, the identity first.
    [[nodiscard]] std::vector<Affine> images(MirrorSet set) const;

    /// Returns why a part cannot stand for a piece, if it cannot. Unlike the witnesses, this test is exact.
    [[nodiscard]] std::optional<Fault> fault_of(const Shape& part, const Outline& piece) const;
    /// Asks only the constraints, and not about the gap.
    [[nodiscard]] std::optional<Fault> breach_of(const Shape& part, const Outline& piece) const;
    /// Returns whether something low on a tile is a kerb or a pavement, which goes on in the next tile. It is no
    /// detail.
    [[nodiscard]] bool is_a_kerb(const Aabb& thing) const;
    /// Returns the witness for a point at which a part bulges too far.
    [[nodiscard]] Witness witness_for(const Vec3& bulge) const;

    const Analysis& analysis;
    const FitOptions& options;
    Strategy strategy;
    Pass pass;
    Tolerances tolerance;
    Mat3 frame;
    /// The planes of symmetry, which are perpendicular to each other.
    std::vector<Plane> mirrors;
    std::vector<Witness> witnesses;
    /// Where a collider has strayed although each part passed: over a cavity that is closed to the air, or at a notch
    /// between shaved parts. Parts must stay within the gap there too.
    std::vector<Vec3> exposed;

private:
    void find_mirrors(const Mesh& surface);
    [[nodiscard]] std::optional<Vec3> bulge_of(const Shape& part) const;
};

}  // namespace hitlab::contact
