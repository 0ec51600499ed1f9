#pragma once

#include "core/fit/contact/piece.hpp"
#include "core/fit/contact/task.hpp"

// The steps of the fit for contact, in the order in which they run. contact_fit.hpp describes the method.

namespace hitlab::contact {

/// One of the cells that a move divides a piece into.
struct SubCell {
    Cell cell;
    /// The transforms that place its parts: the identity, and the reflections into the cells that mirror it.
    std::vector<Affine> images;
    /// The mirrors in which the cell is symmetric.
    MirrorSet mirrors = 0;
    Estimate estimate;
    double area = 0;
};

/// A split of a piece: by one plane, by a mirrored pair of planes, into wedges around a bore, or into its bodies.
struct Move {
    std::vector<SubCell> sub_cells;
    /// The penalty for looking arbitrary, in the units of looseness_of().
    double penalty = 0;

    [[nodiscard]] bool is_final() const {
        return std::ranges::all_of(sub_cells, [](const SubCell& sub_cell) { return sub_cell.estimate.fits; });
    }
};

/// Estimates how far a part stands off the model, in gaps, averaged over the model. It breaks ties in part count.
double looseness_of(const Task& task, const Estimate& estimate, double model_area);

inline constexpr int max_wedges = 96;

/// The penalty for a hull instead of a box, in the same units.
inline constexpr double hull_penalty = 0.03;

struct Moves {
    /// First the moves whose cells all fit one part each, then the others, the most promising first.
    std::vector<Move> ranked;
    /// The work done, roughly in points that were clipped and put into hulls.
    std::size_t work = 0;
};

Moves moves_for(const Task& task, const ModelPiece& piece, const Estimate& whole, MirrorSet mirrors, double model_area);

/// A part, and the piece of the model that it approximates.
struct Member {
    Shape part;
    ModelPiece piece;
    /// Whether it must not be joined with another.
    bool stays = false;
};

std::vector<Shape> parts_of(std::span<const Member> members);

struct Decomposition {
    /// Empty if no decomposition was found.
    std::vector<Member> members;
    double looseness = infinity;
    /// Whether the search found none before its work ran out. Otherwise the limit on parts, or a constraint, ended it.
    bool is_out_of_work = false;

    [[nodiscard]] int count() const { return static_cast<int>(members.size()); }
    [[nodiscard]] bool is_better_than(const Decomposition& other) const {
        if (members.empty() || other.members.empty()) return !members.empty();
        return std::pair(count(), looseness) < std::pair(other.count(), other.looseness);
    }
};

/// Returns how many parts a search may find. Joining may still bring so many within the limit, or else they tell the
/// user what it takes.
inline int reach_of(int max_parts) {
    return max_parts == 1 ? 1 : max_parts + max_parts / 2 + 2;
}

/// Cuts a piece into the fewest that one convex part each can approximate, and returns those parts. It aims at
/// `max_parts`, but may return somewhat more. `effort` scales the search time. The watcher sees each improvement.
Decomposition decompose(Task task, const ModelPiece& whole, int max_parts, double effort, const FitWatcher& watcher);

/// Cuts a body of revolution into bands, and each band into the fewest equal wedges. It returns no parts for any other
/// piece, or if that takes more than `max_parts`.
Decomposition lathed(const Task& task, const ModelPiece& whole, int max_parts, Progress* progress);

/// A piece whose hull fills this much of its box counts as a box. A cylinder fills 0.79, and an eight-sided prism 0.83.
inline constexpr double boxy_fill = 0.85;

/// Returns whether a piece with these bounds is a foot, or ends in a floor or a level top.
bool must_stay_level(const Task& task, const Aabb& piece);

/// Returns a bounding box along the model's dominant axes, unless rotating saves much. It is never crooked.
Box box_around(const Task& task, std::span<const Vec3> points);

/// Returns one tight bounding primitive for each shape that the task allows, other than hulls.
std::vector<Shape> primitives_around(const Task& task, std::span<const Vec3> points);

/// Returns how deep a point is inside a box, sphere, capsule or cylinder. It is negative outside.
double depth_in(const Shape& primitive, const Vec3& point);

// Low-polygon hulls that approximate `outline`, the convex hull of a piece, as an artist would model them. Each
// function returns a hull's corners.

/// Returns a box with the fewest bevels that bring it within `tolerance`. It contains the outline, and so keeps its
/// feet, its top and the faces that its neighbours touch.
std::vector<Vec3> bevelled_box(const Task& task, const Mesh& outline, std::span<const Plane> cuts, MirrorSet mirrors,
                               double tolerance);

/// Returns a lathed hull around one of the model's axes, or nothing unless the outline is that round.
std::vector<Vec3> lathe_hull(const Task& task, const Mesh& outline, double tolerance);

/// Returns a prism that rolls as a cylinder with a level axis does.
std::vector<Vec3> prism_for(const Cylinder& wheel, int max_corners);

/// Returns as many of the outline's own corners as a hull may have.
std::vector<Vec3> inscribed_hull(const Task& task, const Mesh& outline, MirrorSet mirrors);

/// If the piece is a flight of stairs, returns ramps that start from the floor, the best first.
std::vector<std::vector<Vec3>> ramps_over(const Task& task, const ModelPiece& piece, const Mesh& outline);

struct Shaped {
    /// The part, or the closest candidate if none is valid.
    Shape part;
    /// Whether the part keeps within the gap and meets every constraint.
    bool is_valid = false;
    /// A point that the part should not have contained, if that is why it is invalid.
    std::optional<Witness> witness;
};

Outline outline_of(const Task& task, const ModelPiece& piece);

/// Returns the simplest part that approximates a piece as `estimate` proposes. The part is symmetric in `mirrors`, and
/// is tested under each transform in `images`.
Shaped shape_for(const Task& task, const ModelPiece& piece, const Estimate& estimate, MirrorSet mirrors,
                 std::span<const Affine> images);

/// A cut runs through a whole piece, and so also splits what could have stayed one part. This merges such parts again,
/// and drops those that only cover detail. Mirror images are treated alike.
std::vector<Member> joined(const Task& task, std::vector<Member> members);

/// Returns a solid part inflated by at least `margin`. A flat bottom or top stops at the model's bounds.
Shape grown(const Shape& part, double margin, const Aabb& model, int max_corners);

}  // namespace hitlab::contact
