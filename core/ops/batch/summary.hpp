#pragma once

#include "core/ops/batch.hpp"

namespace hitlab::ops {

/// Builds a batch's summary.csv and contact sheet, each with the worst models first.
class BatchSummary {
public:
    void add(const BatchRow& row, ModelReview review);
    /// Compares the tiles with each other, once all are added, and gives those that do not join a problem in `rows`
    /// too.
    void check_joins(std::span<BatchRow> rows);

    /// `with_checks` adds the columns of the contact checks.
    [[nodiscard]] std::string csv(bool with_checks) const;
    [[nodiscard]] Image sheet(std::string_view title) const;

private:
    /// Both vectors are sorted worst first.
    std::vector<BatchRow> rows_;
    std::vector<ModelReview> reviews_;
};

}  // namespace hitlab::ops
