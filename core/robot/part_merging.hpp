#pragma once

#include "core/robot/part_budget.hpp"

namespace hitlab {

/// A cut runs through a whole piece, and so also divides what could have stayed one part. This merges pieces again:
/// those that cost next to nothing, and then the cheapest, until at most `budget` parts are left. It gives up no gap
/// that must be met, and blocks no starting pose, unless the budget was asked for.
void merge_parts(std::span<LinkCover> covers, std::span<const FalseContact> contacts, const PartBudget& budget,
                 Progress* progress);

}  // namespace hitlab
