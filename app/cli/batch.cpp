#include "app/cli/batch.hpp"

#include "app/cli/command.hpp"
#include "core/base/text.hpp"

namespace hitlab::cli {

Result<> run_fit_folder(const Path& folder, const Path& out_folder, const FitRecipe& recipe) {
    std::size_t done = 0;
    HITLAB_TRY(rows, fit_folder(folder, out_folder, recipe, [&](const BatchRow& row, std::size_t count) {
                   const std::string outcome = row.status == BatchRow::Status::failed ? row.problem
                                               : row.status == BatchRow::Status::unchanged
                                                   ? "unchanged"
                                                   : fmt::format("{}, agreement {:.3f} {}", counted(row.parts, "part"),
                                                                 row.score.agreement, row.problem);
                   fmt::print(stderr, "[{}/{}] {}: {}\n", ++done, count, row.model.string(), outcome);
               }));
    const auto count = [&](BatchRow::Status status) { return std::ranges::count(rows, status, &BatchRow::status); };
    const Path summary = out_folder / "summary.csv";
    print_json({{"fitted", count(BatchRow::Status::fitted)},
                {"unchanged", count(BatchRow::Status::unchanged)},
                {"failed", count(BatchRow::Status::failed)},
                {"summary", summary.string()}});
    const auto troubled = std::ranges::count_if(rows, [](const BatchRow& row) { return !row.problem.empty(); });
    if (troubled > 0) return fail("{} failed or missed the goal; see {}", counted(troubled, "model"), summary.string());
    return {};
}

}  // namespace hitlab::cli
