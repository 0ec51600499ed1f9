// The commands that run a job of core/ops. The requests declare their own options.

#include "app/cli/command.hpp"
#include "core/base/text.hpp"
#include "core/ops/batch.hpp"
#include "core/ops/hitboxes.hpp"
#include "core/ops/robot.hpp"
#include "core/ops/score.hpp"

namespace hitlab::cli {
namespace {

/// Prints a report. A shortfall is an error, so that a script sees it in the exit code.
template <class Report>
Result<> show(const Result<Report>& report) {
    HITLAB_CHECK(report);
    warn(report->warnings);
    if constexpr (requires { report->to_json(); }) print(report->to_json().text() + "\n");
    return report->shortfall.empty() ? Result<>() : fail("{}", report->shortfall);
}

std::string outcome_of(const ops::BatchRow& row) {
    using Status = ops::BatchRow::Status;
    if (row.status == Status::failed) return row.problem;
    std::vector<std::string> words{counted(row.parts, "part")};
    // Shot agreement says little about a fit for contact.
    if (row.status == Status::fitted && row.kind != "contact")
        words.push_back(fmt::format("agreement {:.3f}", row.score.agreement));
    if (row.status == Status::fitted && row.kind == "contact" && row.problem.empty())
        words.emplace_back("passes every check");
    if (row.status == Status::exported) words.emplace_back("written without fitting");
    if (row.status == Status::unchanged) words.emplace_back("unchanged");
    if (row.status == Status::fitted && row.has_changed) words.emplace_back("fitted again as the model has changed");
    if (!row.renamed_from.empty()) words.push_back("with the choice that was made for " + row.renamed_from.string());
    if (row.is_accepted) words.emplace_back("accepted");
    return join(words, ", ") + (row.problem.empty() ? "" : "; " + row.problem);
}

void print_note(const std::string& sentence) {
    if (!sentence.empty()) fmt::print(stderr, "{}\n", sentence);
}

/// What fit and export need to work on a folder: --out-dir, and the options that are stored there.
class BatchRunner {
public:
    Path out_folder;

    /// Call it after the request's declare(). `settings` is null for an export.
    void declare(Options& options, const char* help, const Path& folder, ops::FitSettings* settings,
                 ops::ExportSettings& to) {
        options.path("--out-dir", out_folder, help);
        options.flag("--reset-options", resets_,
                     "With --out-dir: take the defaults, and not the stored options, for what is not given");
        options.ignored({"--reset-options"}, "without --out-dir", [this] { return out_folder.empty(); });
        // The stored options are merged in before the checks, so that those judge what will really be used.
        options.on_finish([this, &options, &folder, settings, &to] {
            if (out_folder.empty() || resets_) return;
            inherited_ = ops::inherit_stored_options(folder, out_folder, settings, to, options, warnings_);
        });
    }

    /// Runs a batch, and prints a line for each model.
    [[nodiscard]] Result<> run(ops::BatchRequest request) const {
        HITLAB_CHECK(inherited_);
        warn(warnings_);
        print_note(*inherited_);
        request.out_folder = out_folder;
        request.on_note = print_note;
        request.on_doubt = [](const Path& model, const ops::Doubt& doubt) {
            warn({fmt::format("{}: {}", model.string(), doubt.with_options())});
        };
        request.on_row = [done = std::size_t{0}](const ops::BatchRow& row, std::size_t count) mutable {
            fmt::print(stderr, "[{}/{}] {}: {}\n", ++done, count, row.model.string(), outcome_of(row));
            for (const std::string& warning : row.warnings) warn({fmt::format("{}: {}", row.model.string(), warning)});
        };
        return show(ops::run(request));
    }

private:
    bool resets_ = false;
    Result<std::string> inherited_;
    std::vector<std::string> warnings_;
};

bool is_folder(const Path& path) {
    std::error_code ignored;
    return is_directory(path, ignored);
}

template <class Request>
class JobCommand : public Command {
public:
    /// `activity` labels the progress bar.
    explicit JobCommand(const char* activity) : activity_(activity) {}

