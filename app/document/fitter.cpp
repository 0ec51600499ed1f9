#include "app/document/fitter.hpp"

#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// The options' locked parts, and then each of `free` in its place, so that names can follow by index. The search has
/// no cylinders or meshes, and may lose a part that shrinks to nothing: those stay as they are.
Result<std::vector<Shape>> refined_in_order(const ColliderPtr& model, std::span<const Part> free, FitOptions options,
                                            const FitWatcher& watcher) {
    std::vector<Shape> result = options.locked;
    std::vector<Shape> moving;
    std::vector<std::size_t> places;
    for (const Part& part : free) {
        const bool stays = type_of(part.shape) == ShapeType::cylinder || !is_solid(part.shape);
        if (stays) {
            options.locked.push_back(part.shape);
        } else {
            moving.push_back(part.shape);
            places.push_back(result.size());
        }
        result.push_back(part.shape);
    }
    if (moving.empty()) return fail("there is nothing to refine: every part is locked, a cylinder or a mesh");
    HITLAB_TRY(refined, refine(model, moving, options, watcher));
    const std::span moved = std::span(refined).subspan(options.locked.size());
    const bool has_lost_any = moved.size() < moving.size();
    for (const Shape& part : moved) {
        const auto away = [&](std::size_t place) {
            return distance(bounds(result[place]).center(), bounds(part).center());
        };
        const auto place = has_lost_any ? std::ranges::min_element(places, {}, away) : places.begin();
        result[*place] = part;
        places.erase(place);
    }
    return result;
}

}  // namespace

ColliderChoice ColliderChoice::of(const FitOptions& options) {
    return {options.purpose == FitPurpose::contact, options.kind};
}

void ColliderChoice::apply_to(FitOptions& options) const {
    options.purpose = is_for_contact ? FitPurpose::contact : FitPurpose::shots;
    options.kind = is_for_contact ? FitOptions().kind : kind;
}

/// The searches for one request. The job's thread writes to it; the window's reads the previews meanwhile, and the
/// rest once the job has ended.
struct Fitter::Run {
    struct Task {
        AssetPtr model;
        FitOptions options;
        /// Of the first parts of the result.
        std::vector<std::string> names, bones;
        ColliderPtr preview;
        std::optional<Result<FitResult>> result;
    };
    using Search = std::function<Result<FitResult>(const Task&, const FitWatcher&)>;

    std::vector<Task> tasks;
    std::map<AssetPtr, std::size_t> task_of;
    std::size_t objects = 0;
    std::mutex preview_mutex;

    void search(std::size_t index, const Search& find, Progress& progress) {
        Task& task = tasks[index];
        // Among several, a search has its own share of the bar, and learns of Cancel with its next preview.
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
        Result<FitResult> result = find(task, {&watched, show});
        if (result && !task.names.empty()) {
            std::vector<Part> parts = result->collider->parts();
            for (std::size_t i = 0; i < std::min(parts.size(), task.names.size()); ++i)
                parts[i] = {parts[i].shape, task.names[i], task.bones[i]};
            result->collider = make_named_collider(std::move(parts));
        }
        task.result = std::move(result);
    }

