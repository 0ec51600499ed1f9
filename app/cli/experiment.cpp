#include "app/cli/command.hpp"
#include "app/experiments/experiments.hpp"
#include "app/shell/samples.hpp"
#include "app/shell/window.hpp"
#include "core/base/text.hpp"
#include "core/experiment/report.hpp"
#include "core/io/csv.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/output_guard.hpp"

namespace hitlab::cli {
namespace {

class ExperimentCommand : public Command {
public:
    ExperimentCommand() {
        for (const Experiment* experiment : all_experiments) names_.push_back(experiment->name);
    }

    void declare(Options& options) override {
        static constexpr std::array<std::string_view, 3> formats{"table", "json", "csv"};
        options.optional(chosen_, [&](std::size_t& index) -> auto& {
            return options.choice("NAME", index, names_, "The experiment to run");
        });
        options.path("--model", model_, "The model to test on (default the sample kettle)");
        options.choice("--format", format_, formats, "The output format");
        options.integer("--rounds", lab_.rounds, 1, 1000, "How many times each variant is timed");
        options.number("--scale", lab_.size, 0.001, 1, "Scale the object counts, for a quicker run");
        options.path("--save-scene", scene_, "Write the experiment's scene to this file instead of measuring");
        options.import(import_);
        options.ignored({"--rounds", "--scale", "--unit", "--up"}, "on the list of experiments",
                        [this] { return !chosen_; });
        options.ignored({"--rounds", "--format"}, "with --save-scene", [this] { return !scene_.empty(); });
    }

    [[nodiscard]] Result<> check() const override {
        if (!chosen_ && !(model_.empty() && scene_.empty()))
            return fail("NAME is required; run \"hitlab experiment\" for the list");
        return {};
    }

    Result<> run() override {
        if (!chosen_) return print_list();
        const Experiment& experiment = *all_experiments[*chosen_];
        HITLAB_TRY(asset, load_asset(model_.empty() ? sample_model() : model_, import_, nullptr, Textures::on_demand));
        warn(asset->model().warnings);
        TerminalProgress progress("Measuring");
        lab_.model = asset;
        lab_.progress = progress.get();
        if (!scene_.empty()) {
            const OutputGuard guard(inputs_of(asset->model(), asset->source().path));
            HITLAB_CHECK(guard.check(scene_, OutputGuard::Content::scene));
            HITLAB_TRY(scene, experiment.scene(lab_));
            return save_scene(scene, scene.camera, scene_);
        }
        const auto window = experiment.draws ? Window::open({.size = {64, 64}, .offscreen = true}) : nullptr;
        HITLAB_CHECK(window);
        HITLAB_TRY(report, experiment.run(lab_));
        print(format_ == Format::table  ? report_table(report)
              : format_ == Format::json ? report_json(report)
                                        : report_csv(report));
        return {};
    }

private:
    enum class Format : std::uint8_t { table, json, csv };

    [[nodiscard]] Result<> print_list() const {
        std::vector<Json> records;
        if (format_ == Format::csv) print("name,claim\n");
        for (const Experiment* each : all_experiments) {
            records.push_back(Json::object({{"name", each->name}, {"claim", each->claim}}));
            if (format_ == Format::table) print(fmt::format("{:<10}{}\n", each->name, each->claim));
            if (format_ == Format::csv) print(fmt::format("{},{}\n", each->name, csv_text(each->claim)));
        }
        if (format_ == Format::json) print(Json::list(records).text() + "\n");
        return {};
    }

    std::vector<std::string_view> names_;
    std::optional<std::size_t> chosen_;
    Path model_, scene_;
    ImportOptions import_;
    Format format_ = Format::table;
    ExperimentSetup lab_;
};

}  // namespace

CommandPtr experiment_command() {
    return std::make_unique<ExperimentCommand>();
}

}  // namespace hitlab::cli
