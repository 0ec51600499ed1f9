#include "core/ops/batch.hpp"

#include <set>

#include "core/base/text.hpp"
#include "core/convert/collider_import.hpp"
#include "core/io/image_file.hpp"
#include "core/io/models/godot/project.hpp"
#include "core/io/system.hpp"
#include "core/ops/batch/output_folder.hpp"
#include "core/ops/batch/summary.hpp"

namespace hitlab::ops {

namespace {

constexpr std::string_view summary_file_name = "summary.csv";
constexpr std::string_view sheet_file_name = "sheet.png";

bool holds_a_collider(const Path& path) {
    if (extension_of(path) != ".json") return false;
    // A damaged collider file is recognised by its name, so that it is reported.
    const auto document = read_text(path).and_then(JsonDocument::parse);
    if (!document) return path.stem().extension() == ".collider";
    const JsonView root = document->root();
    return root.is_object() && root["parts"] && root["format"].string("hitlab-collider") == "hitlab-collider";
}

/// Writes colliders into an output folder, in one format.
class BatchWriter {
public:
    explicit BatchWriter(const BatchRequest& request) : output(request.out_folder), to_(request.to) {}

    OutputFolder output;

    /// Unity compiles only one copy of the importer, so it is written once, and not beside each collider.
    Result<> begin(const Path& models, std::vector<std::string>& warnings) {
        HITLAB_CHECK(output.begin(models));
        if (to_.format) HITLAB_CHECK(FitStore({output.path()}).write_export_options(*to_.format, to_.options));
        if (!to_.format || !to_.format->importer_for || !to_.options.with_importer) return {};
        OutputFile importer = to_.format->importer_for(output.path());
        if (read_bytes(importer.path) == importer.bytes) return {};
        HITLAB_TRY(notes, write_export({{std::move(importer)}}));
        warnings.insert(warnings.end(), notes.begin(), notes.end());
        return {};
    }

    /// Protects `files`, which are relative to `folder`, from being overwritten. Call it before any write, because an
    /// output may be a link to a later input.
    void will_read(const Path& folder, std::span<const Path> files) {
        for (const Path& file : files) output.guard.add(std::array{folder / file});
    }

    [[nodiscard]] Path output_name(Path stem) const { return stem += to_.format ? to_.format->extension : ".json"; }

    /// Sets the row's status to `unchanged` or `exported`. `source` is the full path of the model, or of the collider
    /// file if `asset` is null.
    Result<> write(BatchRow& row, const Path& source, const Collider& collider, const AssetPtr& asset,
                   std::optional<BodyType> body = {}) {
        if (asset) output.guard.add(asset->model().side_files);
        HITLAB_TRY(exported, prepare(output.path() / row.output, collider, asset, body));
        if (!to_.format && asset && !output.is_as_written(row.output)) {
            // A fingerprint that the file lacked is no reason to replace the user's edits of it.
            std::string bare = collider_file_text(collider, asset->source().options);
            if (output.was_written_as(row.output, bare)) exported.files.back().bytes = std::move(bare);
        }
        HITLAB_TRY(changed, output.write(source, std::move(exported.files), row.warnings));
        row.warnings.insert(row.warnings.end(), exported.notes.begin(), exported.notes.end());
        row.status = changed ? BatchRow::Status::exported : BatchRow::Status::unchanged;
        row.parts = collider.parts().size();
        return {};
    }

    /// Returns the collider file that an earlier batch wrote for a row if the user has edited it since, or else null.
    [[nodiscard]] Result<ColliderPtr> edited_collider(BatchRow& row, const Asset& model) const {
        const Path name = Path(row.output).replace_extension(".json"), path = output.path() / name;
        std::error_code ignored;
        if (name == row.output || !output.has_written(name) || !exists(path, ignored) || output.is_as_written(name))
            return nullptr;
        if (!holds_a_collider(path)) return nullptr;
        HITLAB_TRY(file, open_collider_for(path, model.source().options));
        HITLAB_CHECK(check_model_is_unchanged(file, path, model));
        row.warnings.push_back(fmt::format("{} was edited, so it is exported in place of the fit", path.string()));
        return file.collider;
    }

