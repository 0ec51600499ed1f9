#include "core/fit/contact/checks.hpp"

#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/fit/common/distance.hpp"
#include "core/fit/contact/analysis.hpp"
#include "core/mesh/axes.hpp"

namespace hitlab {
namespace {

using Analysis = ContactChecker::Analysis;

constexpr double min_top_share = 0.9;
constexpr double min_opening_share = 0.75;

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

CheckVerdict verdict_of(bool passed) {
    return passed ? CheckVerdict::passed : CheckVerdict::failed;
}

std::optional<bool> outcome_of(const ContactCheck& check) {
    if (check.verdict == CheckVerdict::not_applicable) return std::nullopt;
    return check.verdict == CheckVerdict::passed;
}

ContactCheck check_gap(const Analysis& analysis, const DistanceTarget& collider, ContactReport& report) {
    // The slack is far below anything that decides a check or shows in a report.
    const double slack = 0.002 * std::min(analysis.max_gap, default_max_gap(analysis.bounds));
    const SurfaceGap measured = measure_gap(analysis.model, analysis.mesh, collider, slack, analysis.floor);
    report.bulge = measured.bulge;
    report.uncovered = measured.uncovered;
    report.gap = measured.gap();
    if (report.gap == 0) return {"gap", CheckVerdict::passed, "It matches the model.", analysis.bounds.center()};

    const bool bulges = report.bulge >= report.uncovered;
    const std::string what = bulges ? fmt::format("It bulges {} from the model", format_metres(report.gap))
                                    : fmt::format("The model sticks out by {}", format_metres(report.gap));
    const std::string allowed = format_metres(analysis.max_gap);
    return {"gap", verdict_of(report.gap <= analysis.max_gap),
            report.gap <= analysis.max_gap ? fmt::format("{}, within the {} allowed.", what, allowed)
                                           : fmt::format("{}, which is {} more than the {} allowed.", what,
                                                         format_metres(report.gap - analysis.max_gap), allowed),
            measured.place};
}

ContactCheck check_stands(const Analysis& analysis, const Collider& collider) {
    const contact::SupportPolygon& base = analysis.base;
    const Vec3 below(base.center.x, analysis.bounds.min.y, base.center.z);
    if (!base.stands) return {"stands", CheckVerdict::not_applicable, "The model does not stand by itself.", below};
    const double lift = collider.bounds().min.y - below.y;
    if (std::abs(lift) > contact::floor_tolerance * analysis.size) {
        const Shape& lowest =
            *std::ranges::min_element(collider.parts(), {}, [](const Shape& part) { return bounds(part).min.y; });
        return {
            "stands", CheckVerdict::failed,
            fmt::format("It ends {} {} the model's feet.", format_metres(std::abs(lift)), lift > 0 ? "above" : "below"),
            support(lowest, -upward)};
    }
    const double margin = contact::margin_of(collider, base.center, contact::foot_height * analysis.size);
    if (margin >= base.margin / 2) return {"stands", CheckVerdict::passed, "It stands as the model does.", below};
    if (margin <= 0)
        return {"stands", CheckVerdict::failed, "It falls over: its feet do not surround its centre.", below};
    return {"stands", CheckVerdict::failed,
            fmt::format("It tips easily: its feet reach {} from its centre, and the model's {}.", format_metres(margin),
                        format_metres(base.margin)),
            below};
}

ContactCheck check_top(const Analysis& analysis, const DistanceTarget& collider) {
    if (!analysis.top.applies())
        return {"top", CheckVerdict::not_applicable, "The model has no level top.", analysis.bounds.center()};
    const contact::TopMatch match = match_top(analysis.top, collider, contact::top_tolerance * analysis.size);
    if (match.share >= min_top_share) return {"top", CheckVerdict::passed, "Its top is the model's.", match.miss};
    return {"top", CheckVerdict::failed,
            fmt::format("It is too high or too low over {:.0f}% of the model's level top.", 100 * (1 - match.share)),
            match.miss};
}

ContactCheck check_openings(const Analysis& analysis, const DistanceTarget& collider) {
    const contact::Bore* worst = nullptr;
    double worst_share = infinity;
    for (const contact::Bore& bore : analysis.bores) {
        if (!bore.passage) continue;
        const double share = radius_through(bore, collider, min_opening_share * bore.radius) / bore.radius;
        if (share >= worst_share) continue;
        worst = &bore;
        worst_share = share;
    }
    if (!worst)
        return {"openings", CheckVerdict::not_applicable, "The model has no opening wider than twice the gap.",
                analysis.bounds.center()};
    if (worst_share >= min_opening_share)
        return {"openings", CheckVerdict::passed, "The model's openings stay open.", worst->center};
    const std::string left =
        worst_share < 0.05 ? "closed" : "narrowed to " + format_metres(2 * worst->radius * worst_share);
    return {"openings", CheckVerdict::failed,
            fmt::format("An opening of {} is {}.", format_metres(2 * worst->radius), left), worst->center};
}

ContactCheck check_crooked(const Collider& collider) {
    for (std::size_t i = 0; i < collider.parts().size(); ++i) {
        if (type_of(collider.parts()[i]) != ShapeType::box) continue;
        const Box& box = std::get<Box>(collider.parts()[i].shape);
        if (!is_crooked(box.axes)) continue;
        return {"crooked", CheckVerdict::failed,
                fmt::format("Part {} is a box that is {:.2g} degrees off the model's axes.", i + 1,
                            glm::degrees(turn_from_upright(box.axes))),
                box.center};
    }
    return {"crooked", CheckVerdict::passed, "No box is crooked.", collider.bounds().center()};
}

/// Returns the checks of a collider without parts, which fails all that apply.
std::vector<ContactCheck> checks_of_nothing(const Analysis& analysis) {
    const auto lacking = [&](std::string_view name, bool applies) {
        return ContactCheck{name, applies ? CheckVerdict::failed : CheckVerdict::not_applicable,
                            "There is no collider.", analysis.bounds.center()};
    };
    return {lacking("gap", true), lacking("stands", analysis.base.stands), lacking("top", analysis.top.applies()),
            lacking("openings", false), lacking("crooked", false)};
}

}  // namespace

ContactChecker::Analysis::Analysis(const ColliderPtr& triangles, double allowed_gap, Footing footing)
    : model(triangles),
      mesh(triangles_with_area(*triangles)),
      bounds(triangles->bounds()),
      size(bounds.diagonal()),
      max_gap(allowed_gap > 0 ? allowed_gap : default_max_gap(bounds)),
      floor(footing == Footing::floor ? bounds.min.y : -infinity),
      frame(dominant_axes(sample_surface(mesh, 600))),
      air(model, frame, std::min(max_gap, size), floor),
      base(footing == Footing::floor ? contact::support_polygon_of(mesh) : contact::SupportPolygon{}),
      top(footing == Footing::floor ? contact::level_top_of(model) : contact::LevelTop{}),
      bores(contact::find_bores(model, mesh, air, frame, max_gap)) {}

ContactChecker::ContactChecker(const ColliderPtr& model, double max_gap, Footing footing) {
    const ProfileScope scope("Analyse for contact");
    // A model that is one point has no size to measure by.
    const bool has_size = model && model->bounds().diagonal() > 0;
    if (has_size) analysis_ = std::make_shared<Analysis>(model, max_gap, footing);
}

ContactReport ContactChecker::check(const ColliderPtr& collider) const {
    const ProfileScope scope("Contact checks");
    if (!analysis_)
        return {infinity, 0, infinity, 0, {}, {}, {}, false, {{"gap", CheckVerdict::failed, "The model is empty."}}};
    ContactReport report{infinity, 0, infinity, analysis_->max_gap};
    if (collider && !collider->bounds().empty()) {
        const DistanceTarget target(collider);
        report.checks = {check_gap(*analysis_, target, report), check_stands(*analysis_, *collider),
                         check_top(*analysis_, target), check_openings(*analysis_, target), check_crooked(*collider)};
    } else {
        report.checks = checks_of_nothing(*analysis_);
    }
    report.stands = outcome_of(report.checks[1]);
    report.top = outcome_of(report.checks[2]);
    report.openings = outcome_of(report.checks[3]);
    report.crooked = report.checks[4].verdict == CheckVerdict::failed;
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
