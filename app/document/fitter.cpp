#include "app/document/fitter.hpp"

#include "core/base/text.hpp"
#include "core/ops/fit.hpp"

namespace hitlab {

ColliderChoice ColliderChoice::of(const FitOptions& options) {
    return {options.purpose == FitPurpose::contact, options.kind};
}

void ColliderChoice::apply_to(FitOptions& options) const {
    options.purpose = is_for_contact ? FitPurpose::contact : FitPurpose::shots;
    options.kind = is_for_contact ? FitOptions().kind : kind;
}

/// The fits of one request. The job's thread writes to it. The main thread reads the previews while the job runs, and
/// the rest after it ends.
struct Fitter::Run {
    struct Task {
        AssetPtr model;
        FitOptions options;
        /// The first parts of the result take their names, bones and locks from these.
        std::vector<Part> named;
        ColliderPtr preview;
        std::optional<Result<ops::FitReport>> report;
        /// It is set if any of the objects is not static.
        std::optional<BodyType> body;
    };
    using Search = std::function<Result<ops::FitReport>(const Task&, const FitWatcher&)>;

    std::vector<Task> tasks;
    /// The collider is null for objects without locked parts.
    std::map<std::pair<AssetPtr, ColliderPtr>, std::size_t> task_of;
    std::size_t objects = 0;
    std::mutex preview_mutex;

    static std::pair<AssetPtr, ColliderPtr> key_of(const Object& object) {
        return {object.model, parts_by_lock(object.collider.shape, true).empty() ? nullptr : object.collider.shape};
    }
    [[nodiscard]] const Task* task_for(const AssetPtr& model) const {
        const auto found = task_of.lower_bound({model, nullptr});
        return found != task_of.end() && found->first.first == model ? &tasks[found->second] : nullptr;
    }

    void search(std::size_t index, const Search& find, Progress& progress) {
        Task& task = tasks[index];
        // With several tasks, each fills its share of the progress bar, and sees a cancellation at its next preview.
        Progress own;
        Progress& watched = tasks.size() == 1 ? progress : own;
        const auto show = [&](std::vector<Shape> parts) {
            if (!keep_going(&progress,
                            (static_cast<double>(index) + watched.fraction()) / static_cast<double>(tasks.size())))
                watched.cancel();
            ColliderPtr collider = make_collider(std::move(parts));
            const std::scoped_lock lock(preview_mutex);
            task.preview = std::move(collider);
        };
        Result<ops::FitReport> report = find(task, {&watched, show});
        if (report && !task.named.empty()) {
            std::vector<Part> parts = report->result.collider->parts();
            for (std::size_t i = 0; i < std::min(parts.size(), task.named.size()); ++i)
                parts[i] = task.named[i].with_shape(parts[i].shape);
            report->result.collider = make_named_collider(std::move(parts));
        }
        task.report = std::move(report);
    }

