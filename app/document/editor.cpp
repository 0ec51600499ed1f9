#include "app/document/editor.hpp"

#include <set>

#include "core/base/limits.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"

namespace hitlab {
namespace {

/// The spawner's objects are the children of groups of this name.
constexpr std::string_view spawned_group = "Spawned";
constexpr const char* recovery_job = "Keeping a recovery copy";

}  // namespace

void Editor::tell(Notice::Level level, std::string text) {
    constexpr std::size_t most_notices = 4;
    std::erase_if(notices, [&](const Notice& notice) { return notice.text == text; });
    if (notices.size() == most_notices) notices.erase(notices.begin());
    notices.push_back({level, std::move(text)});
}

bool Editor::succeeded(const Result<>& result) {
    if (!result) tell(Notice::Level::error, result.error().message);
    return result.has_value();
}

void Editor::tell_warnings(const std::vector<std::string>& warnings) {
    if (warnings.empty()) return;
    const std::size_t shown = std::min<std::size_t>(warnings.size(), 3);
    std::string text = join({warnings.begin(), warnings.begin() + static_cast<std::ptrdiff_t>(shown)}, "\n");
    if (warnings.size() > shown) text += fmt::format("\nand {} more", warnings.size() - shown);
    tell(Notice::Level::warning, std::move(text));
}

void Editor::update() {
    for (const Error& error : jobs.poll()) tell(Notice::Level::error, error.message);
    std::erase_if(notices, [](const Notice& notice) {
        return notice.level != Notice::Level::error &&
               notice.age.seconds() > (notice.level == Notice::Level::info ? 4 : 12);
    });
}

void Editor::open(std::vector<Path> targets, const LoadOptions& options, bool is_sample) {
    jobs.start("Loading",
               [this, targets = std::move(targets), options, is_sample](Progress& progress) -> Result<Jobs::Finish> {
                   LoadOptions reporting = options;
                   reporting.progress = &progress;
                   reporting.keeps_missing_models = true;
                   HITLAB_TRY(loaded, load_targets(targets, reporting));
                   const auto stage = std::make_shared<Stage>(std::move(loaded.scene));
                   if (progress.cancelled()) return fail("cancelled");
                   return [this, stage, targets, is_sample, warnings = loaded.warnings] {
                       const bool is_own_file = !is_sample && targets.size() == 1 && !is_model_file(targets[0]);
                       show(std::move(*stage), is_own_file ? full_path(targets[0]) : Path());
                       title = as_utf8(targets[0].filename().string());
                       if (!is_sample) settings.add_recent(targets[0]);
                       tell_warnings(warnings);
                   };
               });
}

void Editor::open_made(std::string name, std::function<Result<Scene>(Progress&)> make) {
    jobs.start("Loading",
               [this, name = std::move(name), make = std::move(make)](Progress& progress) -> Result<Jobs::Finish> {
                   HITLAB_TRY(scene, make(progress));
                   return [this, name, stage = std::make_shared<Stage>(std::move(scene))] {
                       show(std::move(*stage));
                       title = name;
                   };
               });
}

void Editor::recover(const std::shared_ptr<Recovery>& lost) {
    jobs.start("Loading", [this, lost](Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(loaded, load_target(lost->scene_file(), {.progress = &progress, .keeps_missing_models = true}));
        return [this, lost, warnings = loaded.warnings, stage = std::make_shared<Stage>(std::move(loaded.scene))] {
            show(std::move(*stage), lost->original());
            title = lost->title();
            document.mark_unsaved();
            tell_warnings(warnings);
            recovery = lost;
            copied_state_.emplace(generation, document.state());
        };
    });
}

void Editor::keep_recovery_copy() {
    if (!recovery || jobs.find(recovery_job)) return;
    const std::pair state(generation, document.state());
    if (!document.has_unsaved_changes()) {
        if (std::exchange(copied_state_, std::nullopt)) recovery->discard();
        return;
    }
    // The text of a large scene takes a moment, so that is done less often. A copy for another thread would double its
    // memory.
    if (copied_state_ == state ||
        (copied_state_ && since_copy_.seconds() < 2 + static_cast<double>(document.scene().size()) / 5000))
        return;
    copied_state_ = state;
    since_copy_ = {};
    release_free_memory();
    jobs.start(recovery_job,
               [keeper = recovery, text = recovery->text_of(document.scene(), camera), path = document.path(),
                name = title](Progress&) mutable -> Result<Jobs::Finish> {
                   if (const Result<> kept = keeper->keep(std::move(text), path, name); !kept)
                       return fail_in("Unsaved work is not safe from a crash", kept.error());
                   return [] {};
               });
}

void Editor::show(Stage stage, const Path& path) {
    jobs.abandon_all();
    document = Document(std::move(stage), path);
    playback.reset(document);
    const Scene& scene = document.scene();
    camera = scene.camera.value_or(Camera{{3, 2.5, 8}});
    if (!scene.camera) frame_selection();
    if (scene.size() == 1) document.select(scene.all());
    title = as_utf8(path.filename().string());
    hit_log.clear();
    notices.clear();
    last_query.reset();
    last_swap.reset();
    remember_models();
    ++generation;
}

void Editor::add(std::vector<Path> targets) {
    const std::string label = fmt::format("Adding {}", as_utf8(targets[0].filename().string()));
    jobs.start(label, [this, targets = std::move(targets)](Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(loaded, load_targets(targets, {.progress = &progress, .keeps_missing_models = true}));
        for (const AssetPtr& asset : loaded.scene.assets()) asset->prepare_for_display();
        if (progress.cancelled()) return fail("cancelled");
        return [this, loaded] {
            const ObjectId first = document.scene().next_id();
            document.edit("Add", copies_of(loaded.scene, loaded.scene.children(no_object), first));
            document.select({first});
            frame_selection();
            remember_models();
            tell_warnings(loaded.warnings);
        };
    });
}

void Editor::remember_models() {
    for (const AssetPtr& asset : document.scene().assets()) {
        if (asset->is_built_in() || asset->source().is_missing) continue;
        std::erase_if(models, [&](const AssetPtr& known) { return known->source().path == asset->source().path; });
        models.push_back(asset);
    }
    // Models of scenes that were closed stay on offer, unless they are large.
    std::erase_if(models, [](const AssetPtr& asset) {
        return asset.use_count() == 1 && asset->model().mesh.triangles.size() > 200'000;
    });
}

bool Editor::save(const Path& path) {
    if (!succeeded(save_scene(document.scene(), camera, path))) return false;
    document.mark_saved(full_path(path));
    settings.add_recent(path);
    title = as_utf8(path.filename().string());
    tell(Notice::Level::info, fmt::format("Saved {}", title));
    return true;
}

void Editor::frame_selection() {
    const Aabb selected = document.stage().bounds(document.selection());
    camera.frame(selected.empty() ? document.stage().bounds() : selected, aspect);
}

void Editor::duplicate_selection() {
    const ObjectId first = document.scene().next_id();
    ObjectChanges copies = copies_of(document.scene(), document.selection(), first);
    if (!has_room_for(copies.size())) return;
    std::vector<ObjectId> tops;
    for (const auto& [id, copy] : copies) {
        if (copy && (copy->parent == no_object || copy->parent < first)) tops.push_back(id);
    }
    document.edit("Duplicate", std::move(copies));
    document.select(tops);
}

void Editor::delete_selection() {
    document.edit("Delete", removal_of(document.scene(), document.selection()));
}

void Editor::toggle_hidden() {
    if (document.active() == no_object) return;
    const bool hidden = !document.scene()[document.active()].hidden;
    document.edit_each(hidden ? "Hide" : "Show", document.selection(), [&](Object& object) { object.hidden = hidden; });
}

bool Editor::has_room_for(std::size_t objects) {
    if (document.scene().size() + objects <= limits::objects) return true;
    return succeeded(fail("A scene holds at most {} objects.", with_commas(limits::objects)));
}

void Editor::set_colliders(std::span<const ObjectId> ids, ColliderKind kind) {
    jobs.start(
        "Fitting colliders",
        [this, changes = states_of(document.scene(), ids), kind](Progress& progress) mutable -> Result<Jobs::Finish> {
            HITLAB_CHECK(fit_colliders(changes, kind, &progress));
            return [this, changes = std::move(changes), kind] {
                swap_colliders(fmt::format("Set collider to {}", name_of(kind)), changes);
            };
        });
}

void Editor::swap_colliders(std::string label, const ObjectChanges& changes) {
    // The objects may have been edited or removed since the colliders were asked for.
    const Scene& scene = document.scene();
    ObjectChanges current;
    for (const auto& [id, object] : changes) {
        if (!object || !scene.contains(id) || scene[id].model != object->model ||
            scene[id].collider == object->collider)
            continue;
        Object changed = scene[id];
        changed.collider = object->collider;
        current.emplace_back(id, std::move(changed));
    }
    if (current.empty()) return;
    const ObjectId active = document.active();
    SwapRecord record{active, active == no_object ? ObjectCollider{} : scene[active].collider};
    if (scene.size() <= 250'000) record.world_before = document.stage().colliders();
    document.edit(std::move(label), std::move(current));
    record.state = document.state();
    last_swap = std::move(record);
}

void Editor::set_parts(std::string label, ObjectId id, std::vector<Shape> parts) {
    if (!document.scene().contains(id)) return;
    Object object = document.scene()[id];
    object.collider = parts.empty() ? ObjectCollider{} : ObjectCollider{std::nullopt, make_collider(std::move(parts))};
    swap_colliders(std::move(label), {{id, object}});
}

void Editor::spawn(const SpawnOptions& options) {
    auto objects = hitlab::spawn(options);
    if (!objects) return tell(Notice::Level::error, objects.error().message);
    if (!has_room_for(objects->size() + 1)) return;
    const ObjectId group = document.scene().next_id();
    ObjectChanges changes;
    changes.reserve(objects->size() + 1);
    changes.emplace_back(group, Object{.name = std::string(spawned_group)});
    for (Object& object : *objects) {
        object.parent = group;
        changes.emplace_back(group + changes.size(), std::move(object));
    }
    objects = {};
    document.edit("Spawn", std::move(changes));
    camera.frame(document.stage().bounds(std::array{group}), aspect);
}

void Editor::clear_spawned() {
    const Scene& scene = document.scene();
    std::vector<ObjectId> groups = scene.children(no_object);
    std::erase_if(groups, [&](ObjectId id) { return scene[id].model || scene[id].name != spawned_group; });
    document.edit("Clear", removal_of(scene, groups));
}

bool Editor::start_playback() {
    const auto as_hulls = playback.start(document);
    if (!as_hulls) tell(Notice::Level::warning, as_hulls.error().message);
    if (as_hulls && !as_hulls->empty()) {
        const std::string others =
            as_hulls->size() > 1 ? fmt::format(" and {} more", with_commas(as_hulls->size() - 1)) : "";
        tell(Notice::Level::warning,
             fmt::format("Bullet cannot move a concave mesh, so the convex hull stands in for that of {}{}. "
                         "To keep hollows, choose the collider Hulls, or make it Fixed under Physics.",
                         document.scene()[as_hulls->front()].name, others));
    }
    return as_hulls.has_value();
}

void Editor::reimport(const AssetPtr& asset, const ImportOptions& options) {
    replace_asset(asset, asset->source().path, options, "Change import settings");
}

void Editor::relink(const AssetPtr& asset, const Path& path) {
    replace_asset(asset, path, asset->source().options, "Relink model");
}

void Editor::replace_asset(const AssetPtr& old, const Path& path, const ImportOptions& options,
                           const std::string& label) {
    const bool is_edit = !label.empty();
    const auto users = [this, old] {
        std::vector<ObjectId> ids = document.scene().all();
        std::erase_if(ids, [&](ObjectId id) { return document.scene()[id].model != old; });
        return ids;
    };
    std::set<ColliderKind> kinds;
    for (const ObjectId id : users()) kinds.insert(document.scene()[id].collider.kind.value_or(ColliderKind::none));

    jobs.start(fmt::format("Reloading {}", old->name()), [=, this](Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(asset, load_asset(path, options, &progress));
        asset->prepare_for_display();
        for (const ColliderKind kind : kinds) HITLAB_CHECK(asset->collider(kind, &progress));
        return [=, this] {
            ObjectChanges changes = with_model(document.scene(), users(), asset);
            is_edit ? document.edit(label, std::move(changes)) : document.refresh(std::move(changes));
            is_edit ? frame_selection() : tell(Notice::Level::info, fmt::format("Reloaded {}", asset->name()));
            remember_models();
            tell_warnings(asset->model().warnings);
        };
    });
}

bool Editor::reload_changed_models() {
    bool any = false;
    std::set<Path> due;
    for (const AssetPtr& asset : document.scene().assets()) {
        const AssetSource& source = asset->source();
        std::error_code error;
        const auto modified = last_write_time(source.path, error);
        if (error || modified == source.modified) continue;
        auto& [seen, tried] = watched_[source.path];
        if (std::exchange(seen, modified) != modified) {
            tried = false;
        } else if (!std::exchange(tried, true) || due.contains(source.path)) {
            due.insert(source.path);
            replace_asset(asset, source.path, source.options, "");
            any = true;
        }
    }
    return any;
}

}  // namespace hitlab
