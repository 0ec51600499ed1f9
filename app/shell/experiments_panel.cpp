#include "app/shell/panels.hpp"

#include "app/ui/charts.hpp"
#include "core/base/text.hpp"
#include "core/experiment/report.hpp"
#include "core/io/models/model_file.hpp"

namespace hitlab {
namespace {

constexpr const char* experiment_job = "Running experiment";

Color color_of(Verdict verdict) {
    return std::array{palette::good, palette::warning, rgb(0xff7b7d)}[static_cast<std::size_t>(verdict)];
}

/// Returns the selected object's model if it came from a file, or else null.
AssetPtr chosen_model(const Context& context) {
    const ObjectId active = context.document.active();
    const AssetPtr model = active == no_object ? nullptr : context.scene()[active].model;
    return model && !model->is_built_in() && !model->source().is_missing ? model : nullptr;
}

Result<ExperimentSetup> lab_for(const AssetPtr& model, Progress& progress) {
    HITLAB_TRY(asset, model ? model : load_asset(sample_model()));
    return ExperimentSetup{asset, &progress};
}

void draw_timings_table(const Report& report) {
    if (!ui::begin_table("timings", {{"Engine", 50},
                                     {"Variant", 0},
                                     {" Median", 64},
                                     {" Quartiles", 140},
                                     {report.rows[0].wrong ? " Wrong" : " ", 50}}))
        return;
    for (const Timings& row : report.rows) {
        const Interval spread = quartiles(row.seconds);
        ui::cell(row.engine, palette::muted);
        ui::cell(variant_label(row));
        ui::cell_right(format_seconds(spread.middle));
        ui::cell_right(fmt::format("{} to {}", format_seconds(spread.low), format_seconds(spread.high)),
                       palette::muted);
        ui::cell_right(row.wrong ? fmt::format("{:.1f}%", 100 * *row.wrong) : "");
    }
    ImGui::EndTable();
}

}  // namespace

void ExperimentsPanel::run(Context& context, Window& window) {
    const Experiment& experiment = *all_experiments[chosen_];
    const Result<Window::GlRunner> in_gl = experiment.draws ? window.background_gl() : Window::GlRunner();
    if (!in_gl) return context.notices.tell(Notice::Level::error, in_gl.error().message);
    // A running simulation would disturb the timings.
    playback_.set_playing(false);
    context.jobs.start(experiment_job,
                       [this, &experiment, in_gl = *in_gl, index = chosen_,
                        model = chosen_model(context)](Progress& progress) -> Result<Jobs::Finish> {
                           HITLAB_TRY(lab, lab_for(model, progress));
                           Result<Report> report;
                           const auto measure = [&] { report = experiment.run(lab); };
                           if (in_gl) HITLAB_CHECK(in_gl(measure));
                           if (!in_gl) measure();
                           HITLAB_CHECK(report);
                           return [this, index, found = *report] { reports_[index] = found; };
                       });
}

void ExperimentsPanel::draw_buttons(Context& context, Window& window, Menus& menus) {
    const AssetPtr model = chosen_model(context);
    const bool is_running = context.jobs.find(experiment_job) != nullptr;
    if (ui::button("Run",
                   model ? fmt::format("Run on the selected model, {}.", model->name())
                         : "Run on the sample kettle. To test your own model, select it first.",
                   is_running ? ui::Emphasis::disabled : ui::Emphasis::chosen, ui::px(56)))
        run(context, window);
    ImGui::SameLine();
    if (ui::button("Open its scene", "Replaces the open scene.", ui::enabled_if(!is_running))) {
        const Experiment& experiment = *all_experiments[chosen_];
        menus.open_generated(std::string(experiment.name), [&experiment, model](Progress& progress) {
            return lab_for(model, progress).and_then(experiment.scene);
        });
    }
    const std::optional<Report>& report = reports_[chosen_];
    if (!report) return;
    for (const auto& [label, extension, write] :
         {std::tuple("CSV…", ".csv", &report_csv), {"JSON…", ".json", &report_json}}) {
        ImGui::SameLine();
        if (ui::button(label, "Save the results."))
            context.export_text("Save results", report->name + extension, write(*report));
    }
    ImGui::SameLine(0, ui::px(16));
    ui::choice(page_, {{"Chart"}, {"Findings"}, {"Table"}});
}

void ExperimentsPanel::draw_report(const Report& report) const {
    for (const std::string& engine : report.engines()) {
        ui::text(engine + ":", palette::muted);
        ImGui::SameLine();
        ui::text(name_of(report.verdict(engine)), color_of(report.verdict(engine)));
        ImGui::SameLine(0, ui::px(14));
    }
    ui::note(fmt::format("Times are of {}.", report.unit));
    if (page_ == Page::table) return draw_timings_table(report);
    ImGui::BeginChild("report");
    if (page_ == Page::chart) {
        ui::timing_chart(report, std::max(ImGui::GetContentRegionAvail().y, ui::px(130)));
    } else {
        ui::note(report.claim, palette::text);
        for (const Finding& finding : report.findings) {
            ui::text(name_of(finding.verdict), color_of(finding.verdict));
            ImGui::SameLine(ui::px(88));
            ui::note(fmt::format("{}: {}. Measured: {}", finding.engine, finding.claim, finding.evidence),
                     palette::text);
        }
        for (const std::string& note : report.notes) ui::note(note);
    }
    ImGui::EndChild();
}

void ExperimentsPanel::draw(Context& context, Window& window, Menus& menus) {
    ImGui::BeginChild("list", {ui::px(92), 0});
    for (std::size_t i = 0; i < all_experiments.size(); ++i) {
        ui::swatch(reports_[i] ? color_of(reports_[i]->verdict()) : ui::line_color);
        if (ui::selectable(all_experiments[i]->name, i == chosen_)) chosen_ = i;
        ui::tooltip(all_experiments[i]->claim);
    }
    ImGui::EndChild();
    ImGui::SameLine();
    ImGui::BeginChild("experiment");
    draw_buttons(context, window, menus);
    if (const std::optional<Report>& report = reports_[chosen_]) {
        draw_report(*report);
    } else {
        ui::strong("The claim");
        ui::note(all_experiments[chosen_]->claim, palette::text);
        ui::note(
            "Run it to find out. Its variants take turns, so that background load affects all alike, and the verdict "
            "is "
            "computed from the times.");
    }
    ImGui::EndChild();
}

}  // namespace hitlab
