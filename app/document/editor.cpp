#include "app/document/editor.hpp"

#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/output_guard.hpp"
#include "core/view/draw/asset_meshes.hpp"

namespace hitlab {
namespace {

/// Returns the scene's only object, or the only node with a mesh in a split model. Otherwise returns nothing.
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

Editor::Editor() {
    saver.on_saved = [this](const Path& path) {
        settings.add_recent(path);
        title = path_text(path.filename());
    };
}

void Editor::update() {
    for (const Error& error : jobs.poll()) notices.tell(Notice::Level::error, error.message);
    notices.succeeded(document.take_refusal());
    notices.expire();
    robots.update();
}

void Editor::load(Jobs::Work work) {
    const auto arrive = [this, state = document.state()](const Jobs::Finish& show_it) {
        if (document.state() == state || !document.has_unsaved_changes()) return show_it();
        if (ask_to_leave) return ask_to_leave(show_it);
        notices.tell(Notice::Level::warning, "The other scene is not opened, as this one was edited meanwhile.");
    };
    jobs.start("Loading", [arrive, work = std::move(work)](Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(show_it, work(progress));
        return [arrive, show_it] { arrive(show_it); };
    });
}

void Editor::open(std::vector<Path> targets, const LoadOptions& options, bool is_sample) {
    load([this, targets = std::move(targets), options, is_sample](Progress& progress) -> Result<Jobs::Finish> {
        LoadOptions reporting = options;
        reporting.progress = &progress;
        reporting.keeps_missing_models = true;
        reporting.textures = Textures::on_demand;
        const bool is_own_file = !is_sample && targets.size() == 1 && !is_model_file(targets[0]);
        // Fingerprint the file before reading it, so that a change during the read is detected.
        const std::string fingerprint = is_own_file ? fingerprint_of_file(targets[0]) : "";
        HITLAB_TRY(loaded, load_targets(targets, reporting));
        prepare_for_display(loaded.scene);
        const auto stage = std::make_shared<Stage>(std::move(loaded.scene));
        if (progress.cancelled()) return fail("cancelled");
        return [=, this, warnings = loaded.warnings] {
            show(std::move(*stage), is_own_file ? full_path(targets[0]) : Path());
            saver.note_opened(fingerprint);
            title = path_text(targets[0].filename());
            if (!is_sample) settings.add_recent(targets[0]);
            notices.warn(warnings);
        };
    });
}

void Editor::open_generated(std::string name, std::function<Result<Scene>(Progress&)> make) {
    load([this, name = std::move(name), make = std::move(make)](Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(scene, make(progress));
        prepare_for_display(scene);
        return [this, name, stage = std::make_shared<Stage>(std::move(scene))] {
            show(std::move(*stage));
            title = name;
        };
    });
}

void Editor::recover(const std::shared_ptr<Recovery>& lost) {
    load([this, lost](Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(loaded, load_target(lost->scene_file(), {.progress = &progress, .keeps_missing_models = true}));
        prepare_for_display(loaded.scene);
        return [this, lost, warnings = loaded.warnings, stage = std::make_shared<Stage>(std::move(loaded.scene))] {
            show(std::move(*stage), lost->origin().file);
            title = lost->origin().title;
            saver.note_recovered(lost);
            notices.warn(warnings);
        };
    });
}

void Editor::show(Stage stage, const Path& path) {
    jobs.abandon_all();
    playback.reset();
    document.open(std::move(stage), path);
    const Scene& scene = document.scene();
    viewpoint.open(document.stage());
    document.select(only_model_of(scene));
    title = path_text(path.filename());
    hit_log.clear();
    notices.clear();
    if (!hit_log.file().empty()) notices.succeeded(hit_log.close_if_input(inputs_of(scene, path)));
    edits.forget_swap();
    models.remember();
}

void Editor::add(std::vector<Path> targets) {
    assert(!targets.empty());
    const std::string label = fmt::format("Adding {}", path_text(targets[0].filename()));
    jobs.start_another(label, [this, targets = std::move(targets)](Progress& progress) -> Result<Jobs::Finish> {
        HITLAB_TRY(loaded,
                   load_targets(targets, {.progress = &progress, .keeps_missing_models = true, .splits_trees = true}));
        prepare_for_display(loaded.scene);
        if (progress.cancelled()) return fail("cancelled");
        return [this, loaded] {
            const ObjectId first = document.scene().next_id();
            if (!document.edit("Add", copies_of(loaded.scene, loaded.scene.children(no_object), first))) return;
            if (!hit_log.file().empty()) notices.succeeded(hit_log.close_if_input(inputs_of(loaded.scene)));
            document.select({first});
            viewpoint.frame_selection(document);
            models.remember();
            notices.warn(loaded.warnings);
        };
    });
}

}  // namespace hitlab