    /// Returns whether a batch has also written `stem` in another format.
    [[nodiscard]] bool has_other_formats(const Path& stem) const {
        return std::ranges::any_of(export_formats(), [&](const ExportFormat& format) {
            const Path name = Path(stem) += format.extension;
            return name != output_name(stem) && output.is_as_written(name);
        });
    }

private:
    [[nodiscard]] Result<Exported> prepare(const Path& path, const Collider& collider, const AssetPtr& asset,
                                           std::optional<BodyType> body) const {
        ExportSettings to = to_;
        if (body) to.options.body.type = body;
        to.options.with_importer = false;
        if (!asset && to.options.name.empty()) to.options.name = path.stem().stem().string();
        return to.prepare(collider, asset, path);
    }

    const ExportSettings& to_;
};

std::string shortfall_of(const ModelReview& review) {
    if (review.fit.is_accepted || !review.falls_short()) return "";
    return review.card && !review.card->passes()
               ? std::string(trim(review.card->contact.faults() + " " + review.fit.result.remedy))
               : "missed the goal";
}

/// Stores the review's fit, and writes its collider.
Result<> write_row(BatchRow& row, const ModelReview& review, const ReviewOptions& options, BatchWriter& writer) {
    const FitStore store({writer.output.path()});
    if (review.moved) {
        HITLAB_CHECK(store.move(*review.moved, row.model));
        row.renamed_from = review.moved->from;
    }
    if (!review.problem.empty()) return fail("{}", review.problem);
    if (review.is_outdated())
        return fail(
            "it has changed, and the parts that were placed by hand no longer pass its checks, so they are not "
            "exported. Review it with: hitlab {}",
            writer.output.path().string());
    const StoredFit& fit = review.fit;
    // Copy a fit from another store into the output folder's, but never overwrite a choice with a fit that ignored it.
    std::vector<std::string> reported_already;
    HITLAB_TRY(own, store.read(row.model, options.defaults, reported_already));
    const bool is_there = !review.is_new && own.chosen_at == fit.chosen_at && own.settings == fit.settings &&
                          own.geometry == fit.geometry && own.collider_text == fit.collider_text;
    if (!is_there && !(options.reuse == Reuse::never && own.is_chosen() && !fit.is_by_hand))
        HITLAB_CHECK(store.write(row.model, fit));

    HITLAB_TRY(edited, writer.edited_collider(row, *review.asset));
    HITLAB_CHECK(writer.write(row, writer.output.models() / row.model, edited ? *edited : *fit.result.collider,
                              review.asset, fit.settings.body));
    if (review.is_new && !fit.is_by_hand) row.status = BatchRow::Status::fitted;
    row.kind = name_of(fit.result.kind);
    if (fit.settings.options.purpose == FitPurpose::contact) row.kind = "contact";
    if (fit.is_by_hand) row.kind = "edited";
    row.score = fit.result.score;
    row.seconds = fit.result.seconds;
    row.problem = shortfall_of(review);
    row.is_accepted = fit.is_accepted;
    row.has_changed = review.has_changed;
    if (fit.is_chosen() && fit.settings != options.defaults && options.reuse != Reuse::only)
        row.warnings.emplace_back("it has its own settings from a review, and does not follow these options");
    return {};
}

bool is_still_wanted(Progress* progress, std::size_t done, std::size_t count) {
    return keep_going(progress, static_cast<double>(done) / static_cast<double>(count));
}

BatchReport report_on(const FileList& list) {
    return {{list.warnings}, {}, list.left_out, list.others};
}

void note(const BatchRequest& request, const std::string& sentence) {
    if (request.on_note) request.on_note(sentence);
}

std::vector<std::string> options_not_in(std::vector<std::string> options, const std::vector<std::string>& others) {
    std::erase_if(options, [&](const std::string& option) { return std::ranges::count(others, option) > 0; });
    return options;
}

/// Says which stored fits the request's options make invalid. `models` is sorted.
void announce_refits(const BatchRequest& request, std::span<const StoreEntry> entries, std::span<const Path> models) {
    if (request.reuse != Reuse::if_valid) return;
    const std::vector<std::string> now = request.settings.spelled();
    std::map<std::vector<std::string>, std::size_t> counts;
    for (const auto& [model, fit] : entries) {
        if (fit && !fit->is_chosen() && fit->settings != request.settings && std::ranges::binary_search(models, model))
            ++counts[fit->settings.spelled()];
    }
    for (const auto& [before, count] : counts) {
        const std::vector<std::string> added = options_not_in(now, before), dropped = options_not_in(before, now);
        std::string change = added.empty() ? "" : ": now with " + join(added, " ");
        if (!dropped.empty())
            change += fmt::format("{} no longer with {}", added.empty() ? ":" : ", and", join(dropped, " "));
        note(request, fmt::format("Fitting {} again, as the options have changed{}.", counted(count, "model"), change));
    }
}

/// Removes the outputs of models that are gone from the batch's folder, or whose outputs now have other names.
/// `stems` has the present models, and `spared` the models that are gone but whose outputs must stay.
void remove_stale_outputs(const BatchRequest& request, const std::map<Path, Path>& stems, const std::set<Path>& spared,
                          BatchWriter& writer, BatchReport& batch) {
    std::set<Path> written;
    for (const BatchRow& row : batch.rows) {
        if (row.status != BatchRow::Status::failed) written.insert(row.model);
    }
    const auto is_stale = [&](const Path& source, const Path& output) {
        const Path model = source.lexically_relative(writer.output.models());
        if (model.empty() || *model.begin() == ".." || spared.contains(model)) return false;
        if (const auto stem = stems.find(model); stem != stems.end())
            return written.contains(model) && Path(output).replace_extension() != stem->second;
        std::error_code error;
        return !exists(source, error) && !error;
    };
    batch.removed = writer.output.remove_stale(is_stale, batch.warnings);
    for (const Path& output : batch.removed)
        note(request, fmt::format("Removed {}, which is no longer the output for a model.", output.string()));
}

/// Warns of parts by hand that no model has now, unless an earlier batch has removed their output and said so.
void warn_of_unclaimed_parts(std::span<const StoreEntry> choices, BatchReport& batch) {
    for (const auto& [model, fit] : choices) {
        const auto is_its_output = [stem = output_stems(std::array{model})[0]](Path output) {
            return output.replace_extension() == stem;
        };
        if (!fit || !fit->is_by_hand || std::ranges::none_of(batch.removed, is_its_output)) continue;
        if (std::ranges::count(batch.rows, model, &BatchRow::renamed_from) > 0 ||
            std::ranges::count(batch.rows, model, &BatchRow::model) > 0)
            continue;
        batch.warnings.push_back(
            fmt::format("{} is gone, and no new model has its triangles. The parts that were placed on it by hand stay "
                        "stored, and come back with that name or those triangles",
                        model.string()));
    }
}

Result<BatchReport> fit_folder(const BatchRequest& request, Progress* progress) {
    const Path& folder = request.folder;
    const Path& out_folder = request.out_folder;
    HITLAB_TRY(models, models_below(folder, out_folder));
    BatchReport batch = report_on(models);
    std::vector<Path> stores = request.stores;
    stores.insert(stores.end(), {out_folder, folder});
    const FitStore store(stores);
    std::vector<StoreEntry> entries = store.read_all(request.settings);
    announce_refits(request, entries, models.files);
    const ReviewOptions reviewing{.defaults = request.settings,
                                  .reuse = request.reuse,
                                  .to = request.to,
                                  .choices = choices_among(std::move(entries)),
                                  .on_doubt = request.on_doubt};
    BatchWriter writer(request);
    writer.will_read(folder, models.files);
    HITLAB_CHECK(writer.begin(folder, batch.warnings));
    if (request.reuse != Reuse::only) HITLAB_CHECK(FitStore({out_folder}).write_settings(reviewing.defaults));

    const std::vector<Path> stems = output_stems(models.files);
    std::map<Path, Path> stem_of;
    std::set<Path> spared;
    std::size_t left_behind = 0;
    BatchSummary summary;
    for (std::size_t i = 0; i < stems.size() && is_still_wanted(progress, i, stems.size()); ++i) {
        ModelReview review = review_model(folder, models.files[i], store, reviewing);
        BatchRow& row = batch.rows.emplace_back(BatchRow{review.model, writer.output_name(stems[i])});
        row.warnings = review.warnings;
        if (const Result<> done = write_row(row, review, reviewing, writer); !done) row.problem = done.error().message;
        stem_of[row.model] = stems[i];
        if (row.status == BatchRow::Status::failed) spared.insert({review.damaged, row.renamed_from});
        if (row.status == BatchRow::Status::fitted && writer.has_other_formats(stems[i])) ++left_behind;
        summary.add(row, std::move(review));
        if (request.on_row) request.on_row(row, stems.size());
    }
    if (batch.rows.size() == stems.size()) remove_stale_outputs(request, stem_of, spared, writer, batch);
    HITLAB_CHECK(writer.output.finish());
    if (batch.rows.size() < stems.size()) return fail("cancelled");
    summary.check_joins(batch.rows);
    warn_of_unclaimed_parts(*reviewing.choices, batch);
    if (left_behind > 0)
        batch.warnings.push_back(
            fmt::format("{} also has the earlier colliders of {} in another format; to renew them, "
                        "run this with that format",
                        out_folder.string(), counted(left_behind, "model")));

    const bool with_checks = request.settings.options.purpose == FitPurpose::contact;
    batch.summary = out_folder / summary_file_name;
    batch.sheet = out_folder / sheet_file_name;
    // A spreadsheet may have locked the table. The sheet is still written then.
    const Result<> tabled = writer.output.replace(batch.summary, summary.csv(with_checks), batch.warnings);
    const Image sheet = summary.sheet(path_text(writer.output.models().filename()));
    HITLAB_CHECK(writer.output.replace(batch.sheet, png_bytes(sheet), batch.warnings));
    // Godot would import the table as translations.
    const bool is_for_godot = !godot::project_above(out_folder).empty();
    for (Path report : is_for_godot ? std::vector{batch.summary, batch.sheet} : std::vector<Path>())
        HITLAB_CHECK(writer.output.guard.write(report += ".import", "[remap]\n\nimporter=\"skip\"\n"));
    HITLAB_CHECK(writer.output.finish());
    if (!tabled) return fail("{}; the other files are written", tabled.error().message);
    return batch;
}

/// A folder of collider files, and what is known of their models.
struct ColliderFolder {
    /// It is empty unless a batch has written the folder.
    OutputFolder record;
    Path models;
    /// A collider file belongs to the model that a batch would name it after. The key is that name without ".json".
    std::map<Path, Path> model_of;
};

Result<> export_without_model(BatchRow& row, const ColliderFile& file, const ColliderFolder& from,
                              const BatchRequest& request, BatchWriter& writer) {
    const Path path = request.folder / row.model;
    const bool had_a_model = !file.model_fingerprint.empty();
    const bool is_named_after_it = had_a_model && row.model.stem().extension() == ".collider";
    if (!request.is_forced && (is_named_after_it || from.record.has_written(row.model)))
        return fail(
            "{}: its model is not in {}. If that was renamed or deleted, fit the folder again or delete this "
            "file; to export it without a model, add --force",
            path.string(), from.models.string());
    if (had_a_model && !request.is_forced)
        row.warnings.emplace_back(
            "it is exported without its model; for that, it must lie beside the model as NAME.collider.json");
    return writer.write(row, real_path(request.folder) / row.model, *file.collider, nullptr);
}

Result<> export_collider_file(BatchRow& row, const ColliderFolder& from, const BatchRequest& request,
                              BatchWriter& writer) {
    const Path path = request.folder / row.model;
    HITLAB_TRY(file, open_collider(path));
    row.warnings = file.warnings;
    const auto found = from.model_of.find(Path(row.model).replace_extension());
    if (found == from.model_of.end()) return export_without_model(row, file, from, request, writer);
    const Path& model = found->second;
    const Path source = writer.output.models() / model;

    // A file that is as a batch wrote it is a copy of the stored fit, which a review may have changed since.
    const FitStore store({request.folder, from.models});
    if (!request.is_forced && from.record.is_as_written(row.model)) {
        const ModelReview stored = find_collider(from.models, model, store, {.reuse = Reuse::only});
        if (stored.problem.empty())
            return writer.write(row, source, *stored.fit.result.collider, stored.asset, stored.fit.settings.body);
        if (stored.has_changed || !stored.damaged.empty()) return fail("{}", stored.problem);
    }
    HITLAB_TRY(asset,
               load_asset(from.models / model, file.import.value_or(ImportOptions()), nullptr, Textures::on_demand));
    if (!request.is_forced) HITLAB_CHECK(check_model_is_unchanged(file, path, *asset));
    return writer.write(row, source, *file.collider, asset);
}

Result<BatchReport> export_folder(const BatchRequest& request, Progress* progress) {
    const Path& folder = request.folder;
    const Path& out_folder = request.out_folder;
    HITLAB_TRY(list, files_below(folder, [&](const Path& below) {
                   return same_file(below, out_folder) || OutputFolder::holds_only_output(below);
               }));
    list.others += std::erase_if(list.files, [&](const Path& file) { return !holds_a_collider(folder / file); });
    ColliderFolder from{OutputFolder(folder), folder};
    if (OutputFolder::holds_only_output(folder)) from.models = from.record.models();
    const std::vector<Path> models = models_below(from.models, out_folder).value_or(FileList()).files;
    if (models.empty() && !from.record.models().empty() && (!request.is_forced || list.files.empty()))
        return fail(
            "{}: its models are no longer in {}. Move them back, or say where they are now with: hitlab fit "
            "MODELS --out-dir {}",
            folder.string(), from.models.string(), folder.string());

    // Collider files that lie among the models are an earlier export of the stored fits, which a review may have
    // changed.
    const FitStore store({folder});
    if (store.is_in_use() && (list.files.empty() || (from.models == folder && !request.is_forced))) {
        BatchRequest from_store = request;
        HITLAB_TRY(defaults, store.read_settings(list.warnings));
        from_store.folder = from.models;
        from_store.settings = defaults;
        from_store.stores.push_back(folder);
        return fit_folder(from_store, progress);
    }
    if (list.files.empty()) {
        list.warnings.insert(list.warnings.begin(), "there are no collider files in it, and no fits");
        return fail("{}: {}", folder.string(), join(list.warnings, "; "));
    }

    const std::vector<Path> stems = output_stems(models);
    for (std::size_t i = 0; i < stems.size(); ++i) from.model_of[stems[i]] = models[i];
    BatchReport batch = report_on(list);
    BatchWriter writer(request);
    writer.will_read(folder, list.files);
    writer.will_read(from.models, models);
    HITLAB_CHECK(writer.begin(from.models, batch.warnings));
    bool has_failed = false;
    for (std::size_t i = 0; i < list.files.size() && is_still_wanted(progress, i, list.files.size()); ++i) {
        const Path stem = Path(list.files[i]).replace_extension();
        BatchRow& row = batch.rows.emplace_back(BatchRow{list.files[i], writer.output_name(stem)});
        if (const Result<> done = export_collider_file(row, from, request, writer); !done)
            row.problem = done.error().message;
        has_failed |= row.status == BatchRow::Status::failed;
        if (request.on_row) request.on_row(row, list.files.size());
    }
    const bool is_complete = batch.rows.size() == list.files.size();
    if (is_complete && !has_failed) remove_stale_outputs(request, {}, {}, writer, batch);
    HITLAB_CHECK(writer.output.finish());
    if (!is_complete) return fail("cancelled");
    return batch;
}

/// An export fails only for a collider that cannot be written; a fit also for one that misses its goal.
std::string batch_shortfall(const BatchRequest& request, const BatchReport& batch) {
    if (request.reuse == Reuse::only) {
        const std::size_t failed = std::ranges::count(batch.rows, BatchRow::Status::failed, &BatchRow::status);
        return failed == 0 ? "" : counted(failed, "collider") + " could not be exported";
    }
    const std::size_t missed =
        std::ranges::count_if(batch.rows, [](const BatchRow& row) { return !row.problem.empty(); });
    if (missed == 0) return "";
    return fmt::format("{} failed or missed the goal; see {}, or review them with: hitlab {}", counted(missed, "model"),
                       batch.summary.string(), request.out_folder.string());
}

}  // namespace

Json BatchReport::to_json() const {
    const auto count = [&](BatchRow::Status status) { return std::ranges::count(rows, status, &BatchRow::status); };
    const auto names_of = [](const std::vector<Path>& files) {
        std::vector<std::string> names;
        names.reserve(files.size());
        for (const Path& file : files) names.push_back(file.generic_string());
        return Json::array(names);
    };
    Json::Members members{{"fitted", count(BatchRow::Status::fitted)},
                          {"unchanged", count(BatchRow::Status::unchanged)},
                          {"failed", count(BatchRow::Status::failed)},
                          {"exported", count(BatchRow::Status::exported)},
                          {"left_out", names_of(left_out)},
                          {"other_files", other_files},
                          {"removed", names_of(removed)}};
    if (!summary.empty()) members.insert(members.end(), {{"summary", summary.string()}, {"sheet", sheet.string()}});
    return Json::object(members);
}

Result<std::string> inherit_stored_options(const Path& folder, const Path& out_folder, FitSettings* settings,
                                           ExportSettings& to, const Options& table,
                                           std::vector<std::string>& warnings) {
    const auto spelled = [&] {
        std::vector<std::string> words = to.spelled();
        if (settings) std::ranges::copy(settings->spelled(), std::back_inserter(words));
        return words;
    };
    const auto damaged = [](const Error& error) {
        return fail("{}. It holds the folder's options: repair it, delete it, or add --reset-options", error.message);
    };
    const std::vector<std::string> given = spelled();
    const FitStore store({out_folder, folder});
    if (settings) {
        const Result<FitSettings> stored = store.read_settings(warnings);
        if (!stored) return damaged(stored.error());
        settings->inherit(*stored, table);
    }
    if (to.format) {
        const Result<ExportOptions> stored = store.read_export_options(*to.format, warnings);
        if (!stored) return damaged(stored.error());
        to.inherit(*stored, table);
    }
    const std::vector<std::string> inherited = options_not_in(spelled(), given);
    if (inherited.empty()) return "";
    return fmt::format("Using the stored options {}; --reset-options forgets them.", join(inherited, " "));
}

Result<BatchReport> run(const BatchRequest& request, Progress* progress) {
    Result<BatchReport> batch = check_and_run(request, [&] {
        return request.reuse == Reuse::only ? export_folder(request, progress) : fit_folder(request, progress);
    });
    if (batch) batch->shortfall = batch_shortfall(request, *batch);
    return batch;
}

}  // namespace hitlab::ops
