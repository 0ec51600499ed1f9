#include "core/fit/hitboxes/hitboxes.hpp"

#include <set>

#include "core/asset/bone_rests.hpp"
#include "core/base/profiler.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/hitboxes/steps.hpp"
#include "core/fit/score.hpp"

namespace hitlab::hitboxes {
namespace {

using search::PartType;
using search::SearchPart;

constexpr double sampled_hits = 90'000, trial_probes = 28'000, rework_rounds = 10;
/// Players mind a shot that passes through (a false negative) more than a near miss that counts.
constexpr float leak_weight = 1.42F;
constexpr double max_loss = 0.003, negligible_gain = 0.0015;
constexpr float hitbox_smoothing = 0.003F;
const search::Schedule first_descent{120, 2048, 5e-3F, 1e-3F, 2}, settling_descent{40, 2048, 2e-3F, 5e-4F, 1},
    last_descent{240, 4096, 1e-3F, 1e-4F, 1};

Result<std::vector<PartType>> part_types(std::span<const ShapeType> shapes) {
    std::vector<PartType> types;
    for (const ShapeType shape : shapes) {
        if (shape > ShapeType::box)
            return fail("a hitbox is a capsule, a box or a sphere, and cannot be a {}",
                        shape_type_names[static_cast<std::size_t>(shape)]);
        // ShapeType and PartType list these in the same order.
        types.push_back(static_cast<PartType>(shape));
    }
    if (types.empty()) return fail("allow at least one of capsule, box and sphere");
    std::ranges::sort(types);
    types.erase(std::unique(types.begin(), types.end()), types.end());
    // A capsule can become a sphere, and is written as one if it does.
    if (std::ranges::count(types, PartType::capsule) > 0) std::erase(types, PartType::sphere);
    return types;
}

/// One run of the search.
class HitboxSearch {
public:
    HitboxSearch(const HitboxProblem& problem, double effort, Progress* progress)
        : problem_(problem),
          effort_(effort),
          progress_(progress),
          probes_(problem.poses.probes),
          parts_(part_for_each_limb(problem)) {}

    std::vector<SearchPart> run() {
        problem_.descend(parts_, probes_, first_descent, random_);
        meet_the_limit();
        std::vector<SearchPart> best = parts_;
        double best_cost = cost();
        const int rounds = static_cast<int>(std::ceil(rework_rounds * effort_));
        for (int round = 0; round < rounds && keep_going(progress_, 0.3 + 0.6 * round / rounds); ++round) {
            rework(parts_, next_trial_probes(), problem_, true, random_);
            problem_.descend(parts_, probes_, settling_descent, random_);
            meet_the_limit();
            const double now = cost();
            // A round that loses a little may still lead somewhere better.
            if (now > best_cost + max_loss) parts_ = best;
            if (now >= best_cost) continue;
            best = parts_;
            best_cost = now;
        }
        parts_ = std::move(best);
        drop_needless_parts();
        center_what_gains_nothing();
        problem_.objective.smoothing /= 2;
        problem_.descend(parts_, probes_, last_descent, random_);
        return parts_;
    }

private:
    /// A part of the head or the trunk stays off the centre only where that fits better.
    void center_what_gains_nothing() {
        for (std::size_t i = 0; i < parts_.size() && keep_going(progress_, 0.9); ++i) {
            if (parts_[i].is_centered || problem_.limbs.all[parts_[i].bone].twin != parts_[i].bone) continue;
            std::vector<SearchPart> before = parts_;
            const double allowed = cost() + negligible_gain;
            parts_[i].is_centered = true;
            problem_.descend(parts_, probes_, settling_descent, random_);
            if (!(cost() < allowed)) parts_ = std::move(before);
        }
    }

    /// A split can win by being descended once more, and then leaves two parts where one does as well.
    void drop_needless_parts() {
        HitboxProblem fewer = problem_;
        for (const double allowed = cost() + negligible_gain; parts_.size() > 1 && keep_going(progress_, 0.9);) {
            const std::vector<SearchPart> before = parts_;
            fewer.max_parts = static_cast<int>(parts_.size()) - 1;
            thin_out(parts_, next_trial_probes(), fewer, random_);
            problem_.descend(parts_, probes_, settling_descent, random_);
            if (parts_.size() < before.size() && cost() < allowed) continue;
            parts_ = before;
            return;
        }
    }

    void meet_the_limit() {
        const bool was_over = std::ssize(parts_) > problem_.max_parts;
        for (std::size_t before = 0; std::ssize(parts_) > problem_.max_parts && parts_.size() != before;) {
            before = parts_.size();
            thin_out(parts_, next_trial_probes(), problem_, random_);
            problem_.descend(parts_, probes_, settling_descent, random_);
        }
        // Removing a mirrored pair may have left room for one more part.
        if (was_over && std::ssize(parts_) < problem_.max_parts) {
            rework(parts_, next_trial_probes(), problem_, false, random_);
            problem_.descend(parts_, probes_, settling_descent, random_);
        }
        // The remainder may be a mirrored pair, which can only be removed together. Symmetry is off if the limit is 1.
        parts_.resize(std::min<std::size_t>(parts_.size(), problem_.max_parts));
    }

