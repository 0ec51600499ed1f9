#include "core/fit/contact/contact_fit.hpp"

#include <numeric>

#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/fit/contact/scenery.hpp"
#include "core/fit/contact/things.hpp"

namespace hitlab::contact {
namespace {

/// How an attempt has ended, if its parts do not pass.
enum class Setback : std::uint8_t { none, too_many_parts, failed_check };

/// A strategy, and the setback that calls for it.
struct Rung {
    Setback after;
    Strategy strategy;
};

constexpr Strategy careful{.shave = 0.1, .square_shave = 0.7, .drops_detail = true};
constexpr Strategy thrifty{.shave = 0.7, .square_shave = 0.7, .drops_detail = true, .is_thrifty = true};
constexpr Strategy loosest{
    .shave = 0.7, .square_shave = 0.7, .drops_detail = true, .keeps_landings = false, .is_thrifty = true};
constexpr std::array<Rung, 6> ladder{{
    {Setback::none, careful},
    {Setback::failed_check, {.shave = 0.1, .square_shave = 0.45}},
    {Setback::failed_check, {.keeps_heights = true, .uses_symmetry = false}},
    {Setback::too_many_parts, thrifty},
    {Setback::too_many_parts, loosest},
    {Setback::failed_check, {.shave = 0.45, .square_shave = 0.7, .keeps_landings = false, .is_thrifty = true}},
}};

/// The gap grows by this factor until the parts suffice, and the last step is then bisected a few times.
constexpr double relaxing_factor = 2;
constexpr int relaxing_halvings = 3;
constexpr double relaxing_effort = 0.2;
constexpr double counting_effort = 0.4;
/// A curved surface needs a gap of about this share of its diagonal, divided by the number of parts.
constexpr double curved_gap = 0.1;
/// The shares of its tolerances within which a mesh is reduced, until one passes.
constexpr std::array<double, 3> mesh_reductions{1, 0.2, 0};
constexpr int max_growths = 4;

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
        default: return {default_contact_shapes.begin(), default_contact_shapes.end()};
    }
}

/// Runs several searches, and keeps the best result.
class ContactFit {
public:
    ContactFit(const ColliderPtr& model, const FitOptions& options, const FitWatcher& watcher, Footing footing)
        : options_(options),
          watcher_(watcher),
          budget_(is_searched(options.kind) ? options.parts - static_cast<int>(options.locked.size()) : 1),
          checker_(model, options.max_gap, footing, options.player),
          analysis_(checker_.analysis()) {
        options_.shapes = shapes_for(options);
        may_be_a_mesh_ = std::erase(options_.shapes, ShapeType::mesh) > 0 && !options.enclose && !options.symmetric &&
                         options.locked.empty() && (options_.shapes.empty() || is_scenery(analysis_, options.parts));
    }

    Result<Fitted> run() {
        if (options_.symmetric && Task(analysis_, options_, careful, {}).mirrors.empty())
            return fail("the model has no mirror symmetry");
        fewest_possible_ = options_.locked.empty() ? fewest_parts_possible(analysis_, FitOptions::max_parts) : 1;
        const bool needs_mesh = may_be_a_mesh_ && (options_.shapes.empty() || has_rolling_ground(analysis_));
        if (fewest_possible_ <= budget_ && !needs_mesh) climb_ladder(options_.effort);
        if (!is_done() && may_be_a_mesh_) try_meshes();
        if (!is_done() && analysis_.footing == Footing::floor) count_parts_needed();
        if (!is_done() && !best_) relax(analysis_.footing);
        if (!is_done() && !best_ && analysis_.footing == Footing::floor) relax(Footing::plinth);
        if (!best_) offer_one_part();
        if (!best_->report.passes()) best_->remedy = remedy();
        return *best_;
    }

    std::vector<Shape> run_strictly() {
        Task task(analysis_, options_, {}, first_witnesses(analysis_));
        task.pass.follows_faces = true;
        attempt(task, options_.effort);
        return best_ && best_->report.gap <= analysis_.max_gap ? best_->parts : std::vector<Shape>();
    }

private:
    [[nodiscard]] bool is_cancelled() const { return watcher_.progress && watcher_.progress->cancelled(); }
    [[nodiscard]] bool is_done() const { return is_cancelled() || (best_ && best_->report.passes()); }

    [[nodiscard]] std::vector<Shape> with_locked(std::vector<Shape> parts) const {
        parts.insert(parts.begin(), options_.locked.begin(), options_.locked.end());
        return parts;
    }

