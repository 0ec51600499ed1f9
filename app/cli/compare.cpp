#include "app/cli/command.hpp"
#include "core/base/text.hpp"
#include "core/experiment/contact_comparison.hpp"
#include "core/experiment/costs.hpp"
#include "core/ops/score.hpp"

namespace hitlab::cli {
namespace {

bool is_best_trade_off(const Comparison& comparison, std::size_t index) {
    return std::ranges::count(comparison.best_trade_offs(&Candidate::ray_seconds), index) > 0;
}

std::string shots_table(const Comparison& comparison) {
    constexpr auto line = "{:1} {:<30}{:>10}{:>9}{:>7}{:>10}{:>13}{:>11}{:>10}\n";
    std::string table =
        fmt::format(line, "", "Collider", "Agreement", "Phantom", "Leak", "Ray", "Sphere cast", "Memory", "Fit");
    for (std::size_t i = 0; i < comparison.candidates.size(); ++i) {
        const Candidate& each = comparison.candidates[i];
        const auto share = [](double value) { return fmt::format("{:.3f}", value); };
        table += fmt::format(line, is_best_trade_off(comparison, i) ? "*" : "", each.label(),
                             share(each.fit.score.agreement), share(each.fit.score.phantom), share(each.fit.score.leak),
                             format_seconds(each.ray_seconds), format_seconds(each.sweep_seconds),
                             format_bytes(each.fit.collider->bytes()), format_seconds(each.fit.seconds));
    }
    return table + fmt::format("\n* Nothing else is both closer and cheaper for a ray.\n{}\n", comparison.advice);
}

/// Runs compare(). A terminal shows each candidate as it finishes, until the final table replaces them.
Result<Comparison> compare_with_progress(const ColliderPtr& model, double tolerance) {
    TerminalProgress progress("Comparing");
    return compare(model, tolerance, progress.get(), [&](const Comparison& so_far) {
        const Candidate& last = so_far.candidates.back();
        progress.show(fmt::format("  {:<30}{:>10.3f} agree{:>10} a ray", last.label(), last.fit.score.agreement,
                                  format_seconds(last.ray_seconds)));
    });
}

std::vector<Json::Members> shots_records(const Comparison& comparison) {
    std::vector<Json::Members> records;
    for (std::size_t i = 0; i < comparison.candidates.size(); ++i) {
        const auto& [fit, ray_seconds, sweep_seconds] = comparison.candidates[i];
        const Mesh* mesh = as_mesh(fit.collider->parts()[0]);
        records.push_back({{"kind", name_of(fit.kind)},
                           {"parts", fit.collider->parts().size()},
                           {"triangles", mesh ? mesh->triangles.size() : 0},
                           {"agreement", fit.score.agreement},
                           {"phantom", fit.score.phantom},
                           {"leak", fit.score.leak},
                           {"ray_ns", ray_seconds * 1e9},
                           {"sphere_cast_ns", sweep_seconds * 1e9},
                           {"bytes", fit.collider->bytes()},
                           {"seconds", fit.seconds},
                           {"best_trade_off", is_best_trade_off(comparison, i)},
                           {"recommended", i == comparison.recommended}});
    }
    return records;
}

std::string contact_table(const ContactComparison& comparison) {
    constexpr auto line = "{:1} {:<34}{:>10}{:>10}{:>10}{:>11}  {}\n";
    std::string table = fmt::format(line, "", "Collider", "Gap", "Step", "Contacts", "Agreement", "Checks");
    for (std::size_t i = 0; i < comparison.candidates.size(); ++i) {
        const ContactCandidate& each = comparison.candidates[i];
        table += fmt::format(line, i == comparison.recommended ? "*" : "", each.label(), format_metres(each.checks.gap),
                             format_seconds(each.step_seconds), each.contacts,
                             fmt::format("{:.3f}", each.fit.score.agreement),
                             each.checks.passes() ? "passes" : "fails " + each.failures());
    }
    return table + fmt::format("\n{}\n", comparison.advice);
}

std::vector<Json::Members> contact_records(const ContactComparison& comparison) {
    std::vector<Json::Members> records;
    for (std::size_t i = 0; i < comparison.candidates.size(); ++i) {
        const ContactCandidate& each = comparison.candidates[i];
        const ContactReport& checks = each.checks;
        records.push_back({{"kind", name_of(each.fit.kind)},
                           {"collider", each.label()},
                           {"shapes", each.shapes()},
                           {"parts", each.fit.collider->parts().size()},
                           {"passes", checks.passes()},
                           {"gap", checks.gap},
                           {"bulge", checks.bulge},
                           {"uncovered", checks.uncovered},
                           {"stands", checks.stands},
                           {"top", checks.top},
                           {"openings", checks.openings},
                           {"floors", checks.floors},
                           {"tiles", checks.tiles},
                           {"passage", checks.passage},
                           {"rolls", checks.rolls},
                           {"crooked", checks.crooked},
                           {"agreement", each.fit.score.agreement},
                           {"step_ms", each.step_seconds * 1e3},
                           {"contacts", each.contacts},
                           {"seconds", each.fit.seconds},
                           {"recommended", i == comparison.recommended}});
    }
    return records;
}

/// Formats records as CSV, with null as an empty cell. No value contains a quote, so JSON's quoting is valid CSV.
std::string records_csv(const std::vector<Json::Members>& records) {
    std::vector<std::string> cells;
    for (const auto& [key, value] : records.at(0)) cells.push_back(key);
    std::string text = join(cells, ",") + "\n";
    for (const Json::Members& record : records) {
        cells.clear();
        for (const auto& [key, value] : record) {
            const std::string& cell = value.text();
            const bool has_comma = cell.find(',') != std::string::npos;
            cells.push_back(cell == "null" ? "" : has_comma ? cell : replace_all(cell, "\"", ""));
        }
        text += join(cells, ",") + "\n";
    }
    return text;
}

class CompareCommand : public Command {
public:
    void declare(Options& options) override {
        static constexpr std::array<std::string_view, 3> formats{"table", "json", "csv"};
        FitOptions& fit = contact_.fit;
        options.path("MODEL", model_.path, "A model file").required();
        options.choice("--for", fit.purpose, fit_purpose_names, "What the collider is for (default shots)");
        options.choice("--format", format_, formats, "The output format");
        options.optional(engine_, [&](std::size_t& index) -> auto& {
            return options.choice("--engine", index, physics_engine_names,
                                  "The engine to time (default hitlab's own for shots, Bullet for contact)");
        });
        ops::declare_tolerance(options, fit.tolerance);
        ops::declare_max_gap(options, fit.max_gap);
        options.shapes(fit.shapes, "For contact: the allowed shape types (default box,hull,capsule,sphere)");
        options.integer("--parts", fit.parts, 1, FitOptions::max_parts, "For contact: the maximum number of parts");
        options.integer("--copies", contact_.copies, 1, 2000,
                        "For contact: the number of bodies in the simulated pile");
        options.import(import_);
    }

