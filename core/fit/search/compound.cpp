#include "core/fit/search/compound.hpp"

#include <atomic>

#include "core/base/parallel.hpp"
#include "core/fit/common/symmetry.hpp"
#include "core/fit/contact/checks.hpp"

namespace hitlab::search {
namespace {

/// Beyond this agreement, more parts or time would gain nothing.
constexpr double nearly_exact = 0.998;

Palette palette_for(const FitOptions& options) {
    // Of the polyhedra with n faces, those with the most corners have 2n - 4.
    const int planes = std::min((options.hull_vertices + 4) / 2, options.hull_vertices > 64 ? Planes::capacity : 32);
    switch (options.kind) {
        case ColliderKind::boxes: return {{PartType::box}, planes};
        case ColliderKind::capsules: return {{PartType::capsule}, planes};
        case ColliderKind::spheres: return {{PartType::sphere}, planes};
        case ColliderKind::hulls: return {{PartType::hull}, planes};
        default: return {{PartType::box, PartType::capsule}, planes};
    }
}

/// One run of the search. compound.hpp describes the method.
class CompoundSearch {
public:
    CompoundSearch(FitCache& cache, const ColliderPtr& model, const FitOptions& options, const FitWatcher& watcher,
                   int max_parts)
        : cache_(cache),
          model_(model),
          mesh_(*as_mesh(model->parts()[0])),
          options_(options),
          watcher_(watcher),
          locked_(make_collider(options.locked)),
          sample_factor_(std::sqrt(std::max(1.0, max_parts / 16.0))),
          sampled_(sampled()),
          problem_{sampled_, palette_for(options), objective(), max_parts},
          probes_(sampled_.probes) {
        if (!options.enclose) return;
        enclosure_.emplace(mesh_, sampled_, locked_);
        take_probes_of_enclosure({});
    }

    std::vector<Shape> fit(const std::optional<Plane>& mirror) {
        // The seeds often solve a model made of boxes exactly, and the smoothed objective would only degrade them.
        const bool may_be_plain = !enclosure_ && !mirror;
        const auto try_as_plain = [&](const std::vector<SearchPart>& parts) {
            if (may_be_plain) keep_if_best(with_locked(finish_parts(parts, mesh_, problem_, true)));
        };
        try_as_plain(seeds(1));
        if (kept_agreement_ > nearly_exact) return kept_;
        if (std::vector<Shape> exact = mirror ? std::vector<Shape>() : blocks(); !exact.empty())
            keep_if_best(std::move(exact));
        if (kept_agreement_ > nearly_exact) return kept_;
        parts_ = seeds(problem_.max_parts);
        show(0.1);
        try_as_plain(parts_);
        descend(120, 5e-3F, 1e-3F, 2);
        std::vector<SearchPart> pruned = parts_;
        if (may_be_plain) prune(pruned, probes_.first(probes_.size() / 6), problem_);
        try_as_plain(pruned);
        // A round of hulls takes twice as long, and primitives that must enclose are the slowest to converge.
        const int default_rounds = options_.kind == ColliderKind::hulls ? 11 : enclosure_ ? 40 : 18;
        const int rounds = static_cast<int>(std::ceil(default_rounds * options_.effort / sample_factor_));
        std::vector<SearchPart> best = parts_;
        double best_cost = penalised_cost();
        for (int round = 0; round < rounds && show(0.15 + 0.65 * round / rounds); ++round) {
            restructure(parts_, trial_probes(round), problem_, random_);
            descend(45, 2e-3F, 5e-4F, 1);
            std::erase_if(parts_, [](const SearchPart& part) { return part.extent == 0; });
            const double cost = penalised_cost();
            // A round that loses a little may still lead somewhere better.
            if (cost > best_cost * 1.02) parts_ = best;
            if (cost >= best_cost) continue;
            best = parts_;
            best_cost = cost;
        }
        parts_ = std::move(best);
        prune(parts_, probes_.first(probes_.size() / 2), problem_);
        if (mirror) {
            mirror_ = mirror;
            parts_ = pair_up(parts_, *mirror, problem_.max_parts);
            descend(200, 3e-3F, 1e-3F, 1.5F);
        }
        keep_if_best(finish());
        return kept_;
    }

