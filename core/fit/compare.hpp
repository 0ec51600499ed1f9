#pragma once

#include "core/fit/goal.hpp"

namespace hitlab {

struct Candidate {
    FitResult fit;
    /// The time of one raycast and one sphere cast in hitlab's engine on this machine, aimed at the model from all
    /// sides.
    double ray_seconds = 0, sweep_seconds = 0;

    /// Returns a name such as "box", "8 hulls" or "simplified, 500 triangles".
    [[nodiscard]] std::string label() const;
};

struct Comparison {
    std::vector<Candidate> candidates;
    std::size_t recommended = 0;
    /// The recommendation in a sentence or two, which also name the engine that was timed.
    std::string advice;

    /// Returns the Pareto front of agreement against cost, cheapest first.
    [[nodiscard]] std::vector<std::size_t> best_trade_offs(double Candidate::*cost) const;
};

/// Recommends the cheapest solid candidate that agrees well enough. `engine` names the timed engine, such as "Bullet".
void recommend(Comparison& comparison, std::string_view engine);

/// Fits every kind for shots at several sizes, with less effort than a single fit, and times them all. If cancelled, it
/// compares the candidates so far. `show` is called after each new candidate, with first timings and no advice.
Result<Comparison> compare(const ColliderPtr& model, double tolerance = 0, Progress* progress = nullptr,
                           const std::function<void(const Comparison&)>& show = {});

}  // namespace hitlab