    /// Ranks passing candidates by their number of parts, and the others by their gap.
    static auto rank_of(const Fitted& candidate) {
        const ContactReport& report = candidate.report;
        const auto failures = std::ranges::count(report.checks, CheckVerdict::failed, &ContactCheck::verdict);
        return std::tuple(std::max(report.gap, report.max_gap), failures, candidate.parts.size(), report.gap);
    }

    void offer(std::vector<Shape> parts) {
        last_ = {with_locked(parts)};
        last_.report = checker_.check(make_collider(last_.parts));
        // Simplified meshes, mirroring and rounding each leave a little of the model uncovered.
        for (int round = 0; options_.enclose && round < max_growths && (round == 0 || last_.report.uncovered > 0);
             ++round) {
            const double uncovered = last_.report.uncovered;
            const double margin = uncovered > 0 ? 1.05 * uncovered + 0.003 * analysis_.max_gap : 0;
            for (Shape& part : parts)
                part = grown(part, margin + 1e-9 * analysis_.size, analysis_.bounds, options_.hull_vertices);
            last_.parts = with_locked(parts);
            last_.report = checker_.check(make_collider(last_.parts));
        }
        if (!best_ || rank_of(last_) < rank_of(*best_)) best_ = last_;
    }

    void offer_one_part() {
        const Task task(analysis_, options_, {}, {});
        const ModelPiece whole = whole_piece(task);
        if (whole.points.empty()) return offer({});
        offer({shape_for(task, whole, {}, task.all_mirrors(), std::array{Affine{}}).part});
    }

    /// An enclosing fit takes no liberties.
    [[nodiscard]] Strategy permitted(const Strategy& strategy) const {
        return options_.enclose ? Strategy{.uses_symmetry = strategy.uses_symmetry} : strategy;
    }

    void climb_ladder(double effort) {
        std::vector<Witness> witnesses = first_witnesses(analysis_);
        std::vector<Vec3> exposed;
        std::vector<Witness> wishes;
        analysis_.floors.add_witnesses_over_slopes(wishes);
        analysis_.landings.add_witnesses(wishes);
        Setback setback = Setback::none;
        for (const auto& [after, strategy] : ladder) {
            if (after != setback || is_done() || (options_.enclose && strategy.is_thrifty)) continue;
            // A mesh is better than parts that lose the ground, and without any the search would only be repeated.
            if (after == Setback::too_many_parts && !strategy.keeps_landings && (may_be_a_mesh_ || wishes.empty()))
                continue;
            Task task(analysis_, options_, permitted(strategy), witnesses);
            task.exposed = exposed;
            if (strategy.keeps_landings) task.witnesses.insert(task.witnesses.end(), wishes.begin(), wishes.end());
            setback = attempt(task, effort) ? Setback::failed_check : Setback::too_many_parts;
            if (setback == Setback::too_many_parts || is_done()) continue;
            // Each part is valid, but the whole collider is not.
            const DistanceTarget failed(make_collider(last_.parts));
            if (last_.report.bulge > analysis_.max_gap) {
                exposed.push_back(last_.report.checks[0].place);
                if (analysis_.air.is_seen_from(exposed.back())) witnesses.push_back(task.witness_for(exposed.back()));
            }
            const auto constraints = analysis_.constraints();
            for (std::size_t i = 0; i < constraints.size(); ++i) {
                if (last_.report.checks[i + 1].verdict == CheckVerdict::failed)
                    constraints[i]->learn_from(failed, witnesses);
            }
        }
    }

