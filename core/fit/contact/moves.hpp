#pragma once

#include "core/fit/contact/piece.hpp"

namespace hitlab::contact {

/// One of the cells that a move divides a piece into.
struct SubCell {
    std::vector<Plane> planes;
    /// The transforms that place its parts: the identity, and the reflections into the cells that mirror it.
    std::vector<Affine> images;
    /// The mirrors in which the cell is symmetric.
    MirrorSet mirrors = 0;
    Estimate estimate;
    double area = 0;
};

/// A split of a piece: by one plane, by a mirrored pair of planes, or into wedges around a bore.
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

/// The penalty for a hull instead of a box, in the same units.
inline constexpr double hull_penalty = 0.03;

struct Moves {
    /// First the moves whose cells all fit one part each, then the others, the most promising first.
    std::vector<Move> ranked;
    /// The work done, roughly in points that were clipped and put into hulls.
    std::size_t work = 0;
};

Moves moves_for(const Task& task, const ModelPiece& piece, const Estimate& whole, MirrorSet mirrors, double model_area);

}  // namespace hitlab::contact
