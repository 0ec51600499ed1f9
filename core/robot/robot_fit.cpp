#include "core/robot/robot_fit.hpp"

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/robot/exposed_surface.hpp"
#include "core/robot/fit_inputs.hpp"
#include "core/robot/stage_progress.hpp"

namespace hitlab {
namespace {

/// The shares of the time that have passed once the pairs are classified, and once the parts are fitted.
constexpr double classified_share = 0.2, fitted_share = 0.7;
/// The default budget is this many times the makers' parts, or the links if those are more.
constexpr int default_part_factor = 2, spheres_for_each_link = 6;

bool is_fitted(const Link& link, const LinkRule& rule, bool are_spheres) {
    const bool stays_a_zone = link.is_only_marked() && rule.max_gap == 0 && !are_spheres;
    if (rule.keeps.value_or(link.is_ghost || stays_a_zone)) return false;
    return link.visual || (are_spheres && link.collision);
}

/// What the fit and the grade both need to know about the links that have colliders.
Result<> analyse(RobotFitInputs& inputs, const LinkColliders& colliders, Progress* progress) {
    std::vector<bool> is_solid;
    for (std::size_t i = 0; i < colliders.size(); ++i)
        is_solid.push_back(colliders[i] || !inputs.robot.links[i].is_ghost);
    inputs.exposed = exposed_surfaces(inputs.robot, is_solid);
    HITLAB_TRY(pairs, classify_pairs(LinkShapes(inputs.robot, colliders), progress));
    inputs.pairs = std::move(pairs);
    return {};
}

Result<RobotFit> grade(const RobotFitInputs& inputs, const LinkColliders& colliders, Progress* progress) {
    const Robot& robot = inputs.robot;
    assert(colliders.size() == robot.links.size());
    RobotFit result{std::vector<LinkFit>(colliders.size())};
    parallel_each(colliders.size(), [&](std::size_t i) {
        const Link& link = robot.links[i];
        LinkFit& fit = result.links[i] = {colliders[i], {}, inputs.options.gap_for(robot, static_cast<int>(i))};
        if (!link.visual || (link.is_ghost && !fit.collider) || !keep_going(progress, 0)) return;
        if (link.is_only_marked() && fit.collider == link.collision) return;
        fit.gap = !fit.collider ? SurfaceGap{0, infinity}
                  : fit.collider == inputs.own[i].enclosing
                      ? inputs.own[i].gap
                      : measure_link_gap(link.visual, inputs.exposed[i], fit.collider);
    });
    HITLAB_TRY(survey,
               survey_self_collision(LinkShapes(robot, colliders), inputs.pairs, inputs.options.poses, progress));
    result.self_collision = std::move(survey);
    return result;
}

}  // namespace

std::vector<std::vector<std::pair<int, Affine>>> RobotFitInputs::twins() const {
    std::vector<std::vector<std::pair<int, Affine>>> groups;
    for (int index = 0; index < robot.link_count(); ++index) {
        if (!is_fitted[index]) continue;
        const Link& link = robot.links[index];
        const auto group = std::ranges::find_if(groups, [&](const auto& links) {
            const Link& first = robot.links[links[0].first];
            // Parts around both of two twins that differ could miss a gap on either.
            const bool is_alike = rules[index].max_gap == 0 || (first.is_exact_twin && link.is_exact_twin);
            return is_alike && first.original == link.original && rules[links[0].first] == rules[index] &&
                   first.tuned_parts.size() == link.tuned_parts.size();
        });
        if (group == groups.end()) {
            groups.push_back({{index, {}}});
            continue;
        }
        const Affine& to_first = robot.links[group->front().first].from_original;
        group->emplace_back(index, link.from_original == to_first ? Affine{} : link.from_original * to_first.inverse());
    }
    return groups;
}

ColliderPtr placed_for_twin(const ColliderPtr& collider, const Affine& place) {
    return place == Affine{} ? collider : transformed(*collider, place);
}

LinkColliders RobotFit::colliders() const {
    LinkColliders all;
    for (const LinkFit& link : links) all.push_back(link.collider);
    return all;
}

int default_part_budget(const Robot& robot, const RobotFitOptions& options) {
    int links = 0, own_parts = 0;
    for (int index = 0; index < robot.link_count(); ++index) {
        const Link& link = robot.links[index];
        links += static_cast<int>(link.collision || is_fitted(link, options.rule_for(robot, index), false));
        own_parts += link.collision ? static_cast<int>(link.collision->parts().size()) : 0;
    }
    if (options.all.parts) return std::min(links * *options.all.parts, RobotFitOptions::max_total_parts);
    const int budget =
        options.is_of_spheres() ? spheres_for_each_link * links : default_part_factor * std::max(links, own_parts);
    return std::min(budget, RobotFitOptions::max_total_parts);
}

Result<RobotFit> grade_robot(const Robot& robot, const LinkColliders& colliders, const RobotFitOptions& options,
                             Progress* progress) {
    RobotFitInputs inputs{robot, options};
    HITLAB_CHECK(analyse(inputs, colliders, StageProgress(progress, 0, 0.5).get()));
    return grade(inputs, colliders, StageProgress(progress, 0.5, 1).get());
}

Result<RobotFit> fit_robot(const Robot& robot, const RobotFitOptions& options, Progress* progress) {
    const ProfileScope scope("Fit links");
    HITLAB_CHECK(options.check(robot));
    RobotFitInputs inputs{robot, options};
    LinkColliders stand_ins = robot.own_colliders();
    for (int index = 0; index < robot.link_count(); ++index) {
        const Link& link = robot.links[index];
        inputs.rules.push_back(options.rule_for(robot, index));
        inputs.is_fitted.push_back(is_fitted(link, inputs.rules.back(), options.is_of_spheres()));
        if (!inputs.is_fitted.back()) continue;
        stand_ins[index] = link.hull;
        if (link.visual && !(link.mesh().area() > 1e-12 * square(link.visual->bounds().diagonal())))
            return fail("link \"{}\": its visuals have no area: all of their triangles are lines or points",
                        excerpt(robot.link_name(index)));
    }
    inputs.budget = options.total_parts.value_or(default_part_budget(robot, options));
    HITLAB_CHECK(analyse(inputs, stand_ins, StageProgress(progress, 0, classified_share).get()));
    parallel_each(robot.links.size(), [&](std::size_t i) {
        if (options.is_of_spheres() || !inputs.is_fitted[i] || !robot.links[i].collision ||
            !keep_going(progress, classified_share))
            return;
        const double max_growth = options.gap_for(robot, static_cast<int>(i)) - options.padding;
        inputs.own[i] = judge_own_geometry(robot.links[i], inputs.exposed[i], max_growth, options.padding);
    });
    const auto fit = options.is_of_spheres() ? fit_spheres : fit_convex_parts;
    HITLAB_TRY(colliders, fit(inputs, StageProgress(progress, classified_share, fitted_share).get()));
    return grade(inputs, colliders, StageProgress(progress, fitted_share, 1).get());
}

}  // namespace hitlab
