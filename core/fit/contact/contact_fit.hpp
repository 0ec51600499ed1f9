#pragma once

#include "core/fit/fit.hpp"

namespace hitlab::contact {

/// The fewest parts that pass the checks, or else the nearest within the options' limits.
Result<std::vector<Shape>> fit_for_contact(const ColliderPtr& model, const FitOptions& options,
                                           const FitWatcher& watcher);

}  // namespace hitlab::contact
