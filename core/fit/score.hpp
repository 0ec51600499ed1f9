#pragma once

#include "core/query/query.hpp"

namespace hitlab {

/// Shares of the random lines that hit the model or the collider. They add up to 1. See docs/fit.md.
struct Score {
    double agreement = 0;
    double phantom = 0;  ///< False positives: the collider is hit early, or the model not at all.
    double leak = 0;     ///< False negatives: the collider is hit late, or not at all.
    /// Of the lines that hit both, the share that names the wrong zone. It is 0 unless zones are scored.
    double wrong_zone = 0;
};

/// A number for the zone of each of a model's triangles, and of each of a collider's parts. Both may be empty.
struct ZoneMap {
    std::vector<int> of_triangle, of_part;
};

struct ScoreOptions {
    /// How far apart two hits may be and still agree; 0 for 2% of the model's diagonal.
    double tolerance = 0;
    /// How many lines should hit. 100,000 give a standard error of about 0.001.
    std::size_t lines = 100'000;
    /// The seed of the random lines.
    std::uint32_t seed = 0;
};

/// Scores colliders against one model.
class Scorer {
public:
    /// `model` holds the model's triangles.
    explicit Scorer(const ColliderPtr& model, const ScoreOptions& options = {});

    /// The result is deterministic with any number of threads. It uses lines that fitting never uses.
    [[nodiscard]] Score score(const ColliderPtr& collider, const ZoneMap& zones = {}) const;

private:
    World model_;
    Aabb bounds_;
    ScoreOptions options_;
};

inline constexpr double default_tolerance = 0.02;

}  // namespace hitlab
