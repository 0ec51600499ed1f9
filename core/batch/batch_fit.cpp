#include "core/batch/batch_fit.hpp"

#include "core/base/text.hpp"
#include "core/io/csv.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/models/model_file.hpp"

namespace hitlab {
namespace {

namespace fs = std::filesystem;

/// In the output folder, for each model, what it was last fitted from and how well.
constexpr const char* ledger_name = ".hitlab-fits.json";
constexpr std::array<std::string_view, 3> status_names{"fitted", "unchanged", "failed"};

/// FNV-1a, which unlike std::hash is the same in every build.
std::uint64_t fingerprint(std::string_view bytes, std::uint64_t hash = 0xcbf29ce484222325) {
    for (const char c : bytes) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    return hash;
}

std::string stamp_of(const Path& model, const FitRecipe& recipe) {
    const auto& [import, fit, goal, format, exporting] = recipe;
    std::uint64_t hash = fingerprint(read_bytes(model).value_or(""));
    // A .gltf keeps its geometry in a file beside it.
    if (extension_of(model) == ".gltf")
        hash = fingerprint(read_bytes(Path(model).replace_extension(".bin")).value_or(""), hash);
    return fmt::format("{:x} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {}", hash, import.scale, name_of(import.up),
                       name_of(fit.kind), fit.parts, fit.hull_vertices, fit.triangles, fit.enclose, fit.symmetric,
                       fit.tolerance, fit.effort, goal.agreement.value_or(-1), goal.max_leak.value_or(-1),
                       goal.any_kind, format ? format->name : "collider", exporting.scale,
                       exporting.up ? name_of(*exporting.up) : '-');
}

Result<std::vector<Path>> models_below(const Path& folder, const Path& out_folder) {
    std::vector<Path> models;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
         entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        std::error_code ignored;
        const bool is_hidden = entry->path().filename().string().starts_with('.');
        if (is_hidden || equivalent(entry->path(), out_folder, ignored)) entry.disable_recursion_pending();
        if (!is_hidden && is_model_file(entry->path()) && !entry->is_directory(ignored))
            models.push_back(entry->path().lexically_relative(folder));
    }
    if (error) return fail("{}: cannot list it: {}", folder.string(), error.message());
    if (models.empty()) return fail("{}: there are no model files in it", folder.string());
    std::ranges::sort(models);
    return models;
}

/// The model's own extension stays in the name where two models would otherwise share one output.
Path output_for(const Path& model, std::span<const Path> all, const FitRecipe& recipe) {
    const auto bare = [](const Path& path) { return lower_case(Path(path).replace_extension().string()); };
    Path output = std::ranges::count(all, bare(model), bare) > 1 ? model : Path(model).replace_extension();
    return output += fmt::format(".collider{}", recipe.format ? recipe.format->extension : ".json");
}

std::string summary_csv(std::vector<BatchRow> rows) {
    std::ranges::stable_sort(rows, {}, [](const BatchRow& row) {
        return row.status == BatchRow::Status::failed ? -1 : row.score.agreement;
    });
    std::string text = "model,status,kind,parts,agreement,phantom,leak,seconds,output,problem\n";
    for (const BatchRow& row : rows) {
        const std::string figures =
            row.status == BatchRow::Status::failed
                ? ",,,,,,"
                : fmt::format("{},{},{},{},{},{:.3f},{}", row.kind, row.parts, row.score.agreement, row.score.phantom,
                              row.score.leak, row.seconds, csv_text(row.output.generic_string()));
        text += fmt::format("{},{},{},{}\n", csv_text(row.model.generic_string()),
                            status_names[static_cast<std::size_t>(row.status)], figures, csv_text(row.problem));
    }
    return text;
}

void fit_row(BatchRow& row, const Path& folder, const Path& out_folder, const FitRecipe& recipe) {
    std::error_code ignored;
    create_directories((out_folder / row.output).parent_path(), ignored);
    const Result<FittedFile> fitted = fit_file(folder / row.model, out_folder / row.output, recipe);
    if (!fitted) {
        row.problem = fitted.error().message;
        return;
    }
    const FitResult& result = fitted->result;
    row = {row.model,
           row.output,
           BatchRow::Status::fitted,
           std::string(name_of(result.kind)),
           result.collider->parts().size(),
           result.score,
           result.seconds,
           result.meets_goal ? "" : "missed the goal"};
}

}  // namespace

