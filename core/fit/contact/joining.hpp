#pragma once

#include "core/fit/contact/piece.hpp"

namespace hitlab::contact {

/// A part, and the piece of the model that it approximates.
struct Member {
    Shape part;
    ModelPiece piece;
};

/// A cut runs through a whole piece, and so also splits what could have stayed one part. This merges such parts again,
/// and drops those that only cover detail. Mirror images are treated alike.
std::vector<Shape> joined(const Task& task, std::vector<Member> members);

}  // namespace hitlab::contact
