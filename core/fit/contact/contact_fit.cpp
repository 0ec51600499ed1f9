#include "core/fit/contact/contact_fit.hpp"

#include "core/fit/contact/steps.hpp"

namespace hitlab::contact {
namespace {

/// The gap grows by this factor until the parts suffice, and the last step is then bisected a few times.
constexpr double relaxing_factor = 2;
constexpr int relaxing_halvings = 3;
constexpr double relaxing_effort = 0.2;
/// To give a door its full width, the gap may grow to this share of the limit.
constexpr double slid_gap_share = 0.985;

std::vector<ShapeType> shapes_for(const FitOptions& options) {
    if (!options.shapes.empty()) return options.shapes;
    switch (options.kind) {
        case ColliderKind::box:
        case ColliderKind::boxes: return {ShapeType::box};
        case ColliderKind::sphere:
        case ColliderKind::spheres: return {ShapeType::sphere};
        case ColliderKind::capsule:
        case ColliderKind::capsules: return {ShapeType::capsule};
        case ColliderKind::hull:
        case ColliderKind::hulls: return {ShapeType::hull};
        default: return {ShapeType::box, ShapeType::hull, ShapeType::capsule, ShapeType::sphere};
    }
}

/// Runs several searches, and keeps the best result.
class ContactFit {
public:
    ContactFit(const ColliderPtr& model, const FitOptions& options, const FitWatcher& watcher, int part_budget,
               Footing footing)
        : model_(model),
          options_(options),
          watcher_(watcher),
          part_budget_(part_budget),
          footing_(footing),
          checker_(model, options.max_gap, footing) {}

    Result<std::vector<Shape>> run() {
        Task task(checker_.analysis(), options_, shapes_for(options_));
        if (options_.symmetric && task.mirrors.empty()) return fail("the model has no mirror symmetry");
        const ModelPiece whole = whole_piece(task);
        if (whole.points.empty()) return options_.locked;

        const std::size_t needed = attempt(task, whole, options_.effort);
        if (std::cmp_greater(needed, part_budget_) && !options_.enclose && !is_cancelled()) {
            // A few parts too many are needed, so parts may cut deeper into the model instead.
            task.deepest_shave = 0.7 * task.gap;
            attempt(task, whole, options_.effort);
        }
        if (!best_ && !is_cancelled()) relax();
        if (!best_) offer({shape_for(task, whole, {}, task.all_mirrors(), std::array{Affine{}}).part});
        const bool may_slide = best_->report.passes() && !options_.enclose && !options_.symmetric && !is_cancelled();
        return may_slide ? with_full_openings(task) : best_->parts;
    }

    std::vector<Shape> run_strictly() {
        Task task(checker_.analysis(), options_, shapes_for(options_));
        task.may_drop_detail = false;
        task.deepest_shave = 0;
        wants_only_blocks_ = true;
        const ModelPiece whole = whole_piece(task);
        if (whole.points.empty()) return {};
        attempt(task, whole, options_.effort);
        return best_ && best_->report.gap <= task.gap ? best_->parts : std::vector<Shape>();
    }

private:
    struct Candidate {
        std::vector<Shape> parts;
        ContactReport report;
    };

    [[nodiscard]] bool is_cancelled() const { return watcher_.progress && watcher_.progress->cancelled(); }

    [[nodiscard]] std::vector<Shape> with_locked(std::vector<Shape> parts) const {
        parts.insert(parts.begin(), options_.locked.begin(), options_.locked.end());
        return parts;
    }

    /// Ranks passing candidates by their number of parts, and the others by their gap.
    static auto rank_of(const Candidate& candidate) {
        const ContactReport& report = candidate.report;
        const auto failures = std::ranges::count(report.checks, CheckVerdict::failed, &ContactCheck::verdict);
        return std::tuple(std::max(report.gap, report.max_gap), failures, candidate.parts.size(), report.gap);
    }

    ContactReport offer(std::vector<Shape> parts) {
        Candidate next{with_locked(parts)};
        next.report = checker_.check(make_collider(next.parts));
        // Simplified meshes, mirroring and rounding each leave a little of the model uncovered.
        for (int round = 0; options_.enclose && round < 4 && (round == 0 || next.report.uncovered > 0); ++round) {
            const ContactChecker::Analysis& analysis = checker_.analysis();
            const double margin =
                next.report.uncovered > 0 ? 1.05 * next.report.uncovered + 0.003 * next.report.max_gap : 0;
            for (Shape& part : parts)
                part = grown(part, margin + 1e-9 * analysis.size, analysis.bounds, options_.hull_vertices);
            next.parts = with_locked(parts);
            next.report = checker_.check(make_collider(next.parts));
        }
        if (!best_ || rank_of(next) < rank_of(*best_)) best_ = next;
        return next.report;
    }

    /// Returns the best parts with door jambs made upright, where the checks still pass with the same margin.
    [[nodiscard]] std::vector<Shape> with_full_openings(const Task& task) const {
        const double widest = std::max(best_->report.gap, slid_gap_share * task.gap);
        const auto is_acceptable = [&](const std::vector<Shape>& parts) {
            const ContactReport report = checker_.check(make_collider(with_locked(parts)));
            return report.passes() && report.gap <= widest;
        };
        const std::vector<Shape> free(best_->parts.begin() + std::ssize(options_.locked), best_->parts.end());
        return with_locked(with_upright_jambs(task, free, is_acceptable));
    }

