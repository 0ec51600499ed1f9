#include "core/fit/fit.hpp"

#include <cassert>

#include "core/base/profiler.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/contact/checks.hpp"
#include "core/fit/contact/contact_fit.hpp"
#include "core/fit/search/enclose.hpp"
#include "core/fit/search/exact.hpp"
#include "core/fit/search/snap.hpp"
#include "core/fit/wrap.hpp"
#include "core/mesh/shapes.hpp"
#include "core/mesh/simplify.hpp"

namespace hitlab {
namespace {

using search::Part;
using search::PartType;
using search::Probe;

/// An agreement that no more parts or time would add to.
constexpr double all_but_exact = 0.998;

const Mesh& mesh_of(const ColliderPtr& model) {
    const Mesh* mesh = as_mesh(model->parts().at(0));
    assert(mesh);
    return *mesh;
}

search::Palette palette_for(const FitOptions& options) {
    // Of the polyhedra with n faces, those with the most corners have 2n - 4.
    const int planes =
        std::min((options.hull_vertices + 4) / 2, options.hull_vertices > 64 ? search::Planes::capacity : 32);
    switch (options.kind) {
        case ColliderKind::boxes: return {{PartType::box}, planes};
        case ColliderKind::capsules: return {{PartType::capsule}, planes};
        case ColliderKind::spheres: return {{PartType::sphere}, planes};
        case ColliderKind::hulls: return {{PartType::hull}, planes};
        default: return {{PartType::box, PartType::capsule}, planes};
    }
}

Result<> check(const ColliderPtr& model, const FitOptions& options) {
    if (options.parts < 1 || options.parts > FitOptions::most_parts)
        return fail("the number of parts must be from 1 to {}, and is {}", FitOptions::most_parts, options.parts);
    if (options.hull_vertices < 4)
        return fail("a hull needs at least 4 vertices, and the limit is {}", options.hull_vertices);
    if (options.triangles < 1) return fail("a mesh needs at least 1 triangle, and the limit is {}", options.triangles);
    if (!(options.tolerance >= 0 && options.effort > 0 && options.effort <= 100))
        return fail("the tolerance must be 0 or more, and the effort above 0 and at most 100");
    if (!(options.max_gap >= 0 && std::isfinite(options.max_gap))) return fail("the gap must be a length of 0 or more");
    if (!(mesh_of(model).area() > 1e-12 * square(model->bounds().diagonal())))
        return fail("the model has no area: all of its triangles are lines or points");
    return {};
}

/// One run of the search for a compound. docs/fit.md describes the method.
class CompoundSearch {
public:
    CompoundSearch(const ColliderPtr& model, const FitOptions& options, const FitWatcher& watcher, int most_parts)
        : model_(model),
          mesh_(mesh_of(model)),
          options_(options),
          watcher_(watcher),
          locked_(make_collider(options.locked)),
          crowding_(std::sqrt(std::max(1.0, most_parts / 16.0))),
          evidence_(search::gather_evidence(
              model, locked_, options.tolerance > 0 ? options.tolerance : usual_tolerance * model->bounds().diagonal(),
              static_cast<std::size_t>(200'000 * crowding_ * std::sqrt(std::min(options.effort, 9.0))))),
          problem_{evidence_, palette_for(options), objective(), most_parts} {
        if (options.enclose) enclosure_.emplace(mesh_, evidence_, locked_);
        probes_ = enclosure_ ? enclosure_->probes() : evidence_.probes;
    }

    std::vector<Shape> fit(const std::optional<search::Mirror>& mirror) {
        // A model that is made of boxes is often solved by its seeds, which the blurred objective would only smudge.
        const bool may_be_plain = !enclosure_ && !mirror;
        const auto try_as_plain = [&](const std::vector<Part>& parts) {
            if (may_be_plain) keep_if_best(with_locked(finish_parts(parts, mesh_, problem_, true)));
        };
        try_as_plain(seed_parts(evidence_, problem_.palette, 1));
        if (kept_agreement_ > all_but_exact) return kept_;
        if (std::vector<Shape> blocks =
                mirror ? std::vector<Shape>() : search::exact_blocks(model_, options_, watcher_.progress);
            !blocks.empty())
            keep_if_best(std::move(blocks));
        if (kept_agreement_ > all_but_exact) return kept_;
        parts_ = seed_parts(evidence_, problem_.palette, problem_.most_parts);
        show(0.1);
        try_as_plain(parts_);
        descend(120, 5e-3F, 1e-3F, 2);
        std::vector<Part> pruned = parts_;
        if (may_be_plain) prune(pruned, std::span(probes_).first(probes_.size() / 6), problem_);
        try_as_plain(pruned);
        const int rounds = static_cast<int>(std::ceil((options_.kind == ColliderKind::hulls ? 11
                                                       : enclosure_                         ? 18
                                                                                            : 12) *
                                                      options_.effort / crowding_));
        const auto trial_probes =
            std::span(probes_).first(std::min(probes_.size(), static_cast<std::size_t>(30'000 * crowding_)));
        std::vector<Part> best = parts_;
        double best_cost = priced_cost();
        for (int round = 0; round < rounds && show(0.15 + 0.65 * round / rounds); ++round) {
            std::rotate(probes_.begin(), probes_.begin() + std::ssize(trial_probes), probes_.end());
            restructure(parts_, trial_probes, problem_, random_);
            descend(45, 2e-3F, 5e-4F, 1);
            std::erase_if(parts_, [](const Part& part) { return part.extent == 0; });
            const double cost = priced_cost();
            // A round that loses a little may still lead somewhere better.
            if (cost > best_cost * 1.02) parts_ = best;
            if (cost >= best_cost) continue;
            best = parts_;
            best_cost = cost;
        }
        parts_ = std::move(best);
        prune(parts_, std::span(probes_).first(probes_.size() / 2), problem_);
        if (mirror) {
            mirror_ = mirror;
            parts_ = pair_up(parts_, *mirror, problem_.most_parts);
            descend(200, 3e-3F, 1e-3F, 1.5F);
        }
        keep_if_best(finish());
        return kept_;
    }

    std::vector<Shape> refine(std::span<const Shape> shapes, bool are_close = false) {
        // Descent has no way to move these.
        std::vector<Shape> unmoved;
        for (const Shape& shape : shapes) {
            const std::optional<Part> part =
                search::to_part(transformed(shape, evidence_.to_model.inverse()), problem_.palette.plane_count);
            if (part && type_of(shape) != ShapeType::cylinder) {
                parts_.push_back(*part);
            } else {
                unmoved.push_back(shape);
            }
        }
        if (!are_close) descend(200, 4e-3F, 1e-3F, 2);
        std::vector<Shape> result = finish();
        result.insert(result.end(), unmoved.begin(), unmoved.end());
        return result;
    }

private:
    [[nodiscard]] search::Objective objective() const {
        constexpr double usual = 1.6;
        // Witnesses start out light: at full weight, no change of structure could afford the moment of leaving one
        // outside.
        return {std::clamp(evidence_.tolerance / 5, 0.001F, 0.01F),
                static_cast<float>(options_.leak_weight > 0 ? options_.leak_weight : usual), 0.5F};
    }

    /// By the real rule on the search's own lines, with a price on each part.
    void keep_if_best(std::vector<Shape> shapes) {
        const World world(make_collider(shapes));
        const double size = model_->bounds().diagonal();
        double counted = 0;
        double agreeing = 0;
        for (const Probe& probe :
             std::span(evidence_.probes).last(std::min<std::size_t>(evidence_.probes.size(), 30'000))) {
            const Vec3 origin = evidence_.to_model(probe.origin);
            const auto hit = probe.is_point() ? closest_point(world, origin, 0)
                                              : raycast(world, {origin, probe.direction, probe.window_end * size},
                                                        {.backfaces = true});
            counted += static_cast<double>(hit || probe.kind != Probe::Kind::miss);
            agreeing +=
                static_cast<double>(hit && probe.kind != Probe::Kind::miss && hit->distance >= probe.free_end * size);
        }
        const double agreement = agreeing / std::max(counted, 1.0);
        const double price = problem_.price_of_a_part(1) / evidence_.hit_share *
                             static_cast<double>(std::ssize(shapes) - std::ssize(kept_));
        // What the search ends on has weighed leaks, so only an earlier find that is nearly exact can beat it.
        if (!kept_.empty() && agreement - price < kept_agreement_ - (kept_agreement_ > 0.97 ? 0 : 0.3)) return;
        kept_ = std::move(shapes);
        kept_agreement_ = agreement;
    }

    [[nodiscard]] double priced_cost() {
        if (judges_.empty()) judges_.assign(probes_.begin(), probes_.begin() + std::ssize(probes_) / 5);
        return total_cost(parts_, judges_, problem_.objective) +
               problem_.price_of_a_part(judges_.size()) * static_cast<double>(parts_.size());
    }

    void descend(int steps, float first_rate, float last_rate, float first_blur) {
        if (watcher_.progress && watcher_.progress->cancelled()) return;
        search::Schedule schedule{steps, static_cast<int>(2048 * crowding_), first_rate, last_rate, first_blur};
        if (mirror_) schedule.constrain = [&](std::span<Part> parts) { restore_symmetry(parts, *mirror_); };
        search::descend(parts_, probes_, problem_.objective, schedule, random_);
    }

    /// False once the search should stop.
    bool show(double fraction) {
        if (watcher_.preview) watcher_.preview(with_locked(finish_parts(parts_, mesh_, problem_, false)));
        return keep_going(watcher_.progress, fraction);
    }

    [[nodiscard]] std::vector<Shape> with_locked(std::vector<Shape> shapes) const {
        shapes.insert(shapes.begin(), options_.locked.begin(), options_.locked.end());
        return shapes;
    }

    /// Sharpens the objective toward the real score, in smaller and smaller steps.
    std::vector<Shape> finish() {
        const auto steps =
            static_cast<int>(std::max(40.0, (enclosure_ ? 200 : 130) * options_.effort / std::sqrt(crowding_)));
        float rate = 1.2e-3F;
        for (int stage = 0; stage < 4 && show(0.8 + 0.05 * stage); ++stage, rate *= 0.55F) {
            problem_.objective.blur *= 0.78F;
            if (enclosure_) probes_ = enclosure_->probes(parts_);
            if (enclosure_) problem_.objective.witness_weight *= 2.8F;
            descend(steps, rate, rate * 0.5F, 1);
        }
        if (enclosure_) enclosure_->grow(parts_, mirror_);
        return with_locked(finish_parts(parts_, mesh_, problem_, !enclosure_ && !mirror_));
    }

    const ColliderPtr& model_;
    const Mesh& mesh_;
    const FitOptions& options_;
    const FitWatcher& watcher_;
    World locked_;
    /// How much more it takes to see each of many parts as well as each of 16.
    double crowding_;
    search::Evidence evidence_;
    search::Problem problem_;
    std::optional<search::Enclosure> enclosure_;
    std::optional<search::Mirror> mirror_;
    std::vector<Probe> probes_, judges_;
    std::vector<Part> parts_;
    std::vector<Shape> kept_;
    double kept_agreement_ = 0;
    Random random_{1};
};

/// At a tolerance far below what the parts can reach, a line that is wrong by a hair costs as much as one that is
/// stopped by a filled handle. So the shape is found at the usual tolerance, and is only polished at the finer one, for
/// as long as that leaves it no farther from the model.
std::vector<Shape> fit_finely(const ColliderPtr& model, const FitOptions& options, const FitWatcher& watcher,
                              int room) {
    FitOptions step = options;
    step.tolerance = usual_tolerance * model->bounds().diagonal();
    std::vector<Shape> best = CompoundSearch(model, step, watcher, room).fit(std::nullopt);
    if (best.empty()) return best;
    const ContactChecker checker(model);
    const Scorer scorer(model, {options.tolerance, 20'000});
    const double widest_gap = std::max(checker.check(make_collider(best)).gap, options.tolerance);
    double agreement = scorer.score(make_collider(best)).agreement;
    std::vector<Shape> polished = best;
    while (step.tolerance > options.tolerance && agreement < all_but_exact && keep_going(watcher.progress, 0.95)) {
        step.tolerance = std::max(options.tolerance, step.tolerance / 3);
        polished =
            CompoundSearch(model, step, watcher, room).refine(std::span(polished).subspan(options.locked.size()), true);
        const ColliderPtr collider = make_collider(polished);
        const double next = scorer.score(collider).agreement;
        if (next <= agreement || checker.check(collider).gap > widest_gap) break;
        best = polished;
        agreement = next;
    }
    return best;
}

Result<std::vector<Shape>> fit_compound(const ColliderPtr& model, const FitOptions& options,
                                        const FitWatcher& watcher) {
    const int room = options.parts - static_cast<int>(options.locked.size());
    if (room < 1)
        return fail("all {} parts are locked, so there is nothing to fit; allow more parts", options.locked.size());
    const std::optional<search::Mirror> mirror = options.symmetric ? search::find_mirror(model) : std::nullopt;
    if (options.symmetric && !mirror) return fail("the model has no mirror symmetry");
    if (const std::optional<Shape> whole = search::convex_whole(model, options)) return std::vector{*whole};
    const bool is_fine =
        options.tolerance > 0 && options.tolerance < 0.99 * usual_tolerance * model->bounds().diagonal();
    FitOptions usual = options;
    if (is_fine) usual.tolerance = 0;
    std::vector<Shape> shapes = is_fine && !mirror ? fit_finely(model, options, watcher, room)
                                                   : CompoundSearch(model, usual, watcher, room).fit(mirror);
    if (shapes.empty()) return fail("the model is too thin for random lines to find");
    return shapes;
}

}  // namespace

Result<std::vector<Shape>> fit(const ColliderPtr& model, const FitOptions& options, const FitWatcher& watcher) {
    const ProfileScope scope("Fit");
    if (options.kind == ColliderKind::none) return std::vector<Shape>();
    if (options.kind == ColliderKind::mesh) return model->parts();
    if (options.purpose == FitPurpose::contact && options.kind != ColliderKind::simplified) {
        HITLAB_CHECK(check(model, options));
        return contact::fit_for_contact(model, options, watcher);
    }
    if (!is_searched(options.kind))
        return wrap(compacted(mesh_of(model)).vertices, options.kind).map([](const Shape& shape) {
            return std::vector{shape};
        });
    HITLAB_CHECK(check(model, options));
    if (options.kind != ColliderKind::simplified) return fit_compound(model, options, watcher);
    if (options.enclose) return fail("a simplified mesh has no inside, so it cannot enclose the model; use hulls");
    return std::vector<Shape>{MeshShape(simplified(mesh_of(model), options.triangles))};
}

Result<std::vector<Shape>> refine(const ColliderPtr& model, std::span<const Shape> parts, const FitOptions& options,
                                  const FitWatcher& watcher) {
    HITLAB_CHECK(check(model, options));
    return CompoundSearch(model, options, watcher, std::max(1, static_cast<int>(parts.size()))).refine(parts);
}

bool has_mirror_symmetry(const ColliderPtr& model) {
    return model->bounds().diagonal() > 0 && search::find_mirror(model);
}

}  // namespace hitlab
