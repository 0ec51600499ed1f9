#pragma once

#include <mutex>

#include "app/tools/fit/subject.hpp"
#include "core/experiment/contact_comparison.hpp"
#include "core/fit/compare.hpp"

namespace hitlab {

/// Shows the accuracy and cost of several colliders for one model. Clicking one applies it.
class CompareView {
public:
    /// Starts a comparison for `options.purpose`, with `max_gap` in world metres. `reveal` is called as soon as there
    /// is something to show.
    void start(Context& context, const FitSubject& subject, const FitOptions& options,
               const std::function<void()>& reveal);
    void draw(Context& context, const FitSubject& subject);
    [[nodiscard]] bool has_started() const { return model_ || !partial_.expired(); }

private:
    /// The results so far of a running comparison for shots.
    struct PartialComparison {
        AssetPtr model;
        std::mutex mutex;
        Comparison comparison;
    };

    void start_for_contact(Context& context, const FitSubject& subject, const std::function<void()>& reveal);
    void draw_for_contact(Context& context, const FitSubject& subject, const ContactComparison& comparison);
    void draw_for_shots(Context& context, const FitSubject& subject, const Comparison& comparison);

    /// The running job owns this.
    std::weak_ptr<PartialComparison> partial_;
    AssetPtr model_;
    std::variant<Comparison, ContactComparison> result_;
    ContactComparisonOptions contact_options_;
    bool by_sweeps_ = false;
};

}  // namespace hitlab
