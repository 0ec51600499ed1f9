#pragma once

#include <map>

#include "core/fit/fit.hpp"
#include "core/fit/search/seeds.hpp"

namespace hitlab::search {

/// What fits of one model can share, if they have the same tolerance and lock nothing. The first that needs each part
/// of it makes that.
struct FitCache {
    /// That any of the fits may have.
    int max_parts = 0;
    std::optional<Evidence> evidence;
    /// By their number.
    std::map<int, std::vector<Cluster>> seeds;
    /// What exact_blocks() gave, by whether they are hulls.
    std::map<bool, std::vector<Shape>> blocks;
};

/// hitlab::fit(), on the groundwork of earlier fits.
Result<std::vector<Shape>> fit_on(FitCache& groundwork, const ColliderPtr& model, const FitOptions& options,
                                  const FitWatcher& watcher = {});

// For shots, and for options that have been checked.
Result<std::vector<Shape>> fit_compound(FitCache& groundwork, const ColliderPtr& model, const FitOptions& options,
                                        const FitWatcher& watcher);
std::vector<Shape> refine_compound(const ColliderPtr& model, std::span<const Shape> parts, const FitOptions& options,
                                   const FitWatcher& watcher);

}  // namespace hitlab::search
