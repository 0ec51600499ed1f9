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
    /// If this is false, the collider is the best that the limits allow.
    bool meets_goal = true;
    /// The contact checks, for a fit for contact. Its goal is to pass them.
    std::optional<ContactReport> contact;
    /// If it fails them, a sentence that says what would help.
    std::string remedy;
};

/// Fits and scores a collider, which takes several fits if there is a goal. The cost of a kind is its count of node
/// visits and shape tests for rays, which is deterministic, unlike a time.
Result<FitResult> fit_to_goal(const ColliderPtr& model, const FitOptions& options, const FitGoal& goal = {},
                              const FitWatcher& watcher = {});

}  // namespace hitlab
