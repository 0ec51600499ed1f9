#include "core/ops/batch/review.hpp"

#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"
#include "core/ops/batch/output_folder.hpp"
#include "core/view/draw/palette.hpp"

namespace hitlab::ops {
namespace {

/// Returns a fingerprint of a model's triangles, which decides whether a stored fit is still valid. A new texture does
/// not change it, and because it is a sum, neither does the order of the triangles or vertices.
std::string geometry_of(const Asset& asset) {
    const Mesh& mesh = asset.model().mesh;
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const Corners corners = mesh.corners(i);
        sum += stable_hash({reinterpret_cast<const char*>(corners.data()), sizeof corners});
    }
    return fmt::format("{:016x}", sum);
}

Result<> refit(StoredFit& fit, const AssetPtr& asset, const ExportFormat* format, Progress* progress) {
    HITLAB_TRY(report, run(FitRequest{.model = {.asset = asset},
                                      .settings = fit.settings.applicable(),
                                      .to = {format},
                                      .checks_contact = false},
                           progress));
    if (progress && progress->cancelled()) return fail("cancelled");
    fit.result = report.result;
    fit.collider_text.clear();
    return fit.result.kind == ColliderKind::mesh ? Result<>() : fit.set_collider(*report.result.collider);
}

/// Fills in the review's asset and fit.
Result<> load_or_fit(ModelReview& review, const Path& path, const std::optional<StoredFit>& stored,
                     const ReviewOptions& options, Progress* progress) {
    if (options.reuse == Reuse::only && !stored) return fail("{}: it has not been fitted yet", path.string());
    StoredFit& fit = review.fit;
    if (stored) fit = *stored;
    if (!fit.is_chosen() && options.reuse != Reuse::only) fit.settings = options.defaults;
    HITLAB_TRY(asset, load_asset(path, fit.settings.import, nullptr, Textures::on_demand));
    review.asset = asset;
    if (fit.result.kind == ColliderKind::mesh) fit.result.collider = asset->surface();
    const std::string geometry = geometry_of(*asset);
    if (stored && stored->geometry == geometry && stored->settings == fit.settings) return {};
    if (options.reuse == Reuse::only && !fit.is_by_hand)
        return fail("{}: it has to be fitted again, as it has changed", path.string());

    const bool has_changed = !fit.geometry.empty();
    if (has_changed && fit.is_by_hand)
        review.warnings.emplace_back("the model has changed since its parts were placed by hand; they are kept");
    if (has_changed && std::exchange(fit.is_accepted, false)) {
        review.warnings.emplace_back("the model has changed since its collider was accepted");
        if (!fit.is_chosen() && fit.settings != options.defaults)
            return load_or_fit(review, path, StoredFit{.chosen_at = fit.chosen_at}, options, progress);
    }
    if (fit.is_by_hand) {
        fit.result.score = Scorer(asset->surface(), {fit.settings.options.tolerance}).score(fit.result.collider);
    } else if (const Result<> fitted = refit(fit, asset, options.format, progress); !fitted) {
        return fail_in(path.string(), fitted.error());
    }
    fit.geometry = geometry;
    review.is_new = true;
    return {};
}

void paint_review(ModelReview& review, const ReviewOptions& options) {
    std::vector<Vec3> marks;
    for (const CardRow& row : review.card ? review.card->failures() : std::vector<CardRow>()) {
        if (row.place) marks.push_back(*row.place);
    }
    const glm::ivec2 pixels(round(Vec2(options.picture_points) * options.picture_scale));
    const ColliderPtr collider = review.problem.empty() ? review.fit.result.collider : nullptr;
    review.picture = std::make_shared<Image>(
        paint_thumbnail(review.asset->surface(), collider, marks, pixels, options.picture_scale));
}

}  // namespace

bool ModelReview::falls_short() const {
    if (!problem.empty() || is_waiting()) return false;
    const bool is_for_shots = fit.settings.options.purpose == FitPurpose::shots && !fit.is_by_hand;
    return (card && !card->passes()) || (is_for_shots && !fit.result.meets_goal);
}

int ModelReview::rank() const {
    if (!problem.empty()) return 0;
    if (is_waiting()) return 4;
    if (falls_short()) return 1;
    return looks_like_millimetres ? 2 : 3;
}

SheetTile ModelReview::tile() const {
    SheetTile tile{picture, path_text(model.generic_string())};
    tile.verdict_color = !problem.empty() || falls_short() ? failure_color : palette::good;
    if (!problem.empty()) {
        tile.verdict = longest_side > 0 ? "Cannot be fitted" : "Cannot be read";
    } else if (is_waiting()) {
        tile.verdict = "Waiting";
    } else {
        tile.parts = describe_parts(fit.result.collider);
        const std::string shots = fmt::format("{:.1f}% of shots agree", 100 * fit.result.score.agreement);
        tile.verdict = card && card->passes() != falls_short() ? card->verdict() : shots;
    }
    return tile;
}

ModelReview review_model(const Path& folder, const Path& model, const FitStore& store, const ReviewOptions& options,
                         Progress* progress) {
    ModelReview review{model};
    std::optional<StoredFit> stored;
    if (options.reuse != Reuse::never) stored = store.read(model, options.defaults, review.warnings);
    if (const Result<> done = load_or_fit(review, folder / model, stored, options, progress); !done)
        review.problem = done.error().message;
    if (!review.asset) return review;

    const Asset& asset = *review.asset;
    std::ranges::copy(asset.model().warnings, std::back_inserter(review.warnings));
    review.longest_side = max_component(asset.bounds().size());
    review.default_gap = default_max_gap(asset.bounds());
    review.looks_like_millimetres = seems_in_millimetres(asset);
    const FitOptions& own = review.fit.settings.options;
    const bool is_checked = options.checks_all || options.defaults.options.purpose == FitPurpose::contact ||
                            own.purpose == FitPurpose::contact;
    if (is_checked && review.problem.empty()) {
        // A fit that was made just now comes with its report.
        const std::optional<ContactReport> known = std::exchange(review.fit.result.contact, std::nullopt);
        review.card =
            ReportCard::of(known ? *known : check_contact(asset.surface(), review.fit.result.collider, own.max_gap));
    }
    paint_review(review, options);
    return review;
}

std::string review_summary(std::span<const ModelReview> models) {
    std::vector<std::string> counts;
    const auto count = [&](const char* one, const char* many, const auto& is_such) {
        const auto number = static_cast<std::size_t>(std::ranges::count_if(models, is_such));
        if (number > 0) counts.push_back(fmt::format("{} {}", with_commas(number), number == 1 ? one : many));
    };
    count("has no collider", "have no collider", [](const ModelReview& model) { return !model.problem.empty(); });
    count("falls short", "fall short", &ModelReview::falls_short);
    count("passes", "pass", [](const ModelReview& model) { return model.card && !model.falls_short(); });
    count("is waiting", "are waiting", &ModelReview::is_waiting);
    count("is accepted", "are accepted", [](const ModelReview& model) { return model.fit.is_accepted; });
    return counted(models.size(), "model") + (counts.empty() ? "" : ": " + join(counts, ", "));
}

}  // namespace hitlab::ops
