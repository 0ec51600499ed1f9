#include "core/batch/batch.hpp"

#include "core/base/text.hpp"
#include "core/batch/output_folder.hpp"
#include "core/batch/summary.hpp"
#include "core/convert/collider_import.hpp"
#include "core/io/image_file.hpp"
#include "core/io/system.hpp"

namespace hitlab {
namespace {

/// Writes colliders into an output folder, in the recipe's format.
class BatchWriter {
public:
    BatchWriter(const Path& out_folder, const FitRecipe& recipe) : output(out_folder), recipe_(recipe) {}

    OutputFolder output;

    /// Unity compiles only one copy of the importer, so it is written once, and not beside each collider.
    Result<> begin(const Path& models, std::vector<std::string>& warnings) {
        HITLAB_CHECK(output.begin(models));
        if (!recipe_.format || recipe_.format->name != "unity" || !recipe_.export_options.with_importer) return {};
        OutputFile importer = unity_importer_for(output.path());
        if (read_bytes(importer.path) == importer.bytes) return {};
        HITLAB_TRY(notes, write_export({{std::move(importer)}}));
        warnings.insert(warnings.end(), notes.begin(), notes.end());
        return {};
    }

    /// `files` are relative to `folder`. All are known before the first is read, as a link may lead to a later one.
    void will_read(const Path& folder, std::span<const Path> files) {
        for (const Path& file : files) output.guard.add(std::array{folder / file});
    }

    [[nodiscard]] Path output_name(Path stem) const {
        return stem += recipe_.format ? recipe_.format->extension : ".json";
    }

    /// Sets the row's status to `unchanged` or `exported`. `asset` may be null.
    Result<> write(BatchRow& row, const Collider& collider, const AssetPtr& asset) {
        if (asset) output.guard.add(asset->model().side_files);
        HITLAB_TRY(exported, prepare(output.path() / row.output, collider, asset));
        HITLAB_TRY(changed, output.write(std::move(exported.files), row.warnings));
        row.warnings.insert(row.warnings.end(), exported.notes.begin(), exported.notes.end());
        row.status = changed ? BatchRow::Status::exported : BatchRow::Status::unchanged;
        row.parts = collider.parts().size();
        return {};
    }

private:
    [[nodiscard]] Result<Exported> prepare(const Path& path, const Collider& collider, const AssetPtr& asset) const {
        if (!recipe_.format) return Exported{{{path, collider_file_text(collider, asset->source().options)}}};
        ExportOptions options = recipe_.export_options;
        options.with_importer = false;
        options.model = asset ? &asset->model() : nullptr;
        options.rig = asset ? asset->rig().get() : nullptr;
        options.model_file = asset ? asset->source().path : Path();
        if (options.name.empty()) options.name = asset ? asset->name() : path.stem().stem().string();
        return prepare_export(collider, *recipe_.format, path, options);
    }

