#pragma once

#include "core/fit/contact/piece.hpp"

namespace hitlab::contact {

/// One of the cells that a move divides a piece into.
struct Share {
    std::vector<Plane> planes;
    /// Where its parts go: in place, and into the cells that mirror it.
    std::vector<Affine> images;
    /// Those in which it is its own image.
    MirrorSet mirrors = 0;
    Appraisal appraisal;
    double area = 0;
};

/// A way to divide a piece: by one plane, by a mirrored pair, or into wedges round a bore.
struct Move {
    std::vector<Share> shares;
    /// For looking arbitrary, in the units of looseness_of().
    double price = 0;

    [[nodiscard]] bool is_final() const {
        return std::ranges::all_of(shares, [](const Share& share) { return share.appraisal.fits; });
    }
};

/// About how far a part stands off the model, in gaps, averaged over all of the model. It breaks ties in the number of
/// parts.
double looseness_of(const Task& task, const Appraisal& appraisal, double model_area);

/// What an artist would give up in closeness to have a box instead, in the same units.
inline constexpr double price_of_a_hull = 0.03;

struct Moves {
    /// Those that end the matter, and then the others, the most promising first.
    std::vector<Move> ranked;
    /// Roughly in points that were cut and wrapped.
    std::size_t work = 0;
};

Moves moves_for(const Task& task, const Piece& piece, const Appraisal& whole, MirrorSet mirrors, double model_area);

}  // namespace hitlab::contact
