#pragma once

#include "core/ops/batch.hpp"

namespace hitlab::ops {

/// What a batch has to show for itself: summary.csv and the sheet, each with the worst first.
class BatchSummary {
public:
    /// Call it for each model.
    void add(const BatchRow& row, ModelReview review);

    /// `with_checks` adds the columns of the contact checks.
    [[nodiscard]] std::string csv(bool with_checks) const;
    [[nodiscard]] Image sheet(std::string_view title) const;

private:
    /// Both are in that order.
    std::vector<BatchRow> rows_;
    std::vector<ModelReview> reviews_;
};

}  // namespace hitlab::ops
