#include "app/cli/batch.hpp"
#include "app/cli/export.hpp"
#include "app/cli/score.hpp"
#include "app/cli/terminal.hpp"
#include "core/base/limits.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"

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
        options.path("--out-dir", out_folder_, "Mirror the folder here, with summary.csv and sheet.png");
        options.flag("--refit", refits_, "With --out-dir: ignore stored fits, and the choices of a review");
        options.choice("--for", fit.purpose, fit_purpose_names, "What the collider is for (default shots)");
        declare_max_gap(options, fit.max_gap);
        options.shapes(fit.shapes,
                       "For contact: what parts may be (default box,hull,capsule,sphere, and cylinder if the engine "
                       "of --to has it)");
        options.choice("--kind", kind_, kinds, "What to fit (default primitives)");
        options.integer("--parts", fit.parts, 1, FitOptions::max_parts, "The most parts");
        options.integer("--vertices,--hull-vertices", fit.hull_vertices, 4, 1'000'000,
                        "The most vertices of each hull");
        options.integer("--triangles", fit.triangles, 1, static_cast<int>(limits::triangles),
                        "The most triangles of `simplified`");
        options.flag("--enclose", fit.enclose, "Leave no point of the model outside");
        options.flag("--symmetric", fit.symmetric, "Mirror the parts, for a symmetric model");
        options.optional(recipe_.goal.agreement, [&](double& value) -> auto& {
            return options.number("--target", value, 0, 1, "Use the fewest parts that reach this agreement");
        });
        options.optional(recipe_.goal.max_leak, [&](double& value) -> auto& {
            return options.number("--max-leak", value, 0, 1, "The largest share of lines that may hit late or never");
        });
        options.length("--tolerance", fit.tolerance,
                       "How far apart two hits may be and agree (default 2% of the diagonal)");
        options.number("--effort", fit.effort, 0.05, 100, "Scales the time that the search takes");
        options.integer("--threads", threads_, 1, 4096, "The result is the same with any number (default all)");
        declare_export(options, format_, recipe_.export_options);
        options.import(recipe_.import);
        options.ignored({"--refit"}, "without --out-dir", [this] { return out_folder_.empty(); });
        options.ignored({"--triangles"}, "without --kind simplified or auto",
                        [this] { return kind_ < collider_kind_names.size() && kind() != ColliderKind::simplified; });
        options.ignored({"--symmetric", "--effort"}, "on this kind, which is found without a search",
                        [this] { return !searches(); });
        options.ignored({"--vertices"}, "on this kind; for one hull with few vertices, use --kind hulls --parts 1",
                        [this] { return !limits_hulls(); });
    }

    [[nodiscard]] Result<> check() const override {
        if (output_.empty() == out_folder_.empty())
            return fail("give -o FILE for a model, or --out-dir DIR for a folder");
        if (std::error_code ignored; is_directory(model_, ignored) && out_folder_.empty())
            return fail("{} is a folder, so it needs --out-dir DIR", model_.string());
        if (recipe_.options.purpose == FitPurpose::shots)
            return recipe_.options.shapes.empty() ? Result<>()
                                                  : fail("--shapes needs --for contact; for shots, use --kind");
        if (recipe_.goal.agreement || recipe_.goal.max_leak)
            return fail("--target and --max-leak are for shots; for contact, the goal is --max-gap");
        if (!recipe_.options.shapes.empty() && kind() != ColliderKind::primitives)
            return fail("give --shapes or --kind, not both");
        return {};
    }

    Result<> run() override {
        recipe_.goal.any_kind = kind_ == collider_kind_names.size();
        recipe_.options.kind = kind();
        if (format_) recipe_.format = &export_formats()[*format_];
        warn_of_a_missing_format();
        Result<> done;
        with_threads(threads_, [&] {
            done = out_folder_.empty() ? run_one() : run_fit_folder(model_, out_folder_, recipe_, refits_);
        });
        return done;
    }

