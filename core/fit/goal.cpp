#include "core/fit/goal.hpp"

#include <map>

#include "core/base/timing.hpp"
#include "core/fit/contact/contact_fit.hpp"
#include "core/query/request.hpp"

namespace hitlab {
namespace {

/// How much more agreement a search with fewer parts may reach by chance.
constexpr double agreement_noise = 0.03;
constexpr int max_parts_scanned = 32;

class GoalSeeker {
public:
    GoalSeeker(const ColliderPtr& model, double tolerance, const FitGoal& goal, const FitWatcher& watcher)
        : model_(model), scorer_(model, {tolerance}), goal_(goal), watcher_(watcher) {}

    Result<FitResult> cheapest_kind(FitOptions options) const {
        std::optional<FitResult> best;
        double best_work = infinity;
        for (const ColliderKind kind :
             {ColliderKind::sphere, ColliderKind::capsule, ColliderKind::box, ColliderKind::hull,
              ColliderKind::primitives, ColliderKind::hulls, ColliderKind::simplified, ColliderKind::mesh}) {
            const bool is_surface = kind == ColliderKind::simplified || kind == ColliderKind::mesh;
            // Prefer a solid to a surface, because a solid also works on a moving body.
            const bool is_settled = best && best->meets_goal &&
                                    (is_surface || best->kind <= ColliderKind::box || kind == ColliderKind::hulls);
            if (is_settled || (is_surface && options.enclose) || (best && is_cancelled())) break;
            options.kind = kind;
            const Result<FitResult> result = smallest(options);
            if (!result || !is_within_limits(*result, options)) continue;
            const double work = result->meets_goal ? ray_work(result->collider) : infinity;
            if (best && (best->meets_goal ? work >= best_work
                                          : !result->meets_goal && result->score.agreement <= best->score.agreement))
                continue;
            best = *result;
            best_work = work;
        }
        if (!best) return fail("no kind of collider fits this model within the limits");
        return *best;
    }

    /// Bisects on the number of parts or triangles.
    Result<FitResult> smallest(FitOptions options) const {
        HITLAB_TRY(best, with_leak_bound(options));
        if (!goal_.agreement || !is_searched(options.kind)) return best;
        const bool is_mesh = options.kind == ColliderKind::simplified;
        int& size = is_mesh ? options.triangles : options.parts;
        const auto size_of = [&](const FitResult& result) {
            return is_mesh ? size : static_cast<int>(result.collider->parts().size());
        };
        // The agreement at each size that was tried.
        std::map<int, double> tried{{size, best.score.agreement}};
        int enough = size_of(best);
        const auto suffices = [&](int count) {
            size = count;
            const Result<FitResult> result = with_leak_bound(options);
            tried[count] = result ? result->score.agreement : 0;
            if (!result || !result->meets_goal) return false;
            best = *result;
            enough = size_of(best);
            return true;
        };
        const int locked = static_cast<int>(options.locked.size());
        for (int too_few = locked; best.meets_goal && enough - too_few > 1 + enough / 32 && !is_cancelled();) {
            const int count =
                std::clamp(static_cast<int>(std::sqrt((too_few + 1.0) * enough)), too_few + 1, enough - 1);
            if (!suffices(count)) too_few = count;
        }
        if (is_mesh || enough > max_parts_scanned || best.score.agreement < *goal_.agreement - agreement_noise)
            return best;
        // Agreement is not monotonic in the number of parts, so scan below a size that only just fails.
        for (int count = enough - 1; count > locked && !is_cancelled(); count = std::min(count, enough) - 1) {
            if (!tried.contains(count)) suffices(count);
            if (tried[count] < *goal_.agreement - agreement_noise) break;
        }
        return best;
    }

private:
    [[nodiscard]] bool is_cancelled() const { return watcher_.progress && watcher_.progress->cancelled(); }

    static bool is_within_limits(const FitResult& result, const FitOptions& options) {
        const Shape& first = result.collider->parts()[0];
        if (result.kind == ColliderKind::hull) return std::ssize(surface_mesh(first).vertices) <= options.hull_vertices;
        return result.kind != ColliderKind::mesh || std::ssize(as_mesh(first)->triangles) <= options.triangles;
    }

    [[nodiscard]] double ray_work(const ColliderPtr& collider) const {
        const World world(collider);
        QueryStats stats;
        for (const Ray& ray : rays_at(model_->bounds(), 1000)) raycast(world, ray, {}, &stats);
        // Every single primitive takes one test. Ties go to the earlier kind, which is cheaper.
        return static_cast<double>(stats.node_visits + stats.shape_tests);
    }

    Result<FitResult> once(const FitOptions& options) const {
        HITLAB_TRY(parts, fit(model_, options, watcher_));
        FitResult result{options.kind, make_collider(std::move(parts))};
        result.score = scorer_.score(result.collider);
        result.meets_goal = goal_.is_met_by(result.score);
        return result;
    }

    /// Raises the leak weight until the leak meets its bound. Enclosing the model is the last resort.
    Result<FitResult> with_leak_bound(FitOptions options) const {
        const bool is_tunable = goal_.max_leak && is_searched(options.kind) && options.kind != ColliderKind::simplified;
        options.enclose = options.enclose || (is_tunable && goal_.max_leak == 0.0);
        Result<FitResult> result = once(options);
        for (int attempt = 0;
             is_tunable && result && result->score.leak > *goal_.max_leak && !options.enclose && !is_cancelled();
             ++attempt) {
            if (result->score.agreement < goal_.agreement.value_or(0)) break;
            options.leak_weight =
                std::max(options.leak_weight, 1.5) * std::clamp(1.3 * result->score.leak / *goal_.max_leak, 1.5, 6.0);
            options.enclose = attempt == 3;
            result = once(options);
        }
        return result;
    }

    const ColliderPtr& model_;
    Scorer scorer_;
    FitGoal goal_;
    const FitWatcher& watcher_;
};

}  // namespace

Result<FitResult> fit_to_goal(const ColliderPtr& model, const FitOptions& options, const FitGoal& goal,
                              const FitWatcher& watcher) {
    const Stopwatch clock;
    if (options.purpose == FitPurpose::contact) {
        FitResult result{options.kind};
        if (contact::is_asked_for(options)) {
            HITLAB_TRY(fitted, contact::fit_for_contact(model, options, watcher));
            result = {.kind = options.kind,
                      .collider = make_collider(fitted.parts),
                      .contact = fitted.report,
                      .remedy = fitted.remedy};
        } else {
            HITLAB_TRY(parts, fit(model, options, watcher));
            result.collider = make_collider(std::move(parts));
            result.contact = check_contact(model, result.collider, options.max_gap, options.player);
        }
        result.score = Scorer(model, {options.tolerance}).score(result.collider);
        result.meets_goal = result.contact->passes() && goal.is_met_by(result.score);
        result.seconds = clock.seconds();
        return result;
    }
    FitGoal full = goal;
    if (goal.any_kind) full.agreement = goal.agreement.value_or(0.9);
    const GoalSeeker seeker(model, options.tolerance, full, watcher);
    Result<FitResult> result = goal.any_kind ? seeker.cheapest_kind(options) : seeker.smallest(options);
    if (result) result->seconds = clock.seconds();
    return result;
}

}  // namespace hitlab
