#include "core/ops/batch.hpp"

#include <set>

#include "core/base/text.hpp"
#include "core/convert/collider_import.hpp"
#include "core/io/csv.hpp"
#include "core/io/image_file.hpp"
#include "core/io/system.hpp"
#include "core/ops/batch/output_folder.hpp"

namespace hitlab::ops {

/// Builds a batch's summary.csv and contact sheet, each with the worst models first.
class BatchSummary {
public:
    void add(const BatchRow& row, ModelReview review);

    /// `with_checks` adds the columns of the contact checks.
    [[nodiscard]] std::string csv(bool with_checks) const;
    [[nodiscard]] Image sheet(std::string_view title) const;

private:
    /// Both vectors are sorted worst first.
    std::vector<BatchRow> rows_;
    std::vector<ModelReview> reviews_;
};

namespace {

constexpr std::string_view summary_file_name = "summary.csv";
constexpr std::string_view sheet_file_name = "sheet.png";

/// Writes colliders into an output folder, in one format.
class BatchWriter {
public:
    explicit BatchWriter(const BatchRequest& request) : output(request.out_folder), to_(request.to) {}

    OutputFolder output;

    /// Unity compiles only one copy of the importer, so it is written once, and not beside each collider.
    Result<> begin(const Path& models, std::vector<std::string>& warnings) {
        HITLAB_CHECK(output.begin(models));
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
        ExportSettings to = to_;
        to.options.with_importer = false;
        if (!asset && to.options.name.empty()) to.options.name = path.stem().stem().string();
        return to.prepare(collider, asset, path);
    }

