#include "app/document/editor.hpp"

#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"

namespace hitlab {
namespace {

constexpr const char* recovery_job = "Keeping a recovery copy";

/// Its one object, or the one node of a split model that has a mesh. Else nothing.
std::vector<ObjectId> only_model_of(const Scene& scene) {
    if (scene.size() == 1) return scene.all();
    std::vector<ObjectId> found;
    for (ObjectId id = 0; id < scene.next_id(); ++id) {
        if (scene.contains(id) && !scene[id].node) return {};
        if (scene[id].model) found.push_back(id);
    }
    return found.size() == 1 ? found : std::vector<ObjectId>();
}

}  // namespace

void Editor::update() {
    for (const Error& error : jobs.poll()) notices.tell(Notice::Level::error, error.message);
    notices.expire();
}

void Editor::open(std::vector<Path> targets, const LoadOptions& options, bool is_sample) {
    jobs.start("Loading",
               [this, targets = std::move(targets), options, is_sample](Progress& progress) -> Result<Jobs::Finish> {
                   LoadOptions reporting = options;
                   reporting.progress = &progress;
                   reporting.keeps_missing_models = true;
                   reporting.textures = Textures::on_demand;
                   HITLAB_TRY(loaded, load_targets(targets, reporting));
                   const auto stage = std::make_shared<Stage>(std::move(loaded.scene));
                   if (progress.cancelled()) return fail("cancelled");
                   return [this, stage, targets, is_sample, warnings = loaded.warnings] {
                       const bool is_own_file = !is_sample && targets.size() == 1 && !is_model_file(targets[0]);
                       show(std::move(*stage), is_own_file ? full_path(targets[0]) : Path());
                       title = as_utf8(targets[0].filename().string());
                       if (!is_sample) settings.add_recent(targets[0]);
                       notices.warn(warnings);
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
            notices.warn(warnings);
            recovery = lost;
            copied_state_.emplace(document.generation(), document.state());
        };
    });
}

void Editor::keep_recovery_copy() {
    if (!recovery || jobs.find(recovery_job)) return;
    const std::pair state(document.generation(), document.state());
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
               [keeper = recovery, text = recovery->text_of(document.scene(), viewpoint.camera), path = document.path(),
                name = title](Progress&) mutable -> Result<Jobs::Finish> {
                   if (const Result<> kept = keeper->keep(std::move(text), path, name); !kept)
                       return fail_in("Unsaved work is not safe from a crash", kept.error());
                   return [] {};
               });
}

void Editor::show(Stage stage, const Path& path) {
    jobs.abandon_all();
    playback.reset();
    document.open(std::move(stage), path);
    const Scene& scene = document.scene();
    viewpoint.camera = scene.camera.value_or(Camera{{3, 2.5, 8}});
    if (!scene.camera) viewpoint.frame_selection(document);
    document.select(only_model_of(scene));
    title = as_utf8(path.filename().string());
    hit_log.clear();
    notices.clear();
    edits.forget_swap();
    models.remember();
}

void Editor::add(std::vector<Path> targets) {
    const std::string label = fmt::format("Adding {}", as_utf8(targets[0].filename().string()));
    jobs.start(label, [this, targets = std::move(targets)](Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(loaded,
                   load_targets(targets, {.progress = &progress, .keeps_missing_models = true, .splits_trees = true}));
        for (const AssetPtr& asset : loaded.scene.assets()) asset->prepare_for_display();
        if (progress.cancelled()) return fail("cancelled");
        return [this, loaded] {
            const ObjectId first = document.scene().next_id();
            document.edit("Add", copies_of(loaded.scene, loaded.scene.children(no_object), first));
            document.select({first});
            viewpoint.frame_selection(document);
            models.remember();
            notices.warn(loaded.warnings);
        };
    });
}

bool Editor::save(const Path& path) {
    if (!notices.succeeded(save_scene(document.scene(), viewpoint.camera, path))) return false;
    document.mark_saved(full_path(path));
    settings.add_recent(path);
    title = as_utf8(path.filename().string());
    notices.tell(Notice::Level::info, fmt::format("Saved {}", title));
    return true;
}

}  // namespace hitlab
