#include "core/fit/compare.hpp"

#include "app/cli/command.hpp"
#include "app/cli/terminal.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"

namespace hitlab::cli {
namespace {

class CompareCommand : public Command {
public:
    [[nodiscard]] const char* name() const override { return "compare"; }
    [[nodiscard]] const char* summary() const override {
        return "Fit every kind of collider, and weigh agreement against cost";
    }

    void declare(Options& options) override {
        static constexpr std::array<std::string_view, 3> formats{"table", "json", "csv"};
        options.path("MODEL", model_, "A model file").required();
        options.choice("--format", format_, formats, "Of the output");
        options.number("--tolerance", tolerance_, above_zero, limits::coordinate,
                       "How far apart two hits may be and agree (default 2% of the diagonal)");
        options.import(import_);
    }

    Result<> run() override {
        HITLAB_TRY(asset, load_asset(model_, import_));
        warn(asset->model().warnings);
        const Result<Comparison> comparison =
            compare(asset->surface(), tolerance_, TerminalProgress("Comparing").get());
        if (!comparison) return fail_in(model_.string(), comparison.error());
        format_ == Format::table ? print_table(*comparison) : print_records(*comparison);
        return {};
    }

private:
    enum class Format : std::uint8_t { table, json, csv };

    static bool is_best(const Comparison& comparison, std::size_t index) {
        return std::ranges::count(comparison.best_trade_offs(&Candidate::ray_seconds), index) > 0;
    }

    static void print_table(const Comparison& comparison) {
        constexpr auto line = "{:1} {:<30}{:>10}{:>9}{:>7}{:>10}{:>13}{:>11}{:>10}\n";
        print(fmt::format(line, "", "Collider", "Agreement", "Phantom", "Leak", "Ray", "Sphere cast", "Memory", "Fit"));
        for (std::size_t i = 0; i < comparison.candidates.size(); ++i) {
            const Candidate& each = comparison.candidates[i];
            const auto share = [](double value) { return fmt::format("{:.3f}", value); };
            print(fmt::format(line, is_best(comparison, i) ? "*" : "", each.label(), share(each.fit.score.agreement),
                              share(each.fit.score.phantom), share(each.fit.score.leak),
                              format_seconds(each.ray_seconds), format_seconds(each.sweep_seconds),
                              format_bytes(each.fit.collider->bytes()), format_seconds(each.fit.seconds)));
        }
        print(fmt::format("\n* Nothing else is both closer and cheaper for a ray.\n{}\n", comparison.advice));
    }

    void print_records(const Comparison& comparison) const {
        std::vector<Json> records;
        for (std::size_t i = 0; i < comparison.candidates.size(); ++i) {
            const auto& [fit, ray_seconds, sweep_seconds] = comparison.candidates[i];
            const auto* mesh = std::get_if<MeshShape>(fit.collider->parts().data());
            const Json::Members fields{{"kind", name_of(fit.kind)},
                                       {"parts", fit.collider->parts().size()},
                                       {"triangles", mesh ? mesh->mesh().triangles.size() : 0},
                                       {"agreement", fit.score.agreement},
                                       {"phantom", fit.score.phantom},
                                       {"leak", fit.score.leak},
                                       {"ray_ns", ray_seconds * 1e9},
                                       {"sphere_cast_ns", sweep_seconds * 1e9},
                                       {"bytes", fit.collider->bytes()},
                                       {"seconds", fit.seconds},
                                       {"best_trade_off", is_best(comparison, i)},
                                       {"recommended", i == comparison.recommended}};
            records.push_back(Json::object(fields));
            std::vector<std::string> names, values;
            for (const auto& [key, value] : fields) {
                names.push_back(key);
                values.push_back(replace_all(value.text(), "\"", ""));
            }
            if (format_ == Format::csv) print((i == 0 ? join(names, ",") + "\n" : "") + join(values, ",") + "\n");
        }
        if (format_ == Format::json)
            print(Json::document(
                      {{"engine", "hitlab"}, {"recommendation", comparison.advice}, {"colliders", Json::list(records)}})
                      .text() +
                  "\n");
    }

    Path model_;
    ImportOptions import_;
    Format format_ = Format::table;
    double tolerance_ = 0;
};

}  // namespace

CommandPtr compare_command() {
    return std::make_unique<CompareCommand>();
}

}  // namespace hitlab::cli