    /// Searches for parts, and offers them. Returns false if it finds none within the budget.
    bool attempt(const Task& task, double effort) {
        const ModelPiece whole = whole_piece(task);
        if (whole.points.empty()) {
            offer({});
            return true;
        }
        FitWatcher inner{watcher_.progress};
        if (watcher_.preview)
            inner.preview = [&](std::vector<Shape> parts) {
                if (std::ssize(parts) <= budget_) watcher_.preview(with_locked(std::move(parts)));
            };
        std::vector<Thing> things =
            things_of(task, whole, task.pass.follows_faces || options_.symmetric || budget_ == 1);
        const auto is_a_wheel = [](const Thing& thing) { return thing.wheel.has_value(); };
        const bool wheels_fit = std::ranges::count_if(things, is_a_wheel) < budget_;
        if (std::ssize(things) > std::ptrdiff_t{3} * budget_ || !wheels_fit) things = things_of(task, whole, true);
        const std::vector<Solution> solutions = solve_things(task, things, budget_, effort, inner);
        const bool is_asked = &task.analysis == &analysis_;
        if (is_asked && first_things_.empty()) std::tie(first_things_, first_solutions_) = std::pair(things, solutions);
        for (const Solution& solution : solutions) is_out_of_work_ |= is_asked && solution.fewest.is_out_of_work;
        if (std::ranges::any_of(solutions, [](const Solution& each) { return each.fewest.members.empty(); }))
            return false;

        for (const Decomposition Solution::*which : {&Solution::plainest, &Solution::fewest}) {
            std::vector<Member> members;
            for (std::size_t i = 0; i < things.size(); ++i) {
                for (Member member : (solutions[i].*which).members) {
                    const bool may_keep_ground = which == &Solution::plainest && !task.strategy.is_thrifty;
                    member.stays = things[i].wheel || (things[i].is_ground && may_keep_ground);
                    members.push_back(std::move(member));
                }
            }
            Task joining = task;
            joining.pass.is_plain =
                which == &Solution::plainest && !task.strategy.is_thrifty && task.allows(ShapeType::box);
            if (things.size() > 1) members = joined(joining, std::move(members));
            if (std::ssize(members) <= budget_) {
                if (things.size() > 1 && inner.preview) inner.preview(parts_of(members));
                offer(parts_of(members));
                return true;
            }
            if (is_asked) parts_needed_ = std::min(parts_needed_, static_cast<int>(members.size()));
        }
        return false;
    }

    /// Keeps the convex parts of the ground and of the cheapest things, and makes one mesh of the rest. Returns nothing
    /// if the ground has no convex parts.
    [[nodiscard]] std::optional<std::pair<std::vector<Shape>, Mesh>> parts_beside_a_mesh() const {
        const auto cost = [&](std::size_t i) {
            const int count = first_solutions_[i].fewest.count();
            return std::pair(!first_things_[i].is_ground, count == 0 ? FitOptions::max_parts : count);
        };
        std::vector<std::size_t> order(first_things_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, cost);
        std::vector<Shape> parts;
        Mesh rest;
        for (const std::size_t i : order) {
            const bool fits = std::ssize(parts) + cost(i).second < budget_;
            if (first_things_[i].is_ground && !fits) return std::nullopt;
            if (first_things_[i].is_ground) {
                std::ranges::copy(parts_of(first_solutions_[i].fewest.members), std::back_inserter(parts));
            } else {
                rest.append(first_things_[i].piece.surface());
            }
        }
        if (parts.empty() || rest.triangles.empty()) return std::nullopt;
        return std::pair(parts, rest);
    }

    void try_meshes() {
        if (const auto mixed = parts_beside_a_mesh()) {
            std::vector<Shape> parts = mixed->first;
            parts.emplace_back(MeshShape(reduced_mesh(analysis_, mixed->second, mesh_reductions[0])));
            offer(parts);
        }
        for (const double share : mesh_reductions) {
            if (!is_done())
                offer({MeshShape(share > 0 ? reduced_mesh(analysis_, analysis_.mesh, share) : analysis_.mesh)});
        }
    }

    /// Searches with a higher limit, to tell the user what it takes. That may yet find parts within the budget.
    void count_parts_needed() {
        const int limit = std::max(3 * budget_, FitOptions().parts);
        if (parts_needed_ <= FitOptions::max_parts || fewest_possible_ > limit) return;
        const std::optional<Fitted> closest = std::exchange(best_, std::nullopt);
        const int budget = std::exchange(budget_, limit);
        watcher_.preview = nullptr;
        climb_ladder(counting_effort * options_.effort);
        budget_ = budget;
        const bool passes = best_ && best_->report.passes();
        if (passes) parts_needed_ = static_cast<int>(best_->parts.size() - options_.locked.size());
        if (!passes || parts_needed_ > budget) best_ = closest;
    }

    /// Finds the smallest gap for which the parts suffice.
    void relax(Footing footing) {
        const auto suffices = [&](double gap) {
            const Analysis looser(analysis_.model.collider(), gap, footing, options_.player);
            const Task task(looser, options_, permitted(loosest), first_witnesses(looser));
            if (options_.symmetric && task.mirrors.empty()) return false;
            return fewest_parts_possible(looser, budget_) <= budget_ &&
                   attempt(task, relaxing_effort * options_.effort);
        };
        // The gaps that are tried are the same for any limit of parts, and for any gap that is asked for.
        const auto gap_at = [&](int step) {
            return analysis_.size * std::pow(relaxing_factor, -step / std::exp2(relaxing_halvings));
        };
        const auto step_of = [&](double gap) {
            return static_cast<int>(std::ceil(std::log2(analysis_.size / gap) * std::exp2(relaxing_halvings)));
        };
        constexpr int octave = 1 << relaxing_halvings;
        int too_fine = step_of(analysis_.max_gap);
        int enough = std::min(too_fine - 1, step_of(curved_gap * analysis_.size / budget_)) / octave * octave;
        for (; enough > 0 && !is_cancelled() && !suffices(gap_at(enough)); enough -= octave) too_fine = enough;
        while (best_ && too_fine - enough > 1 && !is_cancelled()) {
            const int step = (too_fine + enough) / 2;
            (suffices(gap_at(step)) ? enough : too_fine) = step;
        }
    }