    const FitRecipe& recipe_;
};

std::string shortfall_of(const ModelReview& review) {
    if (review.fit.is_accepted || !review.falls_short()) return "";
    return review.card && !review.card->passes() ? review.card->contact.faults() : "missed the goal";
}

/// Stores the review's fit, and writes its collider.
Result<> settle_row(BatchRow& row, const ModelReview& review, const ReviewOptions& options, BatchWriter& writer) {
    if (!review.problem.empty()) return fail("{}", review.problem);
    const StoredFit& fit = review.fit;
    // The output folder gets its own copy of what was found in another store, but no choice there is overwritten
    // for a fit that ignored it.
    std::vector<std::string> reported_already;
    const FitStore store({writer.output.path()});
    const auto own = store.read(row.model, options.usual, reported_already);
    const bool is_there = own && !review.is_new && own->chosen_at == fit.chosen_at && own->settings == fit.settings &&
                          own->geometry == fit.geometry && own->collider_text == fit.collider_text;
    if (!is_there && !(options.reuse == Reuse::never && own && own->is_chosen()))
        HITLAB_CHECK(store.write(row.model, fit));

    HITLAB_CHECK(writer.write(row, *fit.result.collider, review.asset));
    if (review.is_new && !fit.is_by_hand) row.status = BatchRow::Status::fitted;
    row.kind = name_of(fit.result.kind);
    if (fit.settings.options.purpose == FitPurpose::contact) row.kind = "contact";
    if (fit.is_by_hand) row.kind = "edited";
    row.score = fit.result.score;
    row.seconds = fit.result.seconds;
    row.problem = shortfall_of(review);
    row.is_accepted = fit.is_accepted;
    if (review.looks_like_millimetres)
        row.warnings.push_back(
            fmt::format("it is {} across, and looks as if it were in millimetres; if so, use --unit mm",
                        format_metres(review.longest_side)));
    if (fit.is_chosen() && fit.settings != options.usual && options.reuse != Reuse::only)
        row.warnings.emplace_back("its collider was settled in a review, and does not follow these options");
    return {};
}

bool is_still_wanted(const BatchOptions& options, std::size_t done, std::size_t count) {
    return keep_going(options.progress, static_cast<double>(done) / static_cast<double>(count));
}

bool holds_a_collider(const Path& path) {
    if (extension_of(path) != ".json") return false;
    // A damaged one is known by its name, so that it is reported.
    const auto document = read_text(path).and_then(JsonDocument::parse);
    if (!document) return path.stem().extension() == ".collider";
    const JsonView root = document->root();
    return root.is_object() && root["parts"] && root["format"].string("hitlab-collider") == "hitlab-collider";
}

Result<> export_collider_file(BatchRow& row, const Path& file, const Path& model, BatchWriter& writer) {
    HITLAB_TRY(opened, open_collider(file));
    row.warnings = opened.warnings;
    HITLAB_TRY(asset, model.empty()
                          ? AssetPtr()
                          : load_asset(model, opened.import.value_or(ImportOptions()), nullptr, Textures::on_demand));
    return writer.write(row, *opened.collider, asset);
}

}  // namespace

Result<BatchResult> run_batch(const Path& folder, const Path& out_folder, const FitRecipe& recipe,
                              const BatchOptions& options) {
    HITLAB_TRY(models, models_below(folder, out_folder));
    BatchResult batch{{}, models.warnings, models.left_out, models.others};
    BatchWriter writer(out_folder, recipe);
    writer.will_read(folder, models.files);
    HITLAB_CHECK(writer.begin(folder, batch.warnings));
    std::vector<Path> stores = options.stores;
    stores.insert(stores.end(), {out_folder, folder});
    const FitStore store(stores);
    const ReviewOptions reviewing{.usual = {recipe.import, recipe.options, recipe.goal},
                                  .reuse = options.reuse,
                                  .has_cylinders = recipe.format && recipe.format->has_cylinders};
    if (options.reuse != Reuse::only) HITLAB_CHECK(FitStore({out_folder}).write_settings(reviewing.usual));

    const std::vector<Path> stems = output_stems(models.files);
    BatchSummary summary;
    for (std::size_t i = 0; i < stems.size() && is_still_wanted(options, i, stems.size()); ++i) {
        ModelReview review = review_model(folder, models.files[i], store, reviewing);
        BatchRow& row = batch.rows.emplace_back(BatchRow{review.model, writer.output_name(stems[i])});
        row.warnings = review.warnings;
        if (const Result<> settled = settle_row(row, review, reviewing, writer); !settled)
            row.problem = settled.error().message;
        summary.add(row, std::move(review));
        if (options.report) options.report(row, stems.size());
    }
    HITLAB_CHECK(writer.output.finish());
    if (batch.rows.size() < stems.size()) return fail("cancelled");

    const bool with_checks = recipe.options.purpose == FitPurpose::contact;
    // A spreadsheet may hold the table open, which must not cost the picture too.
    const Result<> tabled =
        writer.output.replace(out_folder / summary_file_name, summary.csv(with_checks), batch.warnings);
    const Image sheet = summary.sheet(writer.output.models().filename().string());
    HITLAB_CHECK(writer.output.replace(out_folder / sheet_file_name, png_bytes(sheet), batch.warnings));
    HITLAB_CHECK(writer.output.finish());
    if (!tabled) return fail("{}; the other files are written", tabled.error().message);
    return batch;
}

Result<BatchResult> export_folder(const Path& folder, const Path& out_folder, const ExportFormat& format,
                                  const ExportOptions& export_options, const BatchOptions& options) {
    FitRecipe recipe{.format = &format, .export_options = export_options};
    HITLAB_TRY(list, files_below(folder, [&](const Path& below) {
                   return same_file(below, out_folder) || OutputFolder::holds_only_output(below);
               }));
    list.others += std::erase_if(list.files, [&](const Path& file) { return !holds_a_collider(folder / file); });
    const Path models = OutputFolder::holds_only_output(folder) ? OutputFolder(folder).models() : folder;
    // Among models, collider files are an earlier export of the stored fits, which a review may have changed since.
    if (const std::optional<FitSettings> usual = FitStore({folder}).read_settings(list.warnings)) {
        recipe.options = usual->options;
        BatchOptions from_store = options;
        from_store.reuse = Reuse::only;
        from_store.stores.push_back(folder);
        if (list.files.empty() || models == folder) return run_batch(models, out_folder, recipe, from_store);
    }
    if (list.files.empty()) {
        list.warnings.insert(list.warnings.begin(), "there are no collider files in it, and no fits");
        return fail("{}: {}", folder.string(), join(list.warnings, "; "));
    }

    // A collider file belongs to the model that a batch would name it after.
    std::map<Path, Path> model_of;
    const std::vector<Path> model_files = models_below(models, out_folder).value_or(FileList()).files;
    const std::vector<Path> stems = output_stems(model_files);
    for (std::size_t i = 0; i < stems.size(); ++i) model_of[stems[i]] = models / model_files[i];

    BatchResult batch{{}, list.warnings, list.left_out, list.others};
    BatchWriter writer(out_folder, recipe);
    writer.will_read(folder, list.files);
    writer.will_read(models, model_files);
    HITLAB_CHECK(writer.begin(models, batch.warnings));
    for (std::size_t i = 0; i < list.files.size() && is_still_wanted(options, i, list.files.size()); ++i) {
        const Path stem = Path(list.files[i]).replace_extension();
        BatchRow& row = batch.rows.emplace_back(BatchRow{list.files[i], writer.output_name(stem)});
        if (const Result<> done = export_collider_file(row, folder / list.files[i], model_of[stem], writer); !done)
            row.problem = done.error().message;
        if (options.report) options.report(row, list.files.size());
    }
    HITLAB_CHECK(writer.output.finish());
    if (batch.rows.size() < list.files.size()) return fail("cancelled");
    return batch;
}

}  // namespace hitlab
