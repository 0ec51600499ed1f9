#include "core/ops/score.hpp"

#include "core/asset/bone_rests.hpp"
#include "core/base/platform.hpp"
#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/convert/collider_import.hpp"
#include "core/mesh/solid_surface.hpp"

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
    report.collider = moved_with_bones(file.collider, asset->rig().get());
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
    HITLAB_TRY(shot_at,
               request.model.about(surface_to_fit(*asset, request.leave_out, FitPurpose::shots, &report.warnings)));
    report.score = Scorer(shot_at, request.options).score(report.collider);
    if (!keep_going(progress, 0.5)) return fail("cancelled");
    const double max_gap = request.max_gap > 0 ? request.max_gap : quick_gap_for(*asset);
    report.grader = request.grader;
    if (!report.grader) {
        HITLAB_TRY(solid, request.model.about(surface_to_fit(*asset, request.leave_out, FitPurpose::contact)));
        report.grader = std::make_shared<CardGrader>(solid, max_gap, request.scale, request.player);
    }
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
    declare_player(table, player);
    declare_leave_out(table, leave_out);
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

void declare_player(Options& table, PlayerCapsule& player) {
    table.length("--player-radius", player.radius, "For contact: of the player who has to pass (default 0.3)");
    table.length("--player-height", player.height, "For contact: of that player (default 1.8)");
    table.length_or_zero("--player-step", player.step, "For contact: the highest step that it takes (default 0.35)");
    table.number("--player-slope", player.slope, 0, PlayerCapsule::steepest,
                 "For contact: its steepest slope, in degrees");
}

void declare_leave_out(Options& table, std::vector<std::string>& leave_out) {
    table.names("--leave-out", leave_out, "Nodes and materials that get no collider; * stands for any text");
}

Result<ColliderPtr> surface_to_fit(const Asset& model, std::span<const std::string> leave_out, FitPurpose purpose,
                                   std::vector<std::string>* warnings) {
    const bool is_for_contact = purpose == FitPurpose::contact;
    const std::vector<std::string> names =
        leave_out.empty() ? std::vector<std::string>() : part_names_of(model.model());
    bool has_any = false;
    for (const std::string& pattern : leave_out) {
        const bool is_there =
            std::ranges::any_of(names, [&](const std::string& name) { return matches(name, pattern); });
        has_any |= is_there;
        if (!is_there && warnings)
            warnings->push_back(
                fmt::format("no node or material is called \"{}\", so it is not left out; the names are: {}",
                            excerpt(pattern), names.empty() ? "none" : excerpt(join(names, ", "))));
    }
    if (!has_any) return is_for_contact ? model.solid_surface() : model.surface();
    Mesh rest = solid_surface_of(model.model(), leave_out, is_for_contact);
    if (rest.triangles.empty()) return fail("all of it is left out");
    return make_collider({MeshShape(std::move(rest))});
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
                                   {"floors", checks.floors},
                                   {"tiles", checks.tiles},
                                   {"passage", checks.passage},
                                   {"rolls", checks.rolls},
                                   {"crooked", checks.crooked},
                                   {"passes", checks.passes()}});
}

}  // namespace hitlab::ops
