#pragma once

#include "core/fit/contact/checks.hpp"
#include "core/fit/fit.hpp"

namespace hitlab::contact {

/// The fewest parts that pass the checks, or else the nearest within the options' limits.
Result<std::vector<Shape>> fit_for_contact(const ColliderPtr& model, const FitOptions& options,
                                           const FitWatcher& watcher, Footing footing = Footing::floor);

/// The same if the options' limits suffice, and else no parts, which is much quicker to find.
std::vector<Shape> parts_within_gap(const ColliderPtr& model, const FitOptions& options, Progress* progress);

}  // namespace hitlab::contact
