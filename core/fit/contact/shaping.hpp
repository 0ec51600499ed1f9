#pragma once

#include "core/fit/contact/piece.hpp"

namespace hitlab::contact {

struct Shaped {
    /// The part, or the closest candidate if none is valid.
    Shape part;
    /// Whether the part keeps within the gap and leaves the openings clear.
    bool is_valid = false;
    /// Where the part bulges, if that is why it is invalid.
    std::optional<Vec3> fault;
};

/// Returns the simplest part that approximates a piece clipped by `shaves`. The part is symmetric in `mirrors`, and is
/// tested under each transform in `images`.
Shaped shape_for(const Task& task, const ModelPiece& piece, std::span<const Plane> shaves, MirrorSet mirrors,
                 std::span<const Affine> images);

/// Returns a part's mirror image. An axis-aligned box stays axis-aligned.
Shape mirrored(const Shape& part, const Affine& image);

}  // namespace hitlab::contact
