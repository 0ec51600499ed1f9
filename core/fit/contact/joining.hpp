#pragma once

#include "core/fit/contact/piece.hpp"

namespace hitlab::contact {

/// A part, and what it stands for.
struct Member {
    Shape part;
    Piece piece;
};

/// A cut runs right through a piece, and so also parts what could have stayed one. This joins such parts again, and
/// drops those that only cover detail. Mirrored parts are treated alike.
std::vector<Shape> joined(const Task& task, std::vector<Member> members);

}  // namespace hitlab::contact