    /// Runs every task. Cancelling keeps the results so far.
    void search_all(ObjectChanges& changes, const Search& find, Progress& progress) {
        const auto count = static_cast<double>(tasks.size());
        for (std::size_t i = 0; i < tasks.size() && keep_going(&progress, static_cast<double>(i) / count); ++i)
            search(i, find, progress);
        for (auto& [id, object] : changes) {
            const auto& report = tasks[task_of.at(key_of(object.value()))].report;
            if (report && *report) {
                object.value().collider = {std::nullopt, (*report)->result.collider};
            } else {
                object.reset();
            }
        }
    }
};

Fitter::Fitter(Document& document, Edits& edits, Notices& notices)
    : document_(document), edits_(edits), notices_(notices) {
    ColliderChoice{}.apply_to(options);
}

std::vector<ObjectId> Fitter::targets(FitScope within) const {
    const Scene& scene = document_.scene();
    if (within == FitScope::everything) return scene.all();
    if (within == FitScope::subtree) return scene.subtrees(document_.selection());
    std::vector<ObjectId> ids = document_.selection();
    std::erase_if(ids, [&](ObjectId id) { return scene[id].model != nullptr; });
    ids = scene.subtrees(ids);
    ids.insert(ids.end(), document_.selection().begin(), document_.selection().end());
    std::ranges::sort(ids);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    return ids;
}

std::shared_ptr<Fitter::Run> Fitter::begin_run(std::vector<ObjectId>& ids) {
    const Scene& scene = document_.scene();
    std::erase_if(ids, [&](ObjectId id) { return !scene[id].model || scene[id].model->source().is_missing; });
    auto run = std::make_shared<Run>();
    run->objects = ids.size();
    for (const ObjectId id : ids) {
        const AssetPtr& model = scene[id].model;
        const auto [entry, is_new] = run->task_of.try_emplace(Run::key_of(scene[id]), run->tasks.size());
        if (is_new) {
            run->tasks.push_back({model, options, parts_by_lock(scene[id].collider.shape, true), preview_of(model)});
            run->tasks.back().options.max_gap = infinity;
            run->tasks.back().options.scale = 0;
            run->tasks.back().options.player = scene.notes.walk.player;
        }
        // The largest of the objects that share a model needs the finest collider.
        const Vec3 scale = column_lengths(document_.stage().world_transform(id).linear);
        const double gap =
            options.max_gap > 0 ? options.max_gap : default_max_gap({Vec3(0), model->bounds().size() * scale});
        Run::Task& task = run->tasks[entry->second];
        task.options.max_gap = std::min(task.options.max_gap, gap / max_component(scale));
        task.options.scale = std::max(task.options.scale, max_component(glm::vec3(scale)));
        if (scene[id].body.type.value_or(BodyType::fixed) != BodyType::fixed) task.body = scene[id].body.type;
    }
    for (Run::Task& task : run->tasks) {
        // Clear the options that do not apply to this fit, as the panel hides them.
        const bool is_for_shots = options.purpose == FitPurpose::shots;
        task.options.enclose &= is_for_shots && options.kind != ColliderKind::simplified;
        task.options.symmetric &= is_for_shots;
        task.options.locked = shapes_of(task.named);
    }
    std::erase_if(runs_, [](const std::weak_ptr<Run>& ended) { return ended.expired(); });
    runs_.push_front(run);
    return run;
}

void Fitter::fit(FitScope within) {
    std::vector<ObjectId> ids = targets(within);
    const ColliderChoice choice = ColliderChoice::of(options);
    if (!choice.is_for_contact && !choice.is_for_shots()) {
        const auto has_locks = [&](ObjectId id) {
            return !parts_by_lock(document_.scene()[id].collider.shape, true).empty();
        };
        if (const std::size_t kept = std::erase_if(ids, has_locks); kept > 0)
            notices_.tell(
                Notice::Level::warning,
                fmt::format("Kept {} with locked parts. Unlock those to replace them.", counted(kept, "collider")));
        return edits_.set_colliders(ids, choice.kind);
    }

    const std::shared_ptr<Run> run = begin_run(ids);
    const auto find = [wanted = goal, names = leave_out](const Run::Task& task, const FitWatcher& watcher) {
        return ops::run(
            ops::FitRequest{.model = {.asset = task.model},
                            .settings = ops::FitSettings{{}, task.options, wanted, names, task.body}.applicable(),
                            .checks_contact = false,
                            .preview = watcher.preview},
            watcher.progress);
    };
    const auto finish = [this, run, choice] { report(*run, choice); };
    edits_.make_colliders("Fit collider", ids, [run, find, finish](ObjectChanges& changes, Progress& progress) {
        run->search_all(changes, find, progress);
        return Result<Jobs::Finish>(finish);
    });
}

void Fitter::refine() {
    std::vector<ObjectId> ids{document_.active()};
    const std::shared_ptr<Run> run = begin_run(ids);
    if (ids.empty()) return;
    ColliderChoice::of(ColliderKind::primitives).apply_to(run->tasks[0].options);
    const std::vector<Part> free = parts_by_lock(document_.scene()[ids[0]].collider.shape, false);
    run->tasks[0].named.insert(run->tasks[0].named.end(), free.begin(), free.end());
    const auto find = [free = shapes_of(free)](const Run::Task& task,
                                               const FitWatcher& watcher) -> Result<ops::FitReport> {
        HITLAB_TRY(parts, refine_in_order(task.model->surface(), free, task.options, watcher));
        return ops::FitReport{.result = {.collider = make_collider(parts)}};
    };
    const auto finish = [this, run] { report(*run, std::nullopt); };
    edits_.make_colliders("Refine collider", ids, [run, find, finish](ObjectChanges& changes, Progress& progress) {
        run->search_all(changes, find, progress);
        return Result<Jobs::Finish>(finish);
    });
}

void Fitter::report(const Run& run, const std::optional<ColliderChoice>& choice) {
    std::erase_if(made_, [](const auto& entry) { return entry.first.expired(); });
    std::vector<std::string> warnings;
    std::size_t fitted = 0;
    for (const Run::Task& task : run.tasks) {
        if (!task.report) continue;
        const Result<ops::FitReport>& report = *task.report;
        const std::string& problem = report ? report->shortfall : report.error().message;
        if (!problem.empty()) warnings.push_back(fmt::format("{}: {}", task.model->name(), problem));
        if (!report) continue;
        if (run.tasks.size() == 1) std::ranges::copy(report->warnings, std::back_inserter(warnings));
        ++fitted;
        if (choice) remember(report->result.collider, *choice);
    }
    if (run.objects > 1 && fitted == run.tasks.size())
        notices_.tell(Notice::Level::info,
                      fmt::format("Fitted {} for {}", counted(fitted, "model"), counted(run.objects, "object")));
    notices_.warn(warnings);
}

std::shared_ptr<Fitter::Run> Fitter::run_on(const AssetPtr& model) const {
    for (const std::weak_ptr<Run>& known : runs_) {
        std::shared_ptr<Run> run = known.lock();
        if (run && run->task_for(model)) return run;
    }
    return nullptr;
}

bool Fitter::is_fitting(const AssetPtr& model) const {
    return run_on(model) != nullptr;
}

ColliderPtr Fitter::preview_of(const AssetPtr& model) const {
    const std::shared_ptr<Run> run = run_on(model);
    if (!run) return nullptr;
    const std::scoped_lock lock(run->preview_mutex);
    return run->task_for(model)->preview;
}

void Fitter::remember(const ColliderPtr& collider, const ColliderChoice& choice) {
    if (collider) made_[collider] = choice;
}

std::optional<ColliderChoice> Fitter::choice_of(const ObjectCollider& collider) const {
    if (collider.kind) return ColliderChoice::of(*collider.kind);
    const auto found = made_.find(collider.shape);
    return found == made_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace hitlab
