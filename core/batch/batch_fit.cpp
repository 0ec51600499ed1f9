#include "core/batch/batch_fit.hpp"

#include "core/batch/batch.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/output_guard.hpp"

namespace hitlab {

Result<FittedFile> fit_file(const Path& model, const Path& output, const FitRecipe& recipe, Progress* progress) {
    HITLAB_TRY(asset, load_asset(model, recipe.import, nullptr, Textures::on_demand));
    const OutputGuard guard(inputs_of(asset->model(), model));
    HITLAB_CHECK(guard.check(output));
    const Result<FitResult> result = fit_to_goal(asset->surface(), recipe.options, recipe.goal, {progress});
    if (!result) return fail_in(model.string(), result.error());
    FittedFile fitted{*result, asset->model().warnings};
    if (!recipe.format)
        return guard.write(output, collider_file_text(*result->collider, recipe.import)).map([&] { return fitted; });

    ExportOptions options = recipe.export_options;
    options.model = &asset->model();
    options.model_file = model;
    if (options.name.empty()) options.name = asset->name();
    HITLAB_TRY(notes, export_collider(*result->collider, *recipe.format, output, options));
    fitted.warnings.insert(fitted.warnings.end(), notes.begin(), notes.end());
    return fitted;
}

Result<std::vector<BatchRow>> fit_folder(const Path& folder, const Path& out_folder, const FitRecipe& recipe,
                                         const std::function<void(const BatchRow&, std::size_t)>& report) {
    HITLAB_TRY(batch, run_batch(folder, out_folder, recipe, {.report = report}));
    return batch.rows;
}

}  // namespace hitlab
