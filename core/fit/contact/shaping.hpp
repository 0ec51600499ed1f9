#pragma once

#include "core/fit/contact/piece.hpp"

namespace hitlab::contact {

struct Shaped {
    /// The nearest there is, if it is not sound.
    Shape part;
    /// Whether it keeps to the gap and the openings.
    bool is_valid = false;
    /// Where it bulges, if that is why not.
    std::optional<Vec3> fault;
};

/// The plainest part that can stand for a piece, less what `shaves` cut off. It is its own image in `mirrors`, and is
/// tested in each of the places that `images` take it to.
Shaped shape_for(const Task& task, const Piece& piece, std::span<const Plane> shaves, MirrorSet mirrors,
                 std::span<const Affine> images);

/// A box that was not turned stays so.
Shape mirrored(const Shape& part, const Affine& image);

}  // namespace hitlab::contact
