#include "core/ops/batch/review.hpp"

#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/system.hpp"
#include "core/ops/batch/output_folder.hpp"
#include "core/ops/score.hpp"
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

Result<> refit(StoredFit& fit, const AssetPtr& asset, const ExportSettings& to, Progress* progress) {
    HITLAB_TRY(report, run(FitRequest{.model = {.asset = asset},
                                      .settings = fit.settings.applicable(),
                                      .to = to,
                                      .checks_contact = false},
                           progress));
    if (progress && progress->cancelled()) return fail("cancelled");
    fit.result = report.result;
    fit.collider_text.clear();
    return fit.result.kind == ColliderKind::mesh ? Result<>() : fit.set_collider(*report.result.collider);
}

/// Reads a model file once for each set of import options.
class ModelVersions {
public:
    struct Version {
        Result<AssetPtr> asset;
        std::string geometry;  ///< Empty if it cannot be read.
    };

    explicit ModelVersions(Path file) : path(std::move(file)) {}

    const Version& with(const ImportOptions& import) {
        if (const auto found = versions_.find(import); found != versions_.end()) return found->second;
        const Result<AssetPtr> asset = load_asset(path, import, nullptr, Textures::on_demand);
        return versions_[import] = {asset, asset ? geometry_of(**asset) : ""};
    }
    bool is_model_of(const StoredFit& fit) {
        return !fit.geometry.empty() && with(fit.settings.import).geometry == fit.geometry;
    }

    const Path path;

private:
    std::map<ImportOptions, Version> versions_;
};

/// Returns whether a folder has a model of exactly this name, also where letter case does not count.
bool has_model_named(const Path& folder, const Path& name, const Path& reviewed) {
    std::error_code ignored;
    if (!exists(folder / name, ignored)) return false;
    return lower_case(name.string()) != lower_case(reviewed.string()) || !same_file(folder / name, folder / reviewed);
}

/// Looks for a choice that was made for this model under another name, and sets `review.moved` to the latest. A model
/// that still has those triangles keeps its choice, so a copy gets none.
Result<> find_earlier_name(ModelReview& review, const Path& folder, ModelVersions& model, const StoredFit& stored,
                           const FitStore& store, const ReviewOptions& options) {
    if (!options.choices || options.choices->empty()) return {};
    // A choice that was made a moment ago has no fingerprint yet.
    if (stored.has_collider() && (stored.geometry.empty() || model.is_model_of(stored))) return {};
    const auto worth = [](const StoredFit& fit) { return std::pair(fit.is_by_hand, fit.chosen_at); };
    for (const auto& [name, fit] : *options.choices) {
        if (name == review.model || (fit && !model.is_model_of(*fit))) continue;
        const bool is_name_free = !has_model_named(folder, name, review.model);
        if (!fit) {
            const auto is_mentioned = [&, &name = name](const ImportOptions& import) {
                const std::string& geometry = model.with(import).geometry;
                return !geometry.empty() && store.mentions(name, geometry);
            };
            if (!is_name_free || !(is_mentioned(options.defaults.import) || is_mentioned({}))) continue;
            review.damaged = name;
            return tl::unexpected(fit.error());
        }
        const bool is_given_up = !stored.is_chosen() && stored.chosen_at > fit->chosen_at;
        if (is_given_up || (!is_name_free && ModelVersions(folder / name).is_model_of(*fit))) continue;
        // Of several models with the same triangles, the one with the same file name was moved to another folder.
        const auto rank = [&](const Path& from, const StoredFit& chosen) {
            return std::pair(from.stem() == review.model.stem(), worth(chosen));
        };
        if (!review.moved || rank(name, *fit) > rank(review.moved->from, review.moved->fit))
            review.moved = MovedFit{name, *fit, is_name_free};
    }
    // It must win over whatever another store has under this name.
    constexpr double a_moment = 0.001;
    if (review.moved) review.moved->fit.chosen_at = std::max(review.moved->fit.chosen_at, stored.chosen_at + a_moment);
    return {};
}

Result<StoredFit> stored_fit_for(ModelReview& review, const Path& folder, ModelVersions& model, const FitStore& store,
                                 const ReviewOptions& options) {
    const Result<StoredFit> stored = store.read(review.model, options.defaults, review.warnings);
    if (!stored) review.damaged = review.model;
    HITLAB_CHECK(stored);
    HITLAB_CHECK(find_earlier_name(review, folder, model, *stored, store, options));
    const StoredFit& fit = review.moved ? review.moved->fit : *stored;
    return options.reuse == Reuse::never && !fit.is_by_hand ? StoredFit() : fit;
}

/// Grades parts that were placed by hand. If the model has changed, they become its own only by passing the checks.
Result<> keep_parts_by_hand(ModelReview& review) {
    StoredFit& fit = review.fit;
    HITLAB_TRY(surface, surface_to_fit(*review.asset, fit.settings.leave_out, FitPurpose::shots));
    fit.result.score = Scorer(surface, {fit.settings.options.tolerance}).score(fit.result.collider);
    if (review.has_changed) {
        review.warnings.emplace_back("the model has changed since its parts were placed by hand; they are kept");
        HITLAB_TRY(checks, fit.settings.check_contact_of(*review.asset, fit.result.collider));
        fit.result.contact = checks;
        if (!checks.passes()) return {};
    }
    fit.geometry = review.geometry;
    review.is_new = true;
    return {};
}

/// Returns whether a fit for contact has passed the checks of its day, but fails today's. One that the user has settled
/// stays as it is.
bool has_fallen_behind(StoredFit& fit, const Asset& model) {
    if (fit.settings.options.purpose != FitPurpose::contact || fit.is_accepted || fit.is_by_hand ||
        !fit.result.meets_goal)
        return false;
    const Result<ContactReport> checks = fit.settings.check_contact_of(model, fit.result.collider);
    if (checks) fit.result.contact = *checks;
    return checks && !checks->passes();
}

