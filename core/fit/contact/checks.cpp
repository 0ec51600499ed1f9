#include "core/fit/contact/checks.hpp"

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/fit/common/distance.hpp"
#include "core/fit/contact/analysis.hpp"
#include "core/mesh/axes.hpp"

namespace hitlab {
namespace {

using Analysis = ContactChecker::Analysis;

Mesh triangles_with_area(const Collider& model) {
    Mesh mesh;
    for (const Shape& part : model.parts()) mesh.append(surface_mesh(part));
    std::vector<Triangle> kept;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        if (length(area_normal(mesh.corners(i))) > 0) kept.push_back(mesh.triangles[i]);
    }
    if (!kept.empty()) mesh.triangles = std::move(kept);
    return compacted(mesh);
}

std::optional<bool> outcome_of(const ContactReport& report, std::string_view name) {
    const CheckVerdict verdict = std::ranges::find(report.checks, name, &ContactCheck::name)->verdict;
    if (verdict == CheckVerdict::not_applicable) return std::nullopt;
    return verdict == CheckVerdict::passed;
}

ContactCheck check_gap(const Analysis& analysis, const DistanceTarget& collider, ContactReport& report) {
    // The slack is far below anything that decides a check or shows in a report.
    const double slack = 0.002 * std::min(analysis.max_gap, default_max_gap(analysis.bounds));
    const SurfaceGap measured = measure_gap(analysis.model, analysis.mesh, collider, slack, analysis.ground);
    report.bulge = measured.bulge;
    report.uncovered = measured.uncovered;
    report.gap = measured.gap();
    if (report.gap == 0) return {"gap", CheckVerdict::passed, "It matches the model.", analysis.bounds.center()};

    const bool bulges = report.bulge >= report.uncovered;
    const std::string what = bulges ? fmt::format("It bulges {} from the model", format_metres(report.gap))
                                    : fmt::format("The model sticks out by {}", format_metres(report.gap));
    const std::string allowed = format_metres(analysis.max_gap);
    return {"gap", contact::verdict_of(report.gap <= analysis.max_gap),
            report.gap <= analysis.max_gap ? fmt::format("{}, within the {} allowed.", what, allowed)
                                           : fmt::format("{}, which is {} more than the {} allowed.", what,
                                                         format_metres(report.gap - analysis.max_gap), allowed),
            measured.place};
}

ContactCheck check_crooked(const Collider& collider) {
    for (std::size_t i = 0; i < collider.parts().size(); ++i) {
        if (type_of(collider.parts()[i]) != ShapeType::box) continue;
        const Box& box = std::get<Box>(collider.parts()[i].shape);
        if (!is_crooked(box.axes)) continue;
        const std::string& name = collider.parts()[i].name;
        return {"crooked", CheckVerdict::failed,
                fmt::format("The part \"{}\" is {:.2g} degrees off the model's axes.",
                            name.empty() ? fmt::format("box {}", i) : name, glm::degrees(turn_from_upright(box.axes))),
                box.center};
    }
    return {"crooked", CheckVerdict::passed, "No box is crooked.", collider.bounds().center()};
}

/// Returns the checks of a collider without parts, which fails all that apply to its model.
std::vector<ContactCheck> checks_of_nothing(const Analysis& analysis) {
    std::vector<ContactCheck> checks{{"gap", CheckVerdict::failed}};
    for (const contact::Constraint* constraint : analysis.constraints())
        checks.push_back(constraint->check(analysis.model));
    checks.push_back({"crooked"});
    for (ContactCheck& check : checks) {
        if (check.verdict == CheckVerdict::passed) check.verdict = CheckVerdict::failed;
        check.sentence = "There is no collider.";
        check.place = analysis.bounds.center();
    }
    return checks;
}

}  // namespace

ContactChecker::Analysis::Analysis(const ColliderPtr& triangles, double allowed_gap, Footing on,
                                   const PlayerCapsule& player)
    : model(triangles),
      mesh(triangles_with_area(*triangles)),
      bounds(triangles->bounds()),
      size(bounds.diagonal()),
      max_gap(allowed_gap > 0 ? allowed_gap : default_max_gap(bounds)),
      footing(on),
      ground(on == Footing::afloat ? -infinity : bounds.min.y),
      frame(dominant_axes(sample_surface(mesh, 600))),
      air(model, frame, std::min(max_gap, size), ground),
      overhead(on == Footing::afloat ? nullptr : std::make_unique<contact::Overhead>(model)),
      floors(model, mesh, on == Footing::floor ? overhead.get() : nullptr, max_gap, player),
      stance(mesh, on != Footing::afloat && !floors.lies_on_a_sheet()),
      top(overhead.get(), bounds),
      openings(model, mesh, air, frame, max_gap),
      tile(model, on == Footing::floor ? overhead.get() : nullptr, floors),
      passage(triangles, frame, floors, std::min(max_gap, size), on == Footing::floor ? &player : nullptr),
      rolling(mesh, on == Footing::floor),
      landings(model, mesh, air, passage, std::min(max_gap, size), on == Footing::floor ? &player : nullptr) {}

ContactChecker::ContactChecker(const ColliderPtr& model, double max_gap, Footing footing, const PlayerCapsule& player) {
    const ProfileScope scope("Analyse for contact");
    // A model that is one point has no size to measure by.
    const bool has_size = model && model->bounds().diagonal() > 0;
    if (has_size) analysis_ = std::make_shared<Analysis>(model, max_gap, footing, player);
}

ContactReport ContactChecker::check(const ColliderPtr& collider) const {
    const ProfileScope scope("Contact checks");
    if (!analysis_)
        return {infinity, 0, infinity, 0, {}, {}, {}, false, {{"gap", CheckVerdict::failed, "The model is empty."}}};
    ContactReport report{infinity, 0, infinity, analysis_->max_gap};
    if (collider && !collider->bounds().empty()) {
        const DistanceTarget target(collider);
        const auto constraints = analysis_->constraints();
        report.checks.resize(constraints.size() + 1);
        parallel_each(report.checks.size(), [&](std::size_t i) {
            report.checks[i] = i == 0 ? check_gap(*analysis_, target, report) : constraints[i - 1]->check(target);
        });
        report.checks.push_back(check_crooked(*collider));
        report.edges = analysis_->tile.edges_of(target);
    } else {
        report.checks = checks_of_nothing(*analysis_);
    }
    report.stands = outcome_of(report, "stands");
    report.top = outcome_of(report, "top");
    report.openings = outcome_of(report, "openings");
    report.floors = outcome_of(report, "floors");
    report.tiles = outcome_of(report, "tiles");
    report.passage = outcome_of(report, "passage");
    report.rolls = outcome_of(report, "rolls");
    report.crooked = outcome_of(report, "crooked") == false;
    return report;
}

std::string ContactReport::faults() const {
    std::vector<std::string> sentences;
    for (const ContactCheck& check : checks) {
        if (check.verdict != CheckVerdict::failed) continue;
        const std::string_view words = std::string_view(check.sentence).substr(0, check.sentence.size() - 1);
        sentences.push_back(
            fmt::format("{}, at {:.6g},{:.6g},{:.6g}.", words, check.place.x, check.place.y, check.place.z));
    }
    return join(sentences, " ");
}

double default_max_gap(const Aabb& bounds) {
    return std::min(0.075 * bounds.diagonal(), 0.3);
}

}  // namespace hitlab