    [[nodiscard]] Result<> check() const override {
        const FitOptions& fit = contact_.fit;
        const ContactComparisonOptions defaults;
        const bool has_any = fit.max_gap > 0 || !fit.shapes.empty() || fit.parts != defaults.fit.parts ||
                             contact_.copies != defaults.copies;
        if (fit.purpose == FitPurpose::shots && has_any)
            return fail("--max-gap, --shapes, --parts and --copies need --for contact");
        return {};
    }

    Result<> run() override {
        if (engine_) {
            HITLAB_TRY(engine, find_physics_engine(physics_engine_names[*engine_]));
            contact_.engine = engine;
        }
        const bool is_for_contact = contact_.fit.purpose == FitPurpose::contact;
        ops::Report loading;
        HITLAB_TRY(asset, model_.load(import_, loading));
        warn(loading.warnings);
        return model_.about(is_for_contact ? for_contact(*asset) : for_shots(*asset));
    }

private:
    enum class Format : std::uint8_t { table, json, csv };

    [[nodiscard]] Result<> for_shots(const Asset& asset) const {
        HITLAB_TRY(comparison, compare_with_progress(asset.surface(), contact_.fit.tolerance));
        const PhysicsEngine* engine = contact_.engine;
        if (engine) HITLAB_CHECK(retime_in(comparison, *engine, asset.bounds(), TerminalProgress("Timing").get()));
        print_as_asked(shots_table(comparison), shots_records(comparison),
                       {{"engine", engine ? engine->name : "hitlab"}, {"recommendation", comparison.advice}});
        return {};
    }

    [[nodiscard]] Result<> for_contact(const Asset& asset) const {
        HITLAB_TRY(comparison,
                   compare_for_contact(asset.solid_surface(), contact_, TerminalProgress("Comparing").get()));
        print_as_asked(contact_table(comparison), contact_records(comparison),
                       {{"engine", comparison.engine->name},
                        {"copies", comparison.copies},
                        {"max_gap", comparison.candidates[0].checks.max_gap},
                        {"recommendation", comparison.advice}});
        return {};
    }

    void print_as_asked(const std::string& table, const std::vector<Json::Members>& records,
                        Json::Members heading) const {
        if (format_ == Format::table) return print(table);
        if (format_ == Format::csv) return print(records_csv(records));
        std::vector<Json> list;
        for (const Json::Members& record : records) list.push_back(Json::object(record));
        heading.emplace_back("colliders", Json::list(list));
        print(Json::document(heading).text() + "\n");
    }

    ops::ModelInput model_;
    ImportOptions import_;
    Format format_ = Format::table;
    std::optional<std::size_t> engine_;
    ContactComparisonOptions contact_;
};

}  // namespace

CommandPtr compare_command() {
    return std::make_unique<CompareCommand>();
}

}  // namespace hitlab::cli
