#include "core/robot/robot_fit.hpp"

#include <set>

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/fit/contact/contact_fit.hpp"
#include "core/robot/spheres.hpp"
#include "core/robot/stage_progress.hpp"

namespace hitlab {
namespace {

/// A robot has many links, and a longer search rarely saves more than one part on one of them.
constexpr double link_effort = 0.25;
/// The share of the time that fitting takes. Sampling poses takes the rest.
constexpr double link_fitting_share = 0.75;
/// The share of the fitting time that passes before any link is refitted.
constexpr double first_fit_share = 0.8;
/// A link that bulges into another is refitted to this share of its bulge, for at most this many rounds.
constexpr double tightening = 0.7;
constexpr int tightening_rounds = 4;

double gap_allowed(const Robot& robot, int link, const RobotFitOptions& options) {
    if (options.max_gap > 0) return options.max_gap;
    const ColliderPtr& visual = robot.links[link].visual;
    return std::min(default_robot_gap(robot), visual ? default_max_gap(visual->bounds()) : infinity);
}

Result<> check_robot_options(const RobotFitOptions& options) {
    if (const int parts = options.parts.value_or(1); parts < 1 || parts > FitOptions::max_parts)
        return fail("the number of parts must be from 1 to {}, and is {}", FitOptions::max_parts, parts);
    if (const int spheres = options.spheres.value_or(1); spheres < 1 || spheres > RobotFitOptions::max_spheres)
        return fail("the number of spheres must be from 1 to {}, and is {}", RobotFitOptions::max_spheres, spheres);
    if (!(options.max_gap >= 0 && options.padding >= 0 && std::isfinite(options.max_gap + options.padding)))
        return fail("the gap and the padding must be lengths of 0 or more");
    if (options.poses < 1) return fail("at least one pose must be tried");
    return {};
}

Result<ColliderPtr> fit_link(const Link& link, double gap, const RobotFitOptions& asked, Progress* progress) {
    assert(link.visual && progress);
    FitOptions options{.parts = asked.max_parts(),
                       .effort = link_effort,
                       .purpose = FitPurpose::contact,
                       .max_gap = gap,
                       .shapes = asked.shapes};
    if (options.shapes.empty())
        options.shapes = {ShapeType::box, ShapeType::hull, ShapeType::cylinder, ShapeType::sphere};
    const auto is_allowed = [&](const Shape& part) { return std::ranges::count(options.shapes, type_of(part)) > 0; };
    if (!link.primitives.empty() && std::ssize(link.primitives) <= options.parts &&
        std::ranges::all_of(link.primitives, is_allowed))
        return make_collider(link.primitives);
    if (!(as_mesh(link.visual->parts()[0])->area() > 1e-12 * square(link.visual->bounds().diagonal())))
        return fail("its visuals have no area: all of their triangles are lines or points");
    HITLAB_TRY(fitted, contact::fit_for_contact(link.visual, options, {progress}, Footing::afloat));
    return make_collider(fitted.parts);
}

void copy_to_twins(const Robot& robot, LinkColliders& colliders) {
    for (int index = 0; index < robot.link_count(); ++index) {
        const Link& link = robot.links[index];
        if (link.original == index) continue;
        const ColliderPtr& fitted = colliders[link.original];
        colliders[index] = link.from_original == Affine{} ? fitted : transformed(*fitted, link.from_original);
    }
}

/// Fits each link to its gap. Two colliders that each bulge by the gap can touch where their links are two gaps apart,
/// so it then samples poses for such false contacts, and refits the links that cause them more tightly.
class TouchingFit {
public:
    TouchingFit(const Robot& robot, const RobotFitOptions& options, StageProgress& progress)
        : robot_(robot), options_(options), progress_(progress), colliders_(robot.own_colliders()) {
        for (int link = 0; link < robot.link_count(); ++link) allowed_.push_back(gap_allowed(robot, link, options));
        target_gaps_ = allowed_;
    }