Result<FittedFile> fit_file(const Path& model, const Path& output, const FitRecipe& recipe, Progress* progress) {
    if (std::error_code ignored; equivalent(model, output, ignored))
        return fail("{}: the output would replace the model itself", output.string());
    HITLAB_TRY(asset, load_asset(model, recipe.import));
    const Result<FitResult> result = fit_to_goal(asset->surface(), recipe.options, recipe.goal, {progress});
    if (!result) return fail_in(model.string(), result.error());
    FittedFile fitted{*result, asset->model().warnings};
    if (!recipe.format) return write_file(output, collider_text(*result->collider)).map([&] { return fitted; });

    ExportOptions options = recipe.export_options;
    options.model = &asset->model();
    if (options.name.empty()) options.name = asset->name();
    HITLAB_TRY(notes, export_collider(*result->collider, *recipe.format, output, options));
    fitted.warnings.insert(fitted.warnings.end(), notes.begin(), notes.end());
    return fitted;
}

Result<std::vector<BatchRow>> fit_folder(const Path& folder, const Path& out_folder, const FitRecipe& recipe,
                                         const std::function<void(const BatchRow&, std::size_t)>& report) {
    std::error_code error;
    create_directories(out_folder, error);
    if (error) return fail("{}: cannot make the folder: {}", out_folder.string(), error.message());
    HITLAB_TRY(models, models_below(folder, out_folder));
    // Our own earlier output is no model, even where the two folders are one.
    std::erase_if(models,
                  [](const Path& model) { return model.stem().string().find(".collider") != std::string::npos; });

    // A damaged ledger only means that everything is fitted again.
    const auto ledger = read_text(out_folder / ledger_name).and_then(JsonDocument::parse);
    std::map<std::string, JsonView> earlier;
    for (const JsonView& entry : ledger ? ledger->root()["fits"].items() : std::vector<JsonView>())
        earlier.emplace(entry["model"].string(""), entry);
    std::map<std::string, Json> entries;
    const auto remember = [&](const std::string& model, const std::string& stamp, const BatchRow& row) {
        entries[model] = Json::object({{"model", model},
                                       {"stamp", stamp},
                                       {"kind", row.kind},
                                       {"parts", row.parts},
                                       {"score", Vec3(row.score.agreement, row.score.phantom, row.score.leak)},
                                       {"seconds", row.seconds},
                                       {"problem", row.problem}});
    };

    std::vector<BatchRow> rows;
    std::vector<std::string> stamps;
    for (const Path& model : models) {
        BatchRow& row = rows.emplace_back(BatchRow{model, output_for(model, models, recipe)});
        const std::string& stamp = stamps.emplace_back(stamp_of(folder / model, recipe));
        const auto found = earlier.find(as_utf8(model.generic_string()));
        if (found == earlier.end() || found->second["stamp"].string("") != stamp ||
            !exists(out_folder / row.output, error))
            continue;
        const JsonView& entry = found->second;
        const Vec3 score = entry["score"].vec3();
        row = {model,
               row.output,
               BatchRow::Status::unchanged,
               entry["kind"].string(),
               static_cast<std::size_t>(entry["parts"].number()),
               {score.x, score.y, score.z},
               entry["seconds"].number(),
               entry["problem"].string()};
        remember(model.generic_string(), stamp, row);
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (rows[i].status != BatchRow::Status::unchanged) fit_row(rows[i], folder, out_folder, recipe);
        if (rows[i].status == BatchRow::Status::fitted) {
            // After each model, so that a run that is interrupted loses none.
            remember(rows[i].model.generic_string(), stamps[i], rows[i]);
            std::vector<Json> list;
            for (const auto& [model, entry] : entries) list.push_back(entry);
            HITLAB_CHECK(write_file(out_folder / ledger_name, Json::document({{"fits", Json::list(list)}}).text()));
        }
        if (report) report(rows[i], rows.size());
    }
    HITLAB_CHECK(write_file(out_folder / "summary.csv", summary_csv(rows)));
    return rows;
}

}  // namespace hitlab
