#pragma once

#include <map>

#include "core/fit/fit.hpp"
#include "core/fit/search/steps.hpp"

// Fits a compound collider for shots: convex parts that raycasts hit where they hit the model.
//
// 1. Random rays are cast at the model, and each result is kept as a probe (model_samples.hpp).
// 2. Samples of the model are clustered into oriented boxes, which seed the parts (seeds.hpp).
// 3. Stochastic gradient descent moves all parts to maximise a smoothed fit score (descent.hpp, probe_pairs.hpp).
// 4. Between descents, a local search splits, merges, adds and drops parts (restructure.hpp).
// 5. The smoothing is annealed, and faces snap to those of the model (snap.hpp).
//
// A convex or blocky model may have an exact convex decomposition, which is tried first (exact.hpp).

namespace hitlab::search {

/// Data that several fits of one model can share, if they have the same tolerance and lock no parts. Each member is
/// filled by the first fit that needs it.
struct FitCache {
    /// The largest number of parts that any of the fits may have.
    int max_parts = 0;
    std::optional<ModelSamples> sampled;
    /// The seed clusters, by their count.
    std::map<int, std::vector<Cluster>> seeds;
    /// The results of exact_blocks(), by whether they are hulls.
    std::map<bool, std::vector<Shape>> blocks;
};

/// Does what hitlab::fit() does, reusing the data of earlier fits.
Result<std::vector<Shape>> fit_on(FitCache& cache, const ColliderPtr& model, const FitOptions& options,
                                  const FitWatcher& watcher = {});

// These two fit for shots. The options must have been validated.
Result<std::vector<Shape>> fit_compound(FitCache& cache, const ColliderPtr& model, const FitOptions& options,
                                        const FitWatcher& watcher);
std::vector<Shape> refine_compound(const ColliderPtr& model, std::span<const Shape> parts, const FitOptions& options,
                                   const FitWatcher& watcher);

}  // namespace hitlab::search