    Result<LinkColliders> run() {
        std::vector<int> links;
        for (int link = 0; link < robot_.link_count(); ++link) {
            if (robot_.links[link].visual && robot_.links[link].original == link) links.push_back(link);
        }
        HITLAB_CHECK(fit_each(links));
        for (int round = 0; round < tightening_rounds && !links.empty(); ++round) {
            links = links_to_tighten(links);
            HITLAB_CHECK(tighten(links));
        }
        return colliders_;
    }

private:
    Result<LinkColliders> fit_to_targets(std::span<const int> links, bool reports) const {
        std::vector<Result<ColliderPtr>> fitted(links.size());
        std::atomic<int> done = 0;
        parallel_each(links.size(), [&](std::size_t i) {
            if (progress_.get()->cancelled()) return;
            fitted[i] = fit_link(robot_.links[links[i]], target_gaps_[links[i]], options_, progress_.for_cancelling());
            if (reports) progress_.get()->report(first_fit_share * ++done / static_cast<double>(links.size()));
        });
        if (progress_.get()->cancelled()) return fail("cancelled");
        LinkColliders colliders;
        for (std::size_t i = 0; i < links.size(); ++i) {
            if (!fitted[i])
                return fail_in(fmt::format("link \"{}\"", excerpt(robot_.link_name(links[i]))), fitted[i].error());
            colliders.push_back(*fitted[i]);
        }
        return colliders;
    }

    Result<> fit_each(std::span<const int> links) {
        HITLAB_TRY(fitted, fit_to_targets(links, true));
        for (std::size_t i = 0; i < links.size(); ++i) colliders_[links[i]] = fitted[i];
        copy_to_twins(robot_, colliders_);
        return {};
    }

    /// Returns the original links that cause false contacts, in pairs that include a changed link.
    [[nodiscard]] std::vector<int> links_to_tighten(std::span<const int> changed) const {
        const auto has_changed = [&](int link) { return std::ranges::count(changed, robot_.links[link].original) > 0; };
        const LinkShapes shapes(robot_, colliders_);
        std::vector<LinkPair> pairs = shapes.pairs();
        std::erase_if(pairs,
                      [&](const LinkPair& pair) { return !has_changed(pair.first) && !has_changed(pair.second); });
        std::set<int> links;
        for (const int link : bulging_links(shapes, pairs, allowed_, options_.poses, progress_.for_cancelling())) {
            const int original = robot_.links[link].original;
            if (robot_.links[link].visual) links.insert(original);
        }
        return {links.begin(), links.end()};
    }

    /// Refits the links, and leaves in `links` those that improved.
    Result<> tighten(std::vector<int>& links) {
        std::vector<SurfaceGap> before(links.size());
        parallel_each(links.size(), [&](std::size_t i) {
            before[i] = measure_gap(robot_.links[links[i]].visual, colliders_[links[i]]);
        });
        std::vector<int> with_room;
        std::map<int, double> gaps_before;
        for (std::size_t i = 0; i < links.size(); ++i) {
            // A link that missed its target gap has used all its parts.
            if (before[i].gap() > target_gaps_[links[i]] || before[i].bulge == 0) continue;
            with_room.push_back(links[i]);
            gaps_before[links[i]] = before[i].bulge;
            target_gaps_[links[i]] = tightening * before[i].bulge;
        }
        HITLAB_TRY(fitted, fit_to_targets(with_room, false));
        links.clear();
        for (std::size_t i = 0; i < with_room.size(); ++i) {
            const int link = with_room[i];
            if (measure_gap(robot_.links[link].visual, fitted[i]).gap() >= gaps_before[link]) continue;
            colliders_[link] = fitted[i];
            links.push_back(link);
        }
        copy_to_twins(robot_, colliders_);
        return {};
    }