    std::vector<Shape> refine(std::span<const Shape> shapes, bool are_close = false) {
        // Gradient descent cannot move these shapes.
        std::vector<Shape> unmoved;
        for (const Shape& shape : shapes) {
            const std::optional<SearchPart> part =
                to_part(transformed(shape, sampled_.to_model.inverse()), problem_.palette.plane_count);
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
    const ModelSamples& sampled() {
        if (cache_.sampled) return *cache_.sampled;
        const double fallback = default_tolerance * model_->bounds().diagonal();
        const auto count =
            static_cast<std::size_t>(200'000 * sample_factor_ * std::sqrt(std::clamp(options_.effort, 0.25, 9.0)));
        return cache_.sampled.emplace(
            sample_model(model_, locked_, options_.tolerance > 0 ? options_.tolerance : fallback, count));
    }

    std::vector<SearchPart> seeds(int count) {
        const auto [entry, is_new] = cache_.seeds.try_emplace(count);
        if (is_new) entry->second = seed_clusters(sampled_, count);
        std::vector<SearchPart> parts(entry->second.size());
        parallel_each(parts.size(), [&](std::size_t i) { parts[i] = entry->second[i].part(problem_.palette); });
        return parts;
    }

    std::vector<Shape> blocks() {
        if (options_.kind == ColliderKind::capsules || options_.kind == ColliderKind::spheres) return {};
        const auto [entry, is_new] = cache_.blocks.try_emplace(options_.kind == ColliderKind::hulls);
        if (is_new) {
            FitOptions widest = options_;
            widest.parts = std::max(options_.parts, cache_.max_parts);
            entry->second = exact_blocks(model_, widest, watcher_.progress);
        }
        return std::ssize(entry->second) <= options_.parts ? entry->second : std::vector<Shape>();
    }

    /// Returns different probes for each round.
    [[nodiscard]] std::span<const Probe> trial_probes(int round) const {
        const std::size_t count = std::min(probes_.size(), static_cast<std::size_t>(30'000 * sample_factor_));
        return probes_.subspan((round + 1) * count % (probes_.size() - count + 1), count);
    }

    void take_probes_of_enclosure(std::span<const SearchPart> parts) {
        with_witnesses_ = enclosure_->probes(parts);
        probes_ = with_witnesses_;
    }

    [[nodiscard]] Objective objective() const {
        constexpr double default_leak_weight = 1.6;
        // Witnesses start with a low weight, since a full one would forbid any change that briefly leaves one outside.
        return {std::clamp(sampled_.tolerance / 5, 0.001F, 0.01F),
                static_cast<float>(options_.leak_weight > 0 ? options_.leak_weight : default_leak_weight), 0.5F};
    }

    /// Measures the agreement without smoothing, on the last `count` of the search's own probes.
    [[nodiscard]] double agreement_of(const World& world, std::size_t count) const {
        const double size = model_->bounds().diagonal();
        const auto probes = std::span(sampled_.probes).last(std::min<std::size_t>(sampled_.probes.size(), count));
        std::atomic<int> all_counted = 0, all_agreeing = 0;
        parallel_for(probes.size(), 1024, [&](std::size_t begin, std::size_t end) {
            int counted = 0, agreeing = 0;
            for (const Probe& probe : probes.subspan(begin, end - begin)) {
                const Vec3 origin = sampled_.to_model(probe.origin);
                const Ray ray{origin, probe.direction, probe.window_end * size};
                const auto hit =
                    probe.is_point() ? closest_point(world, origin, 0) : raycast(world, ray, {.backfaces = true});
                const bool is_wanted = probe.kind != Probe::Kind::miss;
                counted += static_cast<int>(hit || is_wanted);
                agreeing += static_cast<int>(hit && is_wanted && hit->distance >= probe.free_end * size);
            }
            all_counted += counted;
            all_agreeing += agreeing;
        });
        return all_agreeing / std::max<double>(all_counted, 1);
    }

    /// Keeps the shapes if they have the best agreement so far, after a penalty for each part.
    void keep_if_best(std::vector<Shape> shapes) {
        const World world(make_collider(shapes));
        // Many lines are needed only to compare results that are nearly perfect.
        const double rough = agreement_of(world, 2000);
        const double agreement = rough < 0.94 ? rough : agreement_of(world, 30'000);
        const double penalty =
            problem_.part_penalty(1) / sampled_.hit_share * static_cast<double>(std::ssize(shapes) - std::ssize(kept_));
        // The final result has weighted leaks, so only an earlier result that is nearly exact can beat it.
        if (!kept_.empty() && agreement - penalty < kept_agreement_ - (kept_agreement_ > 0.97 ? 0 : 0.3)) return;
        kept_ = std::move(shapes);
        kept_agreement_ = agreement;
    }

    [[nodiscard]] double penalised_cost() const {
        const auto judges = probes_.first(probes_.size() / 5);
        return total_cost(parts_, judges, problem_.objective) +
               problem_.part_penalty(judges.size()) * static_cast<double>(parts_.size());
    }

    void descend(int steps, float first_rate, float last_rate, float first_smoothing) {
        if (watcher_.progress && watcher_.progress->cancelled()) return;
        Schedule schedule{steps, static_cast<int>(2048 * sample_factor_), first_rate, last_rate, first_smoothing};
        if (mirror_) schedule.constrain = [&](std::span<SearchPart> parts) { restore_symmetry(parts, *mirror_); };
        search::descend(parts_, probes_, problem_.objective, schedule, random_);
    }

    /// Shows a preview and reports progress. Returns false once the search should stop.
    bool show(double fraction) {
        if (watcher_.preview) watcher_.preview(with_locked(finish_parts(parts_, mesh_, problem_, false)));
        return keep_going(watcher_.progress, fraction);
    }

    [[nodiscard]] std::vector<Shape> with_locked(std::vector<Shape> shapes) const {
        shapes.insert(shapes.begin(), options_.locked.begin(), options_.locked.end());
        return shapes;
    }

    /// Anneals the smoothing and the step size, so that the objective approaches the real score.
    std::vector<Shape> finish() {
        const auto steps =
            static_cast<int>(std::max(40.0, (enclosure_ ? 400 : 130) * options_.effort / std::sqrt(sample_factor_)));
        float rate = 1.2e-3F;
        for (int stage = 0; stage < 4 && show(0.8 + 0.05 * stage); ++stage, rate *= 0.55F) {
            problem_.objective.smoothing *= 0.78F;
            if (enclosure_) take_probes_of_enclosure(parts_);
            if (enclosure_) problem_.objective.witness_weight *= 2.8F;
            descend(steps, rate, rate * 0.5F, 1);
        }
        if (enclosure_) enclosure_->grow(parts_, mirror_);
        return with_locked(finish_parts(parts_, mesh_, problem_, !enclosure_ && !mirror_));
    }

    FitCache& cache_;
    const ColliderPtr& model_;
    const Mesh& mesh_;
    const FitOptions& options_;
    const FitWatcher& watcher_;
    World locked_;
    /// The factor by which samples must grow for each part to get as many as with 16 parts.
    double sample_factor_;
    const ModelSamples& sampled_;
    Problem problem_;
    std::optional<Enclosure> enclosure_;
    std::optional<Plane> mirror_;
    std::span<const Probe> probes_;
    std::vector<Probe> with_witnesses_;
    std::vector<SearchPart> parts_;
    std::vector<Shape> kept_;
    double kept_agreement_ = 0;
    Random random_{1};
};

/// At a tolerance far below what the parts can reach, a line that is barely wrong costs as much as one that a filled-in
/// handle stops. So the shape is found at the default tolerance, and only refined at the finer one, for as long as its
/// gap does not grow.
std::vector<Shape> fit_finely(const ColliderPtr& model, const FitOptions& options, const FitWatcher& watcher,
                              int part_budget) {
    FitOptions step = options;
    step.tolerance = default_tolerance * model->bounds().diagonal();
    FitCache first;
    std::vector<Shape> best = CompoundSearch(first, model, step, watcher, part_budget).fit(std::nullopt);
    if (best.empty()) return best;
    const ContactChecker checker(model, 0, Footing::plinth);
    const Scorer scorer(model, {options.tolerance, 20'000});
    const double widest_gap = std::max(checker.check(make_collider(best)).gap, options.tolerance);
    double agreement = scorer.score(make_collider(best)).agreement;
    std::vector<Shape> polished = best;
    while (step.tolerance > options.tolerance && agreement < nearly_exact && keep_going(watcher.progress, 0.95)) {
        step.tolerance = std::max(options.tolerance, step.tolerance / 3);
        FitCache finer;
        polished = CompoundSearch(finer, model, step, watcher, part_budget)
                       .refine(std::span(polished).subspan(options.locked.size()), true);
        const ColliderPtr collider = make_collider(polished);
        const double next = scorer.score(collider).agreement;
        if (next <= agreement || checker.check(collider).gap > widest_gap) break;
        best = polished;
        agreement = next;
    }
    return best;
}

}  // namespace

Result<std::vector<Shape>> fit_compound(FitCache& cache, const ColliderPtr& model, const FitOptions& options,
                                        const FitWatcher& watcher) {
    const int part_budget = options.parts - static_cast<int>(options.locked.size());
    if (part_budget < 1)
        return fail("all {} parts are locked, so there is nothing to fit; allow more parts", options.locked.size());
    std::optional<Plane> mirror = options.symmetric ? find_mirror(model) : std::nullopt;
    if (options.symmetric && !mirror) return fail("the model has no mirror symmetry");
    // The search works in its own space.
    if (mirror) mirror->offset = -mirror->height(model->bounds().center()) / model->bounds().diagonal();
    if (const std::optional<Shape> whole = convex_whole(model, options)) return std::vector{*whole};
    const bool is_fine =
        options.tolerance > 0 && options.tolerance < 0.99 * default_tolerance * model->bounds().diagonal();
    FitOptions coarse = options;
    if (is_fine) coarse.tolerance = 0;
    std::vector<Shape> shapes = is_fine && !mirror
                                    ? fit_finely(model, options, watcher, part_budget)
                                    : CompoundSearch(cache, model, coarse, watcher, part_budget).fit(mirror);
    if (shapes.empty()) return fail("the model is too thin for random lines to find");
    return shapes;
}

std::vector<Shape> refine_compound(const ColliderPtr& model, std::span<const Shape> parts, const FitOptions& options,
                                   const FitWatcher& watcher) {
    FitCache cache;
    return CompoundSearch(cache, model, options, watcher, std::max(1, static_cast<int>(parts.size()))).refine(parts);
}

}  // namespace hitlab::search