    const ExportSettings& to_;
};

std::string shortfall_of(const ModelReview& review) {
    if (review.fit.is_accepted || !review.falls_short()) return "";
    return review.card && !review.card->passes() ? review.card->contact.faults() : "missed the goal";
}

/// Stores the review's fit, and writes its collider.
Result<> write_row(BatchRow& row, const ModelReview& review, const ReviewOptions& options, BatchWriter& writer) {
    if (!review.problem.empty()) return fail("{}", review.problem);
    const StoredFit& fit = review.fit;
    // Copy a fit from another store into the output folder's, but never overwrite a choice with a fit that ignored it.
    std::vector<std::string> reported_already;
    const FitStore store({writer.output.path()});
    const auto own = store.read(row.model, options.defaults, reported_already);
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
    if (fit.is_chosen() && fit.settings != options.defaults && options.reuse != Reuse::only)
        row.warnings.emplace_back("its collider was settled in a review, and does not follow these options");
    return {};
}

bool is_still_wanted(Progress* progress, std::size_t done, std::size_t count) {
    return keep_going(progress, static_cast<double>(done) / static_cast<double>(count));
}

BatchReport report_on(const FileList& list) {
    return {{list.warnings}, {}, list.left_out, list.others};
}

bool holds_a_collider(const Path& path) {
    if (extension_of(path) != ".json") return false;
    // A damaged collider file is recognised by its name, so that it is reported.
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

Result<BatchReport> fit_folder(const BatchRequest& request, Progress* progress) {
    const Path& folder = request.folder;
    const Path& out_folder = request.out_folder;
    HITLAB_TRY(models, models_below(folder, out_folder));
    BatchReport batch = report_on(models);
    BatchWriter writer(request);
    writer.will_read(folder, models.files);
    HITLAB_CHECK(writer.begin(folder, batch.warnings));
    std::vector<Path> stores = request.stores;
    stores.insert(stores.end(), {out_folder, folder});
    const FitStore store(stores);
    const ReviewOptions reviewing{.defaults = request.settings, .reuse = request.reuse, .format = request.to.format};
    if (request.reuse != Reuse::only) HITLAB_CHECK(FitStore({out_folder}).write_settings(reviewing.defaults));

    const std::vector<Path> stems = output_stems(models.files);
    BatchSummary summary;
    for (std::size_t i = 0; i < stems.size() && is_still_wanted(progress, i, stems.size()); ++i) {
        ModelReview review = review_model(folder, models.files[i], store, reviewing);
        BatchRow& row = batch.rows.emplace_back(BatchRow{review.model, writer.output_name(stems[i])});
        row.warnings = review.warnings;
        if (const Result<> done = write_row(row, review, reviewing, writer); !done) row.problem = done.error().message;
        summary.add(row, std::move(review));
        if (request.on_row) request.on_row(row, stems.size());
    }
    HITLAB_CHECK(writer.output.finish());
    if (batch.rows.size() < stems.size()) return fail("cancelled");

    const bool with_checks = request.settings.options.purpose == FitPurpose::contact;
    batch.summary = out_folder / summary_file_name;
    batch.sheet = out_folder / sheet_file_name;
    // A spreadsheet may have locked the table. The sheet is still written then.
    const Result<> tabled = writer.output.replace(batch.summary, summary.csv(with_checks), batch.warnings);
    const Image sheet = summary.sheet(path_text(writer.output.models().filename()));
    HITLAB_CHECK(writer.output.replace(batch.sheet, png_bytes(sheet), batch.warnings));
    HITLAB_CHECK(writer.output.finish());
    if (!tabled) return fail("{}; the other files are written", tabled.error().message);
    return batch;
}

Result<BatchReport> export_folder(const BatchRequest& request, Progress* progress) {
    const Path& folder = request.folder;
    const Path& out_folder = request.out_folder;
    HITLAB_TRY(list, files_below(folder, [&](const Path& below) {
                   return same_file(below, out_folder) || OutputFolder::holds_only_output(below);
               }));
    list.others += std::erase_if(list.files, [&](const Path& file) { return !holds_a_collider(folder / file); });
    const Path models = OutputFolder::holds_only_output(folder) ? OutputFolder(folder).models() : folder;
    // Collider files that lie among the models are an earlier export of the stored fits, which a review may have
    // changed.
    if (const std::optional<FitSettings> defaults = FitStore({folder}).read_settings(list.warnings)) {
        BatchRequest from_store = request;
        from_store.folder = models;
        from_store.settings = *defaults;
        from_store.stores.push_back(folder);
        if (list.files.empty() || models == folder) return fit_folder(from_store, progress);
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

    BatchReport batch = report_on(list);
    BatchWriter writer(request);
    writer.will_read(folder, list.files);
    writer.will_read(models, model_files);
    HITLAB_CHECK(writer.begin(models, batch.warnings));
    for (std::size_t i = 0; i < list.files.size() && is_still_wanted(progress, i, list.files.size()); ++i) {
        const Path stem = Path(list.files[i]).replace_extension();
        BatchRow& row = batch.rows.emplace_back(BatchRow{list.files[i], writer.output_name(stem)});
        if (const Result<> done = export_collider_file(row, folder / list.files[i], model_of[stem], writer); !done)
            row.problem = done.error().message;
        if (request.on_row) request.on_row(row, list.files.size());
    }
    HITLAB_CHECK(writer.output.finish());
    if (batch.rows.size() < list.files.size()) return fail("cancelled");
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

constexpr std::array<std::string_view, 4> status_names{"fitted", "unchanged", "failed", "exported"};
/// A sheet of twelve by twelve tiles is about 2,800 pixels wide. Beyond that, the best models are left out.
constexpr std::size_t max_sheet_tiles = 144;

std::string check_cells(const BatchRow& row, const ModelReview& review) {
    if (!review.card || !review.problem.empty()) return ",,,,,,,,,,";
    const ContactReport& contact = review.card->contact;
    std::string cells = fmt::format(",{},{},{},{},{}", review.card->passes(), contact.max_gap, contact.gap,
                                    contact.bulge, contact.uncovered);
    for (const std::optional<bool>& passed :
         {contact.stands, contact.top, contact.openings, std::optional(!contact.crooked)})
        cells += passed ? fmt::format(",{}", *passed) : ",";
    return fmt::format("{},{}", cells, row.is_accepted);
}

}  // namespace

Json BatchReport::to_json() const {
    const auto count = [&](BatchRow::Status status) { return std::ranges::count(rows, status, &BatchRow::status); };
    std::vector<std::string> names;
    for (const Path& file : left_out) names.push_back(file.generic_string());
    Json::Members members{{"fitted", count(BatchRow::Status::fitted)},
                          {"unchanged", count(BatchRow::Status::unchanged)},
                          {"failed", count(BatchRow::Status::failed)},
                          {"exported", count(BatchRow::Status::exported)},
                          {"left_out", Json::array(names)},
                          {"other_files", other_files}};
    if (!summary.empty()) members.insert(members.end(), {{"summary", summary.string()}, {"sheet", sheet.string()}});
    return Json::object(members);
}

Result<BatchReport> run(const BatchRequest& request, Progress* progress) {
    Result<BatchReport> batch = check_and_run(request, [&] {
        return request.reuse == Reuse::only ? export_folder(request, progress) : fit_folder(request, progress);
    });
    if (batch) batch->shortfall = batch_shortfall(request, *batch);
    return batch;
}

void BatchSummary::add(const BatchRow& row, ModelReview review) {
    review.asset.reset();
    if (row.status == BatchRow::Status::failed) review.problem = row.problem;
    // Models with checks are not sorted by agreement, so those that pass stay in name order.
    const auto badness = [](const ModelReview& each) {
        return std::pair(each.rank(), each.card || !each.problem.empty() ? 0 : each.fit.result.score.agreement);
    };
    const auto place = std::ranges::upper_bound(reviews_, badness(review), {}, badness) - reviews_.begin();
    rows_.insert(rows_.begin() + place, row);
    reviews_.insert(reviews_.begin() + place, std::move(review));
    if (reviews_.size() > max_sheet_tiles) reviews_[std::max<std::size_t>(place, max_sheet_tiles)].picture.reset();
}

std::string BatchSummary::csv(bool with_checks) const {
    std::string text = "model,status,kind,parts,agreement,phantom,leak,seconds,output,problem";
    text += with_checks ? ",passes,max_gap,gap,bulge,uncovered,stands,top,openings,straight,accepted\n" : "\n";
    for (std::size_t i = 0; i < rows_.size(); ++i) {
        const BatchRow& row = rows_[i];
        const std::string figures =
            row.status == BatchRow::Status::failed
                ? ",,,,,,"
                : fmt::format("{},{},{},{},{},{:.3f},{}", row.kind, row.parts, row.score.agreement, row.score.phantom,
                              row.score.leak, row.seconds, csv_text(with_slashes(row.output)));
        text += fmt::format("{},{},{},{}{}\n", csv_text(row.model.generic_string()),
                            status_names[static_cast<std::size_t>(row.status)], figures, csv_text(row.problem),
                            with_checks ? check_cells(row, reviews_[i]) : "");
    }
    return text;
}

Image BatchSummary::sheet(std::string_view title) const {
    std::vector<SheetTile> tiles;
    std::set<ShapeType> types;
    for (const ModelReview& review : std::span(reviews_).first(std::min(reviews_.size(), max_sheet_tiles))) {
        tiles.push_back(review.tile());
        if (review.fit.is_accepted) tiles.back().verdict += "; accepted";
        if (review.looks_like_millimetres) tiles.back().verdict += "; in mm?";
        if (!review.problem.empty()) continue;
        for (const Shape& part : review.fit.result.collider->parts()) types.insert(type_of(part));
    }
    std::string heading = fmt::format("{} · {}", title, review_summary(reviews_));
    if (tiles.size() < reviews_.size()) heading += fmt::format(" · the worst {} are shown", tiles.size());
    return paint_sheet(heading, tiles, std::vector(types.begin(), types.end()));
}

}  // namespace hitlab::ops