    const Robot& robot_;
    const RobotFitOptions& options_;
    StageProgress& progress_;
    LinkColliders colliders_;
    /// For each link: the gap that it may have, and the one that it was last fitted to.
    std::vector<double> allowed_, target_gaps_;
};

/// Returns the surface of a link that spheres must enclose, or null if it has no geometry.
ColliderPtr surface_to_enclose(const Link& link) {
    if (link.visual || !link.collision) return link.visual;
    Mesh mesh;
    for (const Shape& part : link.collision->parts()) mesh.append(surface_mesh(part));
    return make_collider({MeshShape(std::move(mesh))});
}

/// Fits only the links that are their own originals.
Result<LinkColliders> fit_spheres(const Robot& robot, const RobotFitOptions& options, Progress* progress) {
    std::vector<SphereSubject> subjects;
    std::vector<int> subject_of(robot.links.size(), -1);
    int shaped = 0;
    for (int link = 0; link < robot.link_count(); ++link) {
        const ColliderPtr surface = surface_to_enclose(robot.links[link]);
        if (!surface) continue;
        ++shaped;
        if (const int original = robot.links[link].original; original != link) {
            ++subjects[subject_of[original]].copies;
            continue;
        }
        subject_of[link] = static_cast<int>(subjects.size());
        // A given budget is used in full, unless a gap says when to stop.
        const bool has_goal = options.max_gap > 0 || !options.spheres;
        subjects.push_back({surface, 1, has_goal ? gap_allowed(robot, link, options) - options.padding : 0});
    }
    const bool has_other_limit = options.parts || options.max_gap > 0;
    const int budget =
        options.spheres.value_or(has_other_limit ? RobotFitOptions::max_spheres : default_sphere_budget(robot));
    if (budget < shaped)
        return fail("{} cannot enclose {}: each takes at least one", counted(budget, "sphere"),
                    counted(shaped, "link"));
    HITLAB_TRY(spheres, enclosing_spheres(subjects, budget, options.parts.value_or(FitOptions::max_parts), progress));
    LinkColliders colliders(robot.links.size());
    for (int link = 0; link < robot.link_count(); ++link) {
        if (subject_of[link] < 0) continue;
        std::vector<Shape> parts;
        for (const Sphere& ball : spheres[subject_of[link]])
            parts.emplace_back(Sphere{ball.center, ball.radius + options.padding});
        colliders[link] = make_collider(std::move(parts));
    }
    return colliders;
}

}  // namespace

double default_robot_gap(const Robot& robot) {
    const double hundredth = robot.size() / 100;
    if (!(hundredth > 0)) return 0;
    // The gap is rounded to one digit, by a division so that it also prints with one digit.
    const double inverse_unit = std::pow(10.0, -std::floor(std::log10(hundredth)));
    return std::round(hundredth * inverse_unit) / inverse_unit;
}

int default_sphere_budget(const Robot& robot) {
    constexpr int for_each_link = 6;
    const auto has_shape = [](const Link& link) { return link.visual || link.collision; };
    return std::min(for_each_link * static_cast<int>(std::ranges::count_if(robot.links, has_shape)),
                    RobotFitOptions::max_spheres);
}

LinkColliders RobotFit::colliders() const {
    LinkColliders all;
    for (const LinkFit& link : links) all.push_back(link.collider);
    return all;
}

Result<RobotFit> grade_robot(const Robot& robot, const LinkColliders& colliders, const RobotFitOptions& options,
                             Progress* progress) {
    assert(colliders.size() == robot.links.size());
    RobotFit result{std::vector<LinkFit>(colliders.size())};
    parallel_each(colliders.size(), [&](std::size_t i) {
        LinkFit& link = result.links[i] = {colliders[i], {}, gap_allowed(robot, static_cast<int>(i), options)};
        const ColliderPtr& visual = robot.links[i].visual;
        if (!visual || !keep_going(progress, 0)) return;
        link.gap = link.collider ? measure_gap(visual, link.collider) : SurfaceGap{0, infinity};
    });
    HITLAB_TRY(survey, survey_self_collision(LinkShapes(robot, colliders), options.poses, progress));
    result.self_collision = std::move(survey);
    return result;
}

Result<LinkColliders> fit_links(const Robot& robot, const RobotFitOptions& options, Progress* progress) {
    const ProfileScope scope("Fit links");
    HITLAB_CHECK(check_robot_options(options));
    StageProgress stage(progress, 0, 1);
    if (!options.is_of_spheres()) return TouchingFit(robot, options, stage).run();
    HITLAB_TRY(colliders, fit_spheres(robot, options, stage.get()));
    copy_to_twins(robot, colliders);
    return std::move(colliders);
}

Result<RobotFit> fit_robot(const Robot& robot, const RobotFitOptions& options, Progress* progress) {
    HITLAB_TRY(colliders, fit_links(robot, options, StageProgress(progress, 0, link_fitting_share).get()));
    return grade_robot(robot, colliders, options, StageProgress(progress, link_fitting_share, 1).get());
}

}  // namespace hitlab
