#include "app/cli/batch.hpp"

#include "app/cli/command.hpp"
#include "core/base/text.hpp"
#include "core/batch/batch.hpp"

namespace hitlab::cli {
namespace {

std::string outcome_of(const BatchRow& row) {
    if (row.status == BatchRow::Status::failed) return row.problem;
    std::vector<std::string> words{counted(row.parts, "part")};
    // The share of shots that agree says little of a fit for contact.
    if (row.status == BatchRow::Status::fitted && row.kind != "contact")
        words.push_back(fmt::format("agreement {:.3f}", row.score.agreement));
    if (row.status == BatchRow::Status::fitted && row.kind == "contact" && row.problem.empty())
        words.emplace_back("passes every check");
    if (row.status == BatchRow::Status::exported) words.emplace_back("written without fitting");
    if (row.status == BatchRow::Status::unchanged) words.emplace_back("unchanged");
    if (row.is_accepted) words.emplace_back("accepted");
    return join(words, ", ") + (row.problem.empty() ? "" : "; " + row.problem);
}

/// Options that print a line for each model, with its warnings.
BatchOptions reporting_options() {
    BatchOptions options;
    options.report = [done = std::size_t{0}](const BatchRow& row, std::size_t count) mutable {
        fmt::print(stderr, "[{}/{}] {}: {}\n", ++done, count, row.model.string(), outcome_of(row));
        for (const std::string& warning : row.warnings) warn({fmt::format("{}: {}", row.model.string(), warning)});
    };
    return options;
}

/// Prints the counts, and returns how many models failed or fell short.
std::size_t print_batch(const BatchResult& batch, const Json::Members& more) {
    warn(batch.warnings);
    const auto count = [&](BatchRow::Status status) {
        return std::ranges::count(batch.rows, status, &BatchRow::status);
    };
    Json::Members members{{"fitted", count(BatchRow::Status::fitted)},
                          {"unchanged", count(BatchRow::Status::unchanged)},
                          {"failed", count(BatchRow::Status::failed)},
                          {"exported", count(BatchRow::Status::exported)}};
    std::vector<std::string> left_out;
    for (const Path& file : batch.left_out) left_out.push_back(file.generic_string());
    members.insert(members.end(), {{"left_out", Json::array(left_out)}, {"other_files", batch.other_files}});
    members.insert(members.end(), more.begin(), more.end());
    print_json(members);
    return std::ranges::count_if(batch.rows, [](const BatchRow& row) { return !row.problem.empty(); });
}

}  // namespace

Result<> run_fit_folder(const Path& folder, const Path& out_folder, const FitRecipe& recipe, bool refits) {
    BatchOptions options = reporting_options();
    if (refits) options.reuse = Reuse::never;
    HITLAB_TRY(batch, run_batch(folder, out_folder, recipe, options));
    const std::string summary = (out_folder / summary_file_name).string();
    const std::size_t troubled =
        print_batch(batch, {{"summary", summary}, {"sheet", (out_folder / sheet_file_name).string()}});
    if (troubled > 0)
        return fail("{} failed or missed the goal; see {}, or review them with: hitlab {}", counted(troubled, "model"),
                    summary, out_folder.string());
    return {};
}

Result<> run_export_folder(const Path& folder, const Path& out_folder, const ExportFormat& format,
                           const ExportOptions& options) {
    HITLAB_TRY(batch, export_folder(folder, out_folder, format, options, reporting_options()));
    print_batch(batch, {});
    const std::size_t failed = std::ranges::count(batch.rows, BatchRow::Status::failed, &BatchRow::status);
    if (failed > 0) return fail("{} could not be exported", counted(failed, "collider"));
    return {};
}

}  // namespace hitlab::cli