    [[nodiscard]] std::string remedy() const {
        const int locked = static_cast<int>(options_.locked.size());
        const std::string or_else = "or a wider gap";
        if (is_cancelled()) return "The search was stopped.";
        if (parts_needed_ > budget_ && parts_needed_ <= FitOptions::max_parts)
            return fmt::format("It takes {} parts. Allow that many, {}.", parts_needed_ + locked, or_else);
        if (fewest_possible_ > budget_)
            return fmt::format("It takes at least {} convex parts. Allow more, {}.", fewest_possible_, or_else);
        if (locked > 0) return fmt::format("If a locked part is the cause, mend it. Or allow more parts, {}.", or_else);
        const auto allows = [&](ShapeType type) { return std::ranges::count(options_.shapes, type) > 0; };
        if (!allows(ShapeType::hull))
            return fmt::format("More parts of these shapes did not help. Try it with hulls, {}.", or_else);
        if (is_out_of_work_) return fmt::format("The search ran out of time. Allow more effort, {}.", or_else);
        if (best_->report.gap > analysis_.max_gap && 2 * std::ssize(best_->parts) > budget_)
            return fmt::format("It takes more than {}. Allow more, {}.", counted(budget_ + locked, "part"), or_else);
        return "More parts did not help. Try another gap, or edit it by hand.";
    }

    FitOptions options_;
    FitWatcher watcher_;
    int budget_;
    ContactChecker checker_;
    const Analysis& analysis_;
    bool may_be_a_mesh_ = false;

    std::optional<Fitted> best_;
    Fitted last_;
    /// What the first attempt found, which a mesh can complete.
    std::vector<Thing> first_things_;
    std::vector<Solution> first_solutions_;
    // What is known about the parts that the gap takes.
    int fewest_possible_ = 1;
    int parts_needed_ = std::numeric_limits<int>::max();
    bool is_out_of_work_ = false;
};

}  // namespace

Result<Fitted> fit_for_contact(const ColliderPtr& model, const FitOptions& options, const FitWatcher& watcher,
                               Footing footing) {
    const ProfileScope scope("Fit for contact");
    HITLAB_CHECK(check_fit(model, options));
    const int locked = static_cast<int>(options.locked.size());
    if (is_searched(options.kind) && options.parts <= locked)
        return fail("all {} parts are locked, so there is nothing to fit; allow more parts", locked);
    const bool is_only_a_mesh =
        !options.shapes.empty() && std::ranges::count(options.shapes, ShapeType::mesh) == std::ssize(options.shapes);
    if (is_only_a_mesh && (options.enclose || options.symmetric || locked > 0))
        return fail("a mesh cannot enclose, be symmetric or go with locked parts, so allow a solid shape too");
    if (options.scale == 1) return ContactFit(model, options, watcher, footing).run();

    // Floors, tiles and the player have sizes in metres.
    const auto scaled = [](std::vector<Shape> parts, double scale) {
        for (Shape& part : parts) part = transformed(part, Affine{Mat3(scale)});
        return parts;
    };
    FitOptions in_metres = options;
    in_metres.max_gap *= options.scale;
    in_metres.locked = scaled(options.locked, options.scale);
    FitWatcher inner{watcher.progress};
    if (watcher.preview)
        inner.preview = [&](std::vector<Shape> parts) { watcher.preview(scaled(std::move(parts), 1 / options.scale)); };
    HITLAB_TRY(fitted,
               ContactFit(make_collider(scaled(model->shapes(), options.scale)), in_metres, inner, footing).run());
    fitted.parts = scaled(fitted.parts, 1 / options.scale);
    std::ranges::copy(options.locked, fitted.parts.begin());
    return fitted;
}

std::vector<Shape> parts_within_gap(const ColliderPtr& model, const FitOptions& options, Progress* progress) {
    assert(options.parts > std::ssize(options.locked));
    return ContactFit(model, options, {progress}, Footing::plinth).run_strictly();
}

}  // namespace hitlab::contact
