#pragma once

#include "core/fit/goal.hpp"

namespace hitlab {

struct Candidate {
    FitResult fit;
    /// Of one query in hitlab's engine, on this machine, aimed at the model from all sides.
    double ray_seconds = 0, sweep_seconds = 0;

    /// "box", "8 hulls" or "mesh of 500 triangles".
    [[nodiscard]] std::string label() const;
};

struct Comparison {
    std::vector<Candidate> candidates;
    std::size_t recommended = 0;
    /// A sentence or two, which also say whose engine the times are from.
    std::string advice;

    /// The candidates that no other beats in both agreement and cost, the cheapest first.
    [[nodiscard]] std::vector<std::size_t> best_trade_offs(double Candidate::*cost) const;
};

/// Advises the cheapest solid candidate that agrees well enough. `engine` is whose times they have, such as "Bullet".
void recommend(Comparison& comparison, std::string_view engine);

/// For shots. Fits every kind at several sizes, with less effort than a single fit takes, and times them all.
/// If it is cancelled, it compares what it has. `show` gets the candidates so far after each new one, with first
/// timings and no advice.
Result<Comparison> compare(const ColliderPtr& model, double tolerance = 0, Progress* progress = nullptr,
                           const std::function<void(const Comparison&)>& show = {});

}  // namespace hitlab