private:
    /// `auto` starts from the usual one.
    [[nodiscard]] ColliderKind kind() const {
        return kind_ < collider_kind_names.size() ? static_cast<ColliderKind>(kind_) : ColliderKind::primitives;
    }

    [[nodiscard]] bool is_for_contact() const { return recipe_.options.purpose == FitPurpose::contact; }

    [[nodiscard]] bool searches() const {
        if (kind() == ColliderKind::mesh || kind() == ColliderKind::simplified) return false;
        return is_searched(kind()) || is_for_contact();
    }

    [[nodiscard]] bool limits_hulls() const {
        if (kind_ == collider_kind_names.size() || kind() == ColliderKind::hulls) return true;
        return is_for_contact() && (kind() == ColliderKind::primitives || kind() == ColliderKind::hull);
    }

    /// Not for a folder, whose stored fits serve every format.
    void allow_the_engines_cylinders() {
        FitOptions& fit = recipe_.options;
        const bool is_open = fit.purpose == FitPurpose::contact && fit.kind == ColliderKind::primitives;
        if (is_open && fit.shapes.empty() && recipe_.format && recipe_.format->has_cylinders)
            fit.shapes = {ShapeType::box, ShapeType::hull, ShapeType::capsule, ShapeType::sphere, ShapeType::cylinder};
    }

    void warn_of_a_missing_format() const {
        const std::string extension = extension_of(output_);
        if (format_ || extension == ".json") return;
        const auto formats = export_formats();
        const auto meant = std::ranges::find(formats, extension, &ExportFormat::extension);
        if (meant != formats.end()) {
            warn({fmt::format("{} will be a collider file in JSON; for {}, add --to {}", output_.string(), meant->title,
                              meant->name)});
        } else if (!extension.empty()) {
            warn({fmt::format("{} will be a collider file in JSON; --to names another format", output_.string())});
        }
    }

    Result<> run_one() {
        allow_the_engines_cylinders();
        HITLAB_TRY(fitted, fit_file(model_, output_, recipe_, TerminalProgress("Fitting").get()));
        const FitResult& result = fitted.result;
        warn(fitted.warnings);
        HITLAB_TRY(report, result.contact ? Result<ContactReport>(*result.contact) : checks_of(result.collider));
        Json::Members figures{{"parts", result.collider->parts().size()},
                              {"agreement", result.score.agreement},
                              {"phantom", result.score.phantom},
                              {"leak", result.score.leak},
                              {"seconds", result.seconds},
                              {"kind", name_of(result.kind)}};
        print_with_checks(std::move(figures), report);
        if (result.contact && recipe_.import.scale == 1) warn_of_millimetres(model_, result.collider->bounds());
        if (result.meets_goal) return {};
        if (result.contact)
            return fail(
                "{}: the checks are out of reach with {}, so {} has the best that was found. {} Allow more "
                "with --parts, --max-gap or --shapes.",
                model_.string(), counted(recipe_.options.parts, "part"), output_.string(), report.faults());
        return fail(
            "{}: the goal is out of reach within the limits, so {} has the best that was found; allow more with "
            "--parts or --triangles",
            model_.string(), output_.string());
    }

    /// A fit for shots comes without them.
    [[nodiscard]] Result<ContactReport> checks_of(const ColliderPtr& collider) const {
        HITLAB_TRY(asset, load_asset(model_, recipe_.import, nullptr, Textures::on_demand));
        return check_contact(asset->surface(), collider, recipe_.options.max_gap);
    }

    Path model_, output_, out_folder_;
    FitRecipe recipe_;
    std::size_t kind_ = static_cast<std::size_t>(ColliderKind::primitives);
    std::optional<std::size_t> format_;
    int threads_ = 0;
    bool refits_ = false;
};

}  // namespace

CommandPtr fit_command() {
    return std::make_unique<FitCommand>();
}

}  // namespace hitlab::cli
