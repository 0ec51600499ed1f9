#include "core/experiment/contact_comparison.hpp"

#include <deque>

#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/dynamics/pile.hpp"
#include "core/experiment/contest.hpp"

namespace hitlab {
namespace {

/// The share of the progress bar that fitting takes. Timing the piles takes the rest.
constexpr double fitting_share = 0.6;

/// Returns the fits to try. The mix of all shapes comes first, since it matters most if the rest is cancelled.
std::vector<FitOptions> contact_plan(const FitOptions& given) {
    using enum ShapeType;
    // The candidates are timed as moving bodies.
    std::vector<ShapeType> allowed = given.shapes;
    std::erase(allowed, mesh);
    if (allowed.empty()) allowed = {box, hull, capsule, sphere};
    std::vector<FitOptions> plan;
    const auto add = [&](std::vector<ShapeType> shapes, int parts) {
        FitOptions& options = plan.emplace_back(given);
        options.kind = ColliderKind::primitives;
        options.purpose = FitPurpose::contact;
        options.locked.clear();
        options.shapes = std::move(shapes);
        options.parts = parts;
    };
    add(allowed, given.parts);
    for (const ShapeType type : allowed) add({type}, 1);
    // Boxes are cheaper than hulls, so more of them may still win. Spheres or capsules alone rarely stand.
    std::vector<ShapeType> without_hulls = allowed;
    std::erase(without_hulls, hull);
    if (without_hulls.size() > 1 && without_hulls != allowed) add(without_hulls, given.parts);
    for (const ShapeType type : {box, hull}) {
        if (allowed.size() > 1 && std::ranges::count(allowed, type) > 0) add({type}, given.parts);
    }
    return plan;
}

/// Returns the collider kind that best describes the parts.
ColliderKind kind_of_parts(const std::vector<Shape>& parts) {
    assert(!parts.empty());
    const ShapeType type = type_of(parts[0]);
    if (std::ranges::count(parts, type, type_of) < std::ssize(parts)) return ColliderKind::primitives;
    const bool is_one = parts.size() == 1;
    switch (type) {
        case ShapeType::sphere: return is_one ? ColliderKind::sphere : ColliderKind::spheres;
        case ShapeType::capsule: return is_one ? ColliderKind::capsule : ColliderKind::capsules;
        case ShapeType::box: return is_one ? ColliderKind::box : ColliderKind::boxes;
        case ShapeType::hull: return is_one ? ColliderKind::hull : ColliderKind::hulls;
        case ShapeType::mesh: return ColliderKind::mesh;
        case ShapeType::cylinder: break;
    }
    return ColliderKind::primitives;
}

Result<std::vector<ContactCandidate>> fit_candidates(const ColliderPtr& model, const FitOptions& options,
                                                     Progress* progress) {
    constexpr int max_part_ratio = 4;
    std::vector<FitOptions> plan = contact_plan(options);
    std::vector<ContactCandidate> candidates;
    for (std::size_t i = 0; i < plan.size(); ++i) {
        const double done = static_cast<double>(i) / static_cast<double>(plan.size());
        if (!keep_going(progress, fitting_share * done) && i > 0) break;
        // Far more parts than the mix needs cannot be cheaper, and the search for them is the longest.
        if (!candidates.empty() && candidates[0].checks.passes()) {
            const auto mix_parts = static_cast<int>(candidates[0].fit.collider->parts().size());
            plan[i].parts = std::min(plan[i].parts, max_part_ratio * mix_parts);
        }
        HITLAB_TRY(fit, fit_to_goal(model, plan[i]));
        if (fit.collider->parts().empty() || !fit.contact) continue;
        fit.kind = kind_of_parts(fit.collider->shapes());
        const ContactCandidate candidate{fit, *fit.contact, plan[i].shapes};
        // A simple model gives the same collider whichever shapes are allowed.
        const auto same = std::ranges::find(candidates, candidate.label(), &ContactCandidate::label);
        const auto merit = [](const ContactCandidate& each) {
            return std::pair(each.checks.passes(), -each.checks.gap);
        };
        if (same == candidates.end()) {
            candidates.push_back(candidate);
        } else if (merit(candidate) > merit(*same)) {
            *same = candidate;
        }
    }
    if (candidates.empty()) return fail("no collider was found for it");
    return candidates;
}

/// Lets each candidate's pile fall, and then times their steps in interleaved rounds.
Result<> time_piles(ContactComparison& comparison, const Aabb& bounds, Progress* progress) {
    // The top layer has landed after 1.2 s.
    constexpr int falling_steps = 120, timed_steps = 41;
    constexpr double timing_from = 0.9;
    std::deque<Simulation> piles;
    Benchmark contest;
    for (const ContactCandidate& candidate : comparison.candidates) {
        const double done = static_cast<double>(piles.size()) / static_cast<double>(comparison.candidates.size());
        Simulation& pile =
            piles.emplace_back(pile_of(candidate.fit.collider, bounds, comparison.copies),
                               SimulationOptions{.step = 1.0 / 60, .sleeps = false, .engine = comparison.engine});
        for (int step = 0; step < falling_steps; ++step) {
            if (!keep_going(progress, std::lerp(fitting_share, timing_from, done))) return fail("cancelled");
            pile.step();
        }
        contest.add({.pass = [&pile] { pile.step(); }, .runs_once = true});
    }
    HITLAB_TRY(timings, contest.run(timed_steps, progress, timing_from));
    for (std::size_t i = 0; i < piles.size(); ++i) {
        comparison.candidates[i].step_seconds = median(timings[i].seconds);
        comparison.candidates[i].contacts = piles[i].contacts().size();
    }
    return {};
}

std::string with_article(const ContactCandidate& candidate) {
    return (candidate.fit.collider->parts().size() == 1 ? "a " : "") + candidate.label();
}

std::string contact_advice(const ContactComparison& comparison) {
    assert(!comparison.candidates.empty() && comparison.engine);
    const std::vector<ContactCandidate>& all = comparison.candidates;
    const ContactCandidate& first = all[0];
    std::string advice;
    if (comparison.recommended) {
        advice = fmt::format("Use {}: at {} a step, it is the cheapest that passes every check, with a gap of {}.",
                             with_article(first), format_seconds(first.step_seconds), format_metres(first.checks.gap));
        const ContactCandidate& cheapest = *std::ranges::min_element(all, {}, &ContactCandidate::step_seconds);
        if (cheapest.step_seconds < first.step_seconds / 2)
            advice += fmt::format(" With {} it would take {}, but that fails: {}.", with_article(cheapest),
                                  format_seconds(cheapest.step_seconds), cheapest.failures());
    } else {
        advice = fmt::format(
            "None passes every check. The nearest is {}, with a gap of {} where {} is allowed; it fails: {}. "
            "Allow more parts, or a larger gap.",
            with_article(first), format_metres(first.checks.gap), format_metres(first.checks.max_gap),
            first.failures());
    }
    return advice + fmt::format(" Times are for a pile of {} in {}, on this machine.", comparison.copies,
                                comparison.engine->title);
}

}  // namespace

std::string ContactCandidate::label() const {
    const std::vector<Part>& parts = fit.collider->parts();
    if (parts.size() == 1 && type_of(parts[0]) == ShapeType::hull)
        return fmt::format("hull of {} vertices", surface_mesh(parts[0]).vertices.size());
    if (parts.size() == 1) return std::string(type_name(parts[0]));
    std::vector<std::string> counts;
    using enum ShapeType;
    for (const ShapeType type : {box, cylinder, capsule, sphere, hull, mesh}) {
        const auto count = static_cast<std::size_t>(std::ranges::count(parts, type, type_of));
        const std::string_view name = shape_type_names[static_cast<std::size_t>(type)];
        const char* plural = type == box || type == mesh ? "es" : "s";
        if (count > 0) counts.push_back(fmt::format("{} {}{}", count, name, count > 1 ? plural : ""));
    }
    return join(counts, ", ");
}

std::string ContactCandidate::shapes() const {
    std::vector<std::string> names;
    for (const ShapeType type : allowed) names.emplace_back(shape_type_names[static_cast<std::size_t>(type)]);
    return join(names, ",");
}

std::string ContactCandidate::failures() const {
    std::vector<std::string> names;
    for (const ContactCheck& check : checks.checks) {
        if (check.verdict == CheckVerdict::failed) names.emplace_back(check.name);
    }
    return join(names, ", ");
}

Result<ContactComparison> compare_for_contact(const ColliderPtr& model, const ContactComparisonOptions& options,
                                              Progress* progress) {
    if (options.copies < 1) return fail("a pile needs at least 1 copy, and has {}", options.copies);
    HITLAB_TRY(candidates, fit_candidates(model, options.fit, progress));
    ContactComparison comparison{.candidates = std::move(candidates),
                                 .engine = options.engine ? options.engine : physics_engines().data(),
                                 .copies = options.copies};
    const bool was_cancelled = progress && progress->cancelled();
    HITLAB_CHECK(time_piles(comparison, model->bounds(), was_cancelled ? nullptr : progress));
    std::ranges::stable_sort(comparison.candidates, {}, [](const ContactCandidate& each) {
        return std::pair(!each.checks.passes(), each.checks.passes() ? each.step_seconds : each.checks.gap);
    });
    if (comparison.candidates[0].checks.passes()) comparison.recommended = 0;
    comparison.advice = contact_advice(comparison);
    return comparison;
}

}  // namespace hitlab
