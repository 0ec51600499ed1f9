#pragma once

#include "app/tools/fit/subject.hpp"
#include "core/fit/compare.hpp"

namespace hitlab {

/// Every kind of collider for one model, as a plot and a table. Clicking one applies it.
class CompareView {
public:
    void start(Context& context, const FitSubject& subject, double tolerance, const std::function<void()>& when_done);
    void draw(Context& context, const FitSubject& subject);

private:
    [[nodiscard]] std::optional<std::size_t> draw_plot(const ColliderPtr& current) const;
    [[nodiscard]] std::optional<std::size_t> draw_table(const ColliderPtr& current) const;

    AssetPtr model_;
    Comparison comparison_;
    bool by_sweeps_ = false;
};

}  // namespace hitlab
