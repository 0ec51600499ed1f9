#pragma once

#include "core/fit/contact/checks.hpp"
#include "core/fit/fit.hpp"

namespace hitlab {

/// What a collider should achieve, within the limits of its FitOptions.
struct FitGoal {
    /// Use the fewest parts, or triangles, that reach this agreement.
    std::optional<double> agreement;
    std::optional<double> max_leak;
    /// Choose the cheapest kind that meets the goal, whose agreement is then 0.9 unless given.
    bool any_kind = false;

    [[nodiscard]] bool is_met_by(const Score& score) const {
        return score.agreement >= agreement.value_or(0) && score.leak <= max_leak.value_or(1);
    }
    bool operator==(const FitGoal&) const = default;
};

struct FitResult {
    ColliderKind kind = ColliderKind::none;
    ColliderPtr collider;
    Score score;
    double seconds = 0;
    /// If not, this is the nearest that the limits allow.
    bool meets_goal = true;
    /// Of a fit for contact, whose goal is to pass them.
    std::optional<ContactReport> contact;
};

/// Fits and scores. With a goal that takes several fits. Kinds are priced by the work that rays do in them, which
/// unlike a time is the same on every run.
Result<FitResult> fit_to_goal(const ColliderPtr& model, const FitOptions& options, const FitGoal& goal = {},
                              const FitWatcher& watcher = {});

}  // namespace hitlab