    void declare(Options& options) override { request_.declare(options); }
    [[nodiscard]] Result<> check() const override { return request_.check(); }
    Result<> run() override {
        if constexpr (requires { request_.model.on_doubt; })
            request_.model.on_doubt = [](const std::string& doubt) { warn({doubt}); };
        const auto report = ops::run(request_, TerminalProgress(activity_).get());
        return show(report);
    }

protected:
    Request request_;

private:
    const char* activity_;
};

class FitCommand : public JobCommand<ops::FitRequest> {
public:
    FitCommand() : JobCommand("Fitting") {}

    void declare(Options& options) override {
        request_.declare(options);
        batch_.declare(options, "The output folder, for a folder of models; it also gets summary.csv and sheet.png",
                       request_.model.path, &request_.settings, request_.to);
        options.flag("--refit", refits_,
                     "With --out-dir: fit every model again, except those whose parts were placed by hand");
        options.ignored({"--refit"}, "without --out-dir", [this] { return batch_.out_folder.empty(); });
    }

    [[nodiscard]] Result<> check() const override {
        if (request_.output.empty() == batch_.out_folder.empty())
            return fail("give -o FILE for a model, or --out-dir DIR for a folder");
        if (is_folder(request_.model.path) && batch_.out_folder.empty())
            return fail("{} is a folder, so it needs --out-dir DIR", request_.model.path.string());
        return request_.check();
    }

    Result<> run() override {
        if (batch_.out_folder.empty()) return JobCommand::run();
        return batch_.run({.folder = request_.model.path,
                           .settings = request_.settings,
                           .to = request_.to,
                           .reuse = refits_ ? ops::Reuse::never : ops::Reuse::if_valid,
                           .threads = request_.threads});
    }

private:
    BatchRunner batch_;
    bool refits_ = false;
};

class ExportCommand : public JobCommand<ops::ExportRequest> {
public:
    ExportCommand() : JobCommand("Exporting") {}

    void declare(Options& options) override {
        request_.declare(options);
        batch_.declare(options, "The output folder, for a folder of collider files or one that fit has written",
                       request_.input, nullptr, request_.to);
        options.ignored({"--unit", "--up", "--split"}, "on a folder", [this] { return !batch_.out_folder.empty(); });
        options.ignored({"--split"}, "on a collider file",
                        [this] { return batch_.out_folder.empty() && !request_.is_of_a_scene(); });
    }

    [[nodiscard]] Result<> check() const override {
        if (!is_folder(request_.input)) {
            if (!request_.output.empty() && batch_.out_folder.empty()) return request_.check();
            return fail("--output is required for a file; --out-dir is for a folder");
        }
        if (batch_.out_folder.empty() || !request_.output.empty())
            return fail("{} is a folder, so it needs --out-dir DIR, and no -o", request_.input.string());
        if (!request_.model.path.empty() || request_.only || request_.node)
            return fail("--model, --only and --node do not go with a folder");
        return request_.to.check();
    }

    Result<> run() override {
        if (batch_.out_folder.empty()) return JobCommand::run();
        return batch_.run(
            {.folder = request_.input, .to = request_.to, .reuse = ops::Reuse::only, .is_forced = request_.is_forced});
    }

private:
    BatchRunner batch_;
};

class HitboxesCommand : public JobCommand<ops::HitboxRequest> {
public:
    HitboxesCommand() : JobCommand("Fitting and scoring") {}

    [[nodiscard]] Result<> check() const override {
        if (request_.output.empty() == request_.collider_file.empty())
            return fail("give -o FILE to fit hitboxes, or --prove FILE to score some");
        return request_.check();
    }
};

}  // namespace

CommandPtr fit_command() {
    return std::make_unique<FitCommand>();
}

CommandPtr score_command() {
    return std::make_unique<JobCommand<ops::ScoreRequest>>("Scoring");
}

CommandPtr export_command() {
    return std::make_unique<ExportCommand>();
}

CommandPtr hitboxes_command() {
    return std::make_unique<HitboxesCommand>();
}

CommandPtr robot_command() {
    return std::make_unique<JobCommand<ops::RobotRequest>>("Fitting and grading");
}

}  // namespace hitlab::cli