    /// The few cuts that solve a blocky model exactly are easily missed among all others, so they get their own search.
    Decomposition best_decomposition(Task& task, const ModelPiece& whole, double effort,
                                     const FitWatcher& watcher) const {
        Decomposition blocks;
        if (task.is_blocky) {
            task.follows_faces = true;
            blocks = decompose(task, whole, part_budget_, 0.3 * effort, watcher);
            task.follows_faces = false;
            if (blocks.parts.size() == 1 || wants_only_blocks_) return blocks;
        }
        const int max_parts =
            blocks.parts.empty() ? part_budget_ : std::min(part_budget_, static_cast<int>(blocks.parts.size()));
        Decomposition free = decompose(task, whole, max_parts, blocks.parts.empty() ? effort : 0.7 * effort, watcher);
        const Decomposition& best = free.is_better_than(blocks) ? free : blocks;
        const bool has_hulls = std::ranges::count(best.parts, ShapeType::hull, type_of) > 0;
        if (!task.is_blocky || !has_hulls || best.parts.size() < 2 || !task.allows(ShapeType::box)) return best;
        // The same number of boxes is preferred to hulls, even if they are looser.
        Task only_boxes = task;
        only_boxes.shapes = {ShapeType::box};
        only_boxes.may_drop_detail = false;
        const Decomposition boxes =
            decompose(only_boxes, whole, static_cast<int>(best.parts.size()), 0.4 * effort, {watcher.progress});
        if (boxes.parts.empty() || boxes.parts.size() > best.parts.size()) return best;
        return checker_.check(make_collider(with_locked(boxes.parts))).passes() ? boxes : best;
    }

    /// Returns the number of parts needed, or 0 if that is far over the budget.
    std::size_t attempt(Task& task, const ModelPiece& whole, double effort) {
        FitWatcher inner{watcher_.progress};
        if (watcher_.preview)
            inner.preview = [&](std::vector<Shape> parts) {
                if (std::cmp_less_equal(parts.size(), part_budget_)) watcher_.preview(with_locked(std::move(parts)));
            };
        for (int round = 0;; ++round) {
            const Decomposition decomposition = best_decomposition(task, whole, effort, inner);
            if (decomposition.parts.empty() || std::cmp_greater(decomposition.parts.size(), part_budget_))
                return decomposition.parts.size();
            ContactReport report = offer(decomposition.parts);
            if (report.stands == false && !options_.symmetric) report = offer(with_feet(task, decomposition.parts));
            const bool is_relaxed = task.gap > report.max_gap;
            const bool can_be_flat = task.allows(ShapeType::hull) || task.allows(ShapeType::box);
            const bool is_hopeless = !can_be_flat && report.gap <= report.max_gap;
            if (report.passes() || is_relaxed || is_hopeless || round == 2 || is_cancelled())
                return decomposition.parts.size();
            // Each part is valid, but the whole collider is not. The next round is more conservative.
            if (report.bulge > report.max_gap) task.add_witness(report.checks[0].place);
            task.may_drop_detail = false;
            if (round == 0) continue;
            task.deepest_shave = 0;
            if (!options_.symmetric) task.mirrors.clear();
        }
    }

    /// Finds the smallest gap for which the parts suffice.
    void relax() {
        const auto suffices = [&](double gap) {
            const ContactChecker looser(model_, gap, footing_);
            Task task(looser.analysis(), options_, shapes_for(options_));
            if (options_.symmetric && task.mirrors.empty()) return false;
            if (!options_.enclose) task.deepest_shave = 0.6 * gap;
            const ModelPiece whole = whole_piece(task);
            const std::size_t needed =
                whole.points.empty() ? 0 : attempt(task, whole, relaxing_effort * options_.effort);
            return needed > 0 && std::cmp_less_equal(needed, part_budget_);
        };
        const double size = checker_.analysis().size;
        double too_small = checker_.analysis().max_gap;
        // A curved surface needs about this gap for this many parts. A flat one would have been solved already.
        double enough = std::max(too_small * relaxing_factor, 0.1 * size / part_budget_);
        for (; enough < size && !is_cancelled() && !suffices(enough); enough *= relaxing_factor) too_small = enough;
        for (int halving = 0; halving < relaxing_halvings && best_ && !is_cancelled(); ++halving) {
            const double gap = std::sqrt(too_small * enough);
            if (suffices(gap)) {
                enough = gap;
            } else {
                too_small = gap;
            }
        }
    }

    const ColliderPtr& model_;
    const FitOptions& options_;
    const FitWatcher& watcher_;
    int part_budget_;
    Footing footing_;
    ContactChecker checker_;
    std::optional<Candidate> best_;
    bool wants_only_blocks_ = false;
};

}  // namespace

Result<std::vector<Shape>> fit_for_contact(const ColliderPtr& model, const FitOptions& options,
                                           const FitWatcher& watcher, Footing footing) {
    if (std::ranges::count(options.shapes, ShapeType::mesh) > 0)
        return fail("a fit for contact is made of solid parts, so a mesh cannot be among its shapes");
    const int locked = static_cast<int>(options.locked.size());
    const int part_budget = is_searched(options.kind) ? options.parts - locked : 1;
    if (part_budget < 1) return fail("all {} parts are locked, so there is nothing to fit; allow more parts", locked);
    return ContactFit(model, options, watcher, part_budget, footing).run();
}

std::vector<Shape> parts_within_gap(const ColliderPtr& model, const FitOptions& options, Progress* progress) {
    const int part_budget = options.parts - static_cast<int>(options.locked.size());
    assert(part_budget >= 1);
    return ContactFit(model, options, {progress}, part_budget, Footing::floor).run_strictly();
}

}  // namespace hitlab::contact