    /// Returns different probes on each call, so that the rounds do not overfit one sample.
    std::span<const search::Probe> next_trial_probes() {
        const auto count = static_cast<std::ptrdiff_t>(std::min(static_cast<double>(probes_.size()), trial_probes));
        std::rotate(probes_.begin(), probes_.begin() + count, probes_.end());
        return std::span(probes_).first(count);
    }

    [[nodiscard]] double cost() const {
        const std::span probes = std::span(problem_.poses.probes).first(probes_.size() / 3);
        const double hits = problem_.poses.hit_share * static_cast<double>(probes.size());
        return problem_.cost(parts_, probes) / hits - problem_.bonus(parts_);
    }

    HitboxProblem problem_;
    double effort_;
    Progress* progress_;
    std::vector<search::Probe> probes_;
    std::vector<SearchPart> parts_;
    Random random_{17};
};

Shape shape_at_rest(const SearchPart& part, const Limb& limb, bool allows_spheres) {
    constexpr float shortest_capsule = 0.15F;
    const bool is_ball = part.is_round() && allows_spheres && distance(part.a, part.b) < shortest_capsule * part.radius;
    if (is_ball) return carried(Sphere{part.center, part.radius + distance(part.a, part.b) / 4}, limb.home);
    if (part.is_round()) return carried(Capsule{part.a, part.b, part.radius}, limb.home);
    return carried(part.box(), limb.home);
}

Shape with_margin(Shape shape, double margin) {
    if (auto* box = std::get_if<Box>(&shape)) box->half += margin;
    if (auto* capsule = std::get_if<Capsule>(&shape)) capsule->radius += margin;
    if (auto* sphere = std::get_if<Sphere>(&shape)) sphere->radius += margin;
    return shape;
}

double bulk_of_part(const SearchPart& part) {
    if (part.is_round()) return volume(Capsule{part.a, part.b, part.radius});
    const Vec3 half = part.box().half;
    return 8 * half.x * half.y * half.z;
}

/// Sorts the parts in skeleton order. A bone's largest part gets the bone's name, and the others get a number too.
ColliderPtr named_after_bones(std::vector<SearchPart> parts, const Limbs& limbs, const Rig& rig,
                              const HitboxOptions& options) {
    const bool allows_spheres = std::ranges::count(options.shapes, ShapeType::sphere) > 0;
    std::ranges::stable_sort(parts, {},
                             [](const SearchPart& part) { return std::pair(part.bone, -bulk_of_part(part)); });
    std::set<std::string> taken;
    for (const Limb& limb : limbs.all) taken.insert(rig.name(limb.bone));
    std::vector<Part> named;
    for (const SearchPart& part : parts) {
        const Limb& limb = limbs.all[part.bone];
        const std::string& bone = rig.name(limb.bone);
        std::string name = bone;
        const bool is_first = named.empty() || named.back().bone != bone;
        for (int number = 2; !is_first && !taken.insert(name).second; ++number)
            name = fmt::format("{}_{}", bone, number);
        named.push_back({.shape = with_margin(shape_at_rest(part, limb, allows_spheres),
                                              limb.zone == Zone::head ? options.head_margin : 0),
                         .name = name,
                         .bone = bone,
                         .zone = std::string(zone_names[static_cast<std::size_t>(limb.zone)])});
    }
    return with_bone_rests(make_named_collider(std::move(named)), &rig);
}

}  // namespace
}  // namespace hitlab::hitboxes

namespace hitlab {

Result<ColliderPtr> fit_hitboxes(const Physique& physique, const HitboxOptions& options, Progress* progress) {
    const ProfileScope scope("Fit hitboxes");
    if (options.parts < 1 || options.parts > HitboxOptions::max_parts)
        return fail("the number of parts must be from 1 to {}, and is {}", HitboxOptions::max_parts, options.parts);
    if (!(options.effort > 0 && options.effort <= 100)) return fail("the effort must be above 0 and at most 100");
    if (!(options.head_margin >= 0 && std::isfinite(options.head_margin)))
        return fail("the head's margin must be 0 or more");
    if (options.head_margin > 0 && !physique.anatomy().is_humanoid)
        return fail("it is no humanoid, so it has no head zone to give a margin to");
    HITLAB_TRY(types, hitboxes::part_types(options.shapes));

    const auto limbs = hitboxes::Limbs::of(physique, options.parts, options.mirrors);
    const auto hits =
        static_cast<std::size_t>(hitboxes::sampled_hits * std::sqrt(std::clamp(options.effort, 0.1, 9.0)));
    const auto poses = hitboxes::PoseSamples::of(physique, limbs, hits, progress);
    if (!keep_going(progress, 0.15)) return fail("cancelled");
    const search::Objective objective{
        .smoothing = hitboxes::hitbox_smoothing, .leak_weight = hitboxes::leak_weight, .motions = &poses.motions};
    const hitboxes::HitboxProblem problem{limbs, poses, types, objective, options.parts};
    if (poses.skin_hits.size() < 1000) return fail("its skin is too thin or too small to be hit in its clips");
    const std::vector<search::SearchPart> parts = hitboxes::HitboxSearch(problem, options.effort, progress).run();
    return hitboxes::named_after_bones(parts, limbs, physique.rig(), options);
}

}  // namespace hitlab
