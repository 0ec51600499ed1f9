#pragma once

#include "core/robot/part_budget.hpp"

namespace hitlab {

/// An early cut was chosen before the other links had theirs. This joins the pieces with the most false contacts to a
/// neighbour, and cuts the two anew where that ends contacts. The number of parts stays the same.
void recut_parts(std::span<LinkCover> covers, std::span<const FalseContact> contacts, Progress* progress);

}  // namespace hitlab
