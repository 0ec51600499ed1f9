#pragma once

#include <mutex>

#include "app/tools/fit/subject.hpp"
#include "core/experiment/contact_comparison.hpp"
#include "core/fit/compare.hpp"

namespace hitlab {

/// Several colliders for one model, with how well each does its job and what it costs. Clicking one applies it.
class CompareView {
public:
    /// For the purpose of `options`, whose gap is in the world's metres. `reveal` is called as soon as there is
    /// something to watch.
    void start(Context& context, const FitSubject& subject, const FitOptions& options,
               const std::function<void()>& reveal);
    void draw(Context& context, const FitSubject& subject);

private:
    /// What a running comparison for shots has so far.
    struct Arrivals {
        AssetPtr model;
        std::mutex mutex;
        Comparison comparison;
    };

    void start_for_contact(Context& context, const FitSubject& subject, const std::function<void()>& reveal);
    void draw_for_contact(Context& context, const FitSubject& subject, const ContactComparison& comparison);
    void draw_for_shots(Context& context, const FitSubject& subject, const Comparison& comparison);

    /// Its job holds it.
    std::weak_ptr<Arrivals> arrivals_;
    AssetPtr model_;
    std::variant<Comparison, ContactComparison> result_;
    ContactComparisonOptions contact_options_;
    bool by_sweeps_ = false;
};

}  // namespace hitlab