    /// Cancel keeps what has been found so far.
    void search_all(ObjectChanges& changes, const Search& find, Progress& progress) {
        const auto count = static_cast<double>(tasks.size());
        for (std::size_t i = 0; i < tasks.size() && keep_going(&progress, static_cast<double>(i) / count); ++i)
            search(i, find, progress);
        for (auto& [id, object] : changes) {
            const auto& result = tasks[task_of.at(object.value().model)].result;
            if (result && *result) {
                object.value().collider = {std::nullopt, (*result)->collider};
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

std::shared_ptr<Fitter::Run> Fitter::begin_run(std::vector<ObjectId>& ids, std::span<const Part> locked) {
    const Scene& scene = document_.scene();
    std::erase_if(ids, [&](ObjectId id) { return !scene[id].model || scene[id].model->source().is_missing; });
    auto run = std::make_shared<Run>();
    run->objects = ids.size();
    for (const ObjectId id : ids) {
        const AssetPtr& model = scene[id].model;
        const auto [entry, is_new] = run->task_of.try_emplace(model, run->tasks.size());
        if (is_new) {
            run->tasks.push_back({model, options, {}, {}, preview_of(model)});
            run->tasks.back().options.max_gap = infinity;
        }
        // The largest of the objects that share a model needs the finest collider.
        const Vec3 scale = column_lengths(document_.stage().world_transform(id).linear);
        const double gap =
            options.max_gap > 0 ? options.max_gap : default_max_gap({Vec3(0), model->bounds().size() * scale});
        double& own_gap = run->tasks[entry->second].options.max_gap;
        own_gap = std::min(own_gap, gap / max_component(scale));
    }
    const AssetPtr active = document_.active() == no_object ? nullptr : scene[document_.active()].model;
    for (Run::Task& task : run->tasks) {
        // The panel shows these only for the fits that they apply to.
        const bool is_for_shots = options.purpose == FitPurpose::shots;
        task.options.enclose &= is_for_shots && options.kind != ColliderKind::simplified;
        task.options.symmetric &= is_for_shots;
        for (const Part& part : task.model == active ? locked : std::span<const Part>()) {
            task.options.locked.push_back(part.shape);
            task.names.push_back(part.name);
            task.bones.push_back(part.bone);
        }
    }
    std::erase_if(runs_, [](const std::weak_ptr<Run>& ended) { return ended.expired(); });
    runs_.push_front(run);
    return run;
}

void Fitter::fit(FitScope within, const std::vector<Part>& locked, const std::function<void()>& when_done) {
    std::vector<ObjectId> ids = targets(within);
    const ColliderChoice choice = ColliderChoice::of(options);
    if (!choice.is_for_contact && !choice.is_for_shots()) return edits_.set_colliders(ids, choice.kind);

    const std::shared_ptr<Run> run = begin_run(ids, locked);
    const auto find = [wanted = choice.is_for_contact ? FitGoal() : goal](const Run::Task& task,
                                                                          const FitWatcher& watcher) {
        return fit_to_goal(task.model->surface(), task.options, wanted, watcher);
    };
    const auto finish = [this, run, choice, when_done] {
        report(*run, choice);
        if (when_done) when_done();
    };
    edits_.make_colliders("Fit collider", ids, [run, find, finish](ObjectChanges& changes, Progress& progress) {
        run->search_all(changes, find, progress);
        return Result<Jobs::Finish>(finish);
    });
}

void Fitter::refine(const std::vector<Part>& locked, const std::vector<Part>& free,
                    const std::function<void()>& when_done) {
    std::vector<ObjectId> ids{document_.active()};
    const std::shared_ptr<Run> run = begin_run(ids, locked);
    if (ids.empty()) return;
    ColliderChoice::of(ColliderKind::primitives).apply_to(run->tasks[0].options);
    for (const Part& part : free) {
        run->tasks[0].names.push_back(part.name);
        run->tasks[0].bones.push_back(part.bone);
    }
    const auto find = [free](const Run::Task& task, const FitWatcher& watcher) -> Result<FitResult> {
        HITLAB_TRY(parts, refined_in_order(task.model->surface(), free, task.options, watcher));
        return FitResult{.collider = make_collider(parts)};
    };
    const auto finish = [this, run, when_done] {
        report(*run, std::nullopt);
        when_done();
    };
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
        if (!task.result) continue;
        const Result<FitResult>& result = *task.result;
        if (!result) warnings.push_back(fmt::format("{}: {}", task.model->name(), result.error().message));
        if (!result) continue;
        ++fitted;
        if (choice) remember(result->collider, *choice);
        if (!result->meets_goal) {
            warnings.push_back(fmt::format("{} falls short with up to {}. Its report card says where, and by how much.",
                                           task.model->name(), counted(task.options.parts, "part")));
        }
    }
    if (run.objects > 1 && fitted == run.tasks.size())
        notices_.tell(Notice::Level::info,
                      fmt::format("Fitted {} for {}", counted(fitted, "model"), counted(run.objects, "object")));
    notices_.warn(warnings);
}

std::shared_ptr<Fitter::Run> Fitter::run_on(const AssetPtr& model) const {
    for (const std::weak_ptr<Run>& known : runs_) {
        std::shared_ptr<Run> run = known.lock();
        if (run && run->task_of.contains(model)) return run;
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
    return run->tasks[run->task_of.at(model)].preview;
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