/// Fills in the review's asset and fit.
Result<> load_or_fit(ModelReview& review, ModelVersions& model, const StoredFit& stored, const ReviewOptions& options,
                     Progress* progress) {
    const std::string path = model.path.string();
    if (options.reuse == Reuse::only && !stored.has_collider()) return fail("{}: it has not been fitted yet", path);
    StoredFit& fit = review.fit = stored;
    if (!fit.is_chosen() && options.reuse != Reuse::only) fit.settings = options.defaults;
    HITLAB_TRY(asset, model.with(fit.settings.import).asset);
    review.asset = asset;
    review.geometry = model.with(fit.settings.import).geometry;
    const bool is_valid = stored.geometry == review.geometry && stored.settings == fit.settings;
    review.has_changed |=
        !stored.geometry.empty() && stored.settings.import == fit.settings.import && stored.geometry != review.geometry;
    if (!is_valid && options.reuse == Reuse::only && (review.has_changed || !fit.is_by_hand))
        return fail("{}: it has changed since its collider was made; fit the folder again, or review it", path);
    if (review.has_changed && std::exchange(fit.is_accepted, false)) {
        review.warnings.emplace_back("the model has changed since its collider was accepted");
        if (!fit.is_chosen() && fit.settings != options.defaults)
            return load_or_fit(review, model, StoredFit{.chosen_at = fit.chosen_at}, options, progress);
    }

    review.doubts = doubts_about(*asset);
    for (const Doubt& doubt : review.doubts) {
        if (options.on_doubt) options.on_doubt(review.model, doubt);
    }
    if (fit.result.kind == ColliderKind::mesh) fit.result.collider = asset->surface();
    if (is_valid && (options.reuse == Reuse::only || !has_fallen_behind(fit, *asset))) return {};
    if (fit.is_by_hand) return keep_parts_by_hand(review);
    if (const Result<> fitted = refit(fit, asset, options.to, progress); !fitted) return fail_in(path, fitted.error());
    fit.geometry = review.geometry;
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
    const ColliderPtr shown = surface_to_fit(*review.asset, review.fit.settings.leave_out, FitPurpose::contact)
                                  .value_or(review.asset->surface());
    review.picture = std::make_shared<Image>(
        paint_thumbnail(shown, collider, marks, pixels, options.picture_scale, review.asset.get()));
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
    return doubts.empty() ? 3 : 2;
}

std::string_view ModelReview::doubt_label() const {
    if (doubts.empty()) return "";
    if (doubts[0].kind == Doubt::Kind::up_axis) return "On its side?";
    constexpr double millimetre = 0.001;
    return doubts[0].fixes[0].import.scale == millimetre ? "Millimetres?" : "Centimetres?";
}

SheetTile ModelReview::tile() const {
    SheetTile tile{picture, path_text(model.generic_string())};
    tile.verdict_color = !problem.empty() || falls_short() ? failure_color : palette::good;
    if (!problem.empty()) {
        tile.verdict = longest_side > 0 ? "Cannot be fitted" : "Cannot be read";
        if (!damaged.empty()) tile.verdict = "Damaged stored fit";
        if (is_outdated()) tile.verdict = "Changed since its edit";
    } else if (is_waiting()) {
        tile.verdict = "Waiting";
    } else {
        tile.parts = describe_parts(fit.result.collider);
        const std::string shots = fmt::format("{:.1f}% of shots agree", 100 * fit.result.score.agreement);
        tile.verdict = card && card->passes() != falls_short() ? card->verdict() : shots;
    }
    return tile;
}

std::shared_ptr<const std::vector<StoreEntry>> choices_among(std::vector<StoreEntry> entries) {
    std::erase_if(entries, [](const StoreEntry& entry) { return entry.fit && !entry.fit->is_chosen(); });
    return std::make_shared<std::vector<StoreEntry>>(std::move(entries));
}

ModelReview find_collider(const Path& folder, const Path& model, const FitStore& store, const ReviewOptions& options,
                          Progress* progress) {
    ModelReview review{model};
    ModelVersions versions(folder / model);
    const Result<> done = stored_fit_for(review, folder, versions, store, options).and_then([&](const StoredFit& fit) {
        return load_or_fit(review, versions, fit, options, progress);
    });
    if (!done) review.problem = done.error().message;
    if (review.asset) std::ranges::copy(review.asset->model().warnings, std::back_inserter(review.warnings));
    return review;
}

ModelReview review_model(const Path& folder, const Path& model, const FitStore& store, const ReviewOptions& options,
                         Progress* progress) {
    ModelReview review = find_collider(folder, model, store, options, progress);
    if (!review.asset) return review;

    const Asset& asset = *review.asset;
    review.longest_side = max_component(asset.bounds().size());
    const double quick_gap = quick_gap_for(asset);
    review.default_gap = quick_gap > 0 ? quick_gap : default_max_gap(asset.bounds());
    const FitOptions& own = review.fit.settings.options;
    const bool is_checked = options.checks_all || options.defaults.options.purpose == FitPurpose::contact ||
                            own.purpose == FitPurpose::contact || review.is_outdated();
    if (is_checked && review.problem.empty()) {
        // A fit that was made just now comes with its report.
        const std::optional<ContactReport> known = std::exchange(review.fit.result.contact, std::nullopt);
        const Result<ContactReport> checks =
            known ? *known : review.fit.settings.check_contact_of(asset, review.fit.result.collider);
        if (checks) review.card = ReportCard::of(*checks);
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
