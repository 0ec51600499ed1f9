#include "app/cli/export.hpp"
#include "app/cli/terminal.hpp"
#include "core/base/limits.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/batch/batch_fit.hpp"

namespace hitlab::cli {
namespace {

class FitCommand : public Command {
public:
    [[nodiscard]] const char* name() const override { return "fit"; }
    [[nodiscard]] const char* summary() const override {
        return "Find a collider for a model, or for each in a folder";
    }

    void declare(Options& options) override {
        std::vector<std::string_view> kinds(collider_kind_names.begin(), collider_kind_names.end());
        kinds.emplace_back("auto");
        FitOptions& fit = recipe_.options;
        options.path("MODEL", model_, "A model, or with --out-dir a folder of them").required();
        options.path("-o,--output", output_, "The collider file to write");
        options.path("--out-dir", out_folder_, "Mirror the folder here, with summary.csv");
        options.choice("--kind", kind_, kinds, "What to fit (default primitives)");
        options.integer("--parts", fit.parts, 1, FitOptions::most_parts, "The most parts");
        options.integer("--vertices,--hull-vertices", fit.hull_vertices, 4, 1'000'000,
                        "The most vertices of each of `hulls`");
        options.integer("--triangles", fit.triangles, 1, static_cast<int>(limits::triangles),
                        "The most triangles of `simplified`");
        options.flag("--enclose", fit.enclose, "Leave no point of the model outside");
        options.flag("--symmetric", fit.symmetric, "Mirror the parts, for a symmetric model");
        options.optional(recipe_.goal.agreement, [&](double& value) -> auto& {
            return options.number("--target", value, 0, 1, "Use the fewest parts that reach this agreement");
        });
        options.optional(recipe_.goal.max_leak, [&](double& value) -> auto& {
            return options.number("--max-leak", value, 0, 1, "The largest share of lines that may pass through");
        });
        options.number("--tolerance", fit.tolerance, above_zero, limits::coordinate,
                       "How far apart two hits may be and agree (default 2% of the diagonal)");
        options.number("--effort", fit.effort, 0.05, 100, "Scales the time that the search takes");
        options.integer("--threads", threads_, 1, 4096, "The result is the same with any number (default all)");
        declare_export(options, format_, recipe_.export_options);
        options.import(recipe_.import);
    }

    [[nodiscard]] Result<> check() const override {
        if (output_.empty() == out_folder_.empty())
            return fail("give -o FILE for a model, or --out-dir DIR for a folder");
        if (std::error_code ignored; is_directory(model_, ignored) && out_folder_.empty())
            return fail("{} is a folder, so it needs --out-dir DIR", model_.string());
        return {};
    }

    Result<> run() override {
        recipe_.goal.any_kind = kind_ == collider_kind_names.size();
        if (!recipe_.goal.any_kind) recipe_.options.kind = static_cast<ColliderKind>(kind_);
        if (format_) recipe_.format = &export_formats()[*format_];
        Result<> done;
        with_threads(threads_, [&] { done = out_folder_.empty() ? run_one() : run_folder(); });
        return done;
    }

private:
    Result<> run_one() {
        HITLAB_TRY(fitted, fit_file(model_, output_, recipe_, TerminalProgress("Fitting").get()));
        const FitResult& result = fitted.result;
        warn(fitted.warnings);
        print_json({{"parts", result.collider->parts().size()},
                    {"agreement", result.score.agreement},
                    {"phantom", result.score.phantom},
                    {"leak", result.score.leak},
                    {"seconds", result.seconds},
                    {"kind", name_of(result.kind)}});
        if (!result.meets_goal)
            return fail(
                "{}: the goal is out of reach within the limits, so {} has the best that was found; allow more with "
                "--parts or --triangles",
                model_.string(), output_.string());
        return {};
    }

    Result<> run_folder() {
        std::size_t done = 0;
        HITLAB_TRY(rows, fit_folder(model_, out_folder_, recipe_, [&](const BatchRow& row, std::size_t count) {
                       const std::string outcome =
                           row.status == BatchRow::Status::failed ? row.problem
                           : row.status == BatchRow::Status::unchanged
                               ? "unchanged"
                               : fmt::format("{}, agreement {:.3f} {}", counted(row.parts, "part"), row.score.agreement,
                                             row.problem);
                       fmt::print(stderr, "[{}/{}] {}: {}\n", ++done, count, row.model.string(), outcome);
                   }));
        const auto count = [&](BatchRow::Status status) { return std::ranges::count(rows, status, &BatchRow::status); };
        const Path summary = out_folder_ / "summary.csv";
        print_json({{"fitted", count(BatchRow::Status::fitted)},
                    {"unchanged", count(BatchRow::Status::unchanged)},
                    {"failed", count(BatchRow::Status::failed)},
                    {"summary", summary.string()}});
        const auto troubled = std::ranges::count_if(rows, [](const BatchRow& row) { return !row.problem.empty(); });
        if (troubled > 0)
            return fail("{} failed or missed the goal; see {}", counted(troubled, "model"), summary.string());
        return {};
    }

    Path model_, output_, out_folder_;
    FitRecipe recipe_;
    std::size_t kind_ = static_cast<std::size_t>(ColliderKind::primitives);
    std::optional<std::size_t> format_;
    int threads_ = 0;
};

}  // namespace

CommandPtr fit_command() {
    return std::make_unique<FitCommand>();
}

}  // namespace hitlab::cli
