#include "core/ops/score.hpp"

#include "core/base/platform.hpp"
#include "core/base/timing.hpp"
#include "core/convert/collider_import.hpp"

namespace hitlab::ops {
namespace {

/// Sets the report's collider, and returns the model.
Result<AssetPtr> load_for_scoring(const ScoreRequest& request, ScoreReport& report) {
    // A model of convex pieces would pass for its own decomposition.
    const bool names_a_file =
        !request.collider_file.empty() &&
        (request.model.path.empty() || full_path(request.collider_file) != full_path(request.model.path));
    // The collider comes first, since its file may say how the model is to be read.
    const ColliderFile given{request.collider, request.import};
    HITLAB_TRY(file, names_a_file ? open_collider(request.collider_file, request.import) : given);
    report.warn(file.warnings);
    HITLAB_TRY(asset, request.model.load(file.import.value(), report));
    report.collider = file.collider;
    if (report.collider) return asset;
    const Result<ColliderPtr> own = request.model.about(own_parts(*asset));
    if (!own) return fail("{}; name a collider to score", own.error().message);
    report.collider = *own;
    return asset;
}

Result<ScoreReport> score_collider(const ScoreRequest& request, Progress* progress) {
    ScoreReport report;
    HITLAB_TRY(asset, load_for_scoring(request, report));
    if (!(asset->bounds().diagonal() > 0)) return fail("{}", request.model.about("the model is a single point"));
    if (report.collider->has_bones())
        report.warnings.emplace_back(
            "this grades the hitboxes at rest, against the whole model; hitboxes --prove grades them over its clips");

    const Stopwatch clock;
    report.score =
        Scorer(asset->surface(), request.options).score(report.collider, request.lists_flaws ? &report.flaws : nullptr);
    if (!keep_going(progress, 0.5)) return fail("cancelled");
    const double max_gap = request.max_gap > 0 ? request.max_gap : quick_gap_for(*asset);
    report.grader =
        request.grader ? request.grader : std::make_shared<CardGrader>(asset->surface(), max_gap, request.scale);
    report.card = report.grader->grade(report.collider);
    report.seconds = clock.seconds();
    if (report.score.agreement < request.min_agreement)
        report.shortfall = request.model.about(
            fmt::format("the agreement of {:.4f} is below {}", report.score.agreement, request.min_agreement));
    return report;
}

}  // namespace

void ScoreRequest::declare(Options& table) {
    table.path("MODEL", model.path, "A model file").required();
    table.path("COLLIDER", collider_file,
               "A collider file, an OBJ of convex groups, or a model with colliders (default MODEL's own)");
    declare_max_gap(table, max_gap);
    declare_tolerance(table, options.tolerance);
    table.number("--min-agreement", min_agreement, 0, 1, "Exit with 1 below this agreement");
    table.threads(threads);
    table.import(import);
}

Json ScoreReport::to_json() const {
    Json::Members members{{"parts", collider->parts().size()}};
    add_score(members, score);
    members.insert(members.end(), {{"seconds", seconds}, {"worst_gap", card.contact.gap}});
    add_checks(members, card.contact);
    return Json::object(members);
}

Result<ScoreReport> run(const ScoreRequest& request, Progress* progress) {
    return check_and_run(request, [&] { return score_collider(request, progress); });
}

void declare_max_gap(Options& table, double& max_gap) {
    table.length("--max-gap", max_gap,
                 "For contact: how far the collider may be from the model, as in 0.5mm (default 7.5% of the diagonal, "
                 "at most 0.3 m)");
}

void declare_tolerance(Options& table, double& tolerance) {
    table.length("--tolerance", tolerance,
                 "For shots: how far apart two hits may be and still agree (default 2% of the diagonal)");
}

void add_score(Json::Members& members, const Score& score) {
    members.insert(members.end(), {{"agreement", score.agreement}, {"phantom", score.phantom}, {"leak", score.leak}});
}

void add_checks(Json::Members& members, const ContactReport& checks) {
    members.insert(members.end(), {{"gap", checks.gap},
                                   {"bulge", checks.bulge},
                                   {"uncovered", checks.uncovered},
                                   {"max_gap", checks.max_gap},
                                   {"stands", checks.stands},
                                   {"top", checks.top},
                                   {"openings", checks.openings},
                                   {"crooked", checks.crooked},
                                   {"passes", checks.passes()}});
}

}  // namespace hitlab::ops
