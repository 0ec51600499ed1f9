#pragma once

#include "app/document/animator.hpp"
#include "app/document/edits.hpp"
#include "app/document/hit_log.hpp"
#include "app/document/models.hpp"
#include "app/document/playback.hpp"
#include "app/document/robots.hpp"
#include "app/document/saver.hpp"
#include "app/document/settings.hpp"
#include "core/io/documents/scene_file.hpp"

namespace hitlab {

/// Owns the parts that the window works on, and opens the document. It knows no window. Only the workbench
/// and the File menu see it whole: a panel or a tool is handed the parts that it uses.
class Editor {
public:
    Document document;
    Viewpoint viewpoint;
    Notices notices;
    Settings settings;
    HitLog hit_log;
    Playback playback{document, notices};
    Animator animator{document};
    Edits edits{document, jobs, notices, viewpoint};
    Models models{document, jobs, notices, viewpoint};
    Robots robots{document, edits, jobs, notices, playback};
    Saver saver{document, jobs, notices, viewpoint};
    /// The file that was opened, without its folder.
    std::string title;
    /// Asks what is to become of unsaved work, and then runs the action that replaces the scene, or does not. Without
    /// it, a scene that was edited while another was loading stays.
    std::function<void(std::function<void()>)> ask_to_leave;
    /// After all that its jobs report to, so that it is destroyed first.
    Jobs jobs;

    Editor();

    /// Call it every frame.
    void update();

    /// In the background. The open scene stays unless all of them load. A sample is not saved over.
    void open(std::vector<Path> targets, const LoadOptions& options = {.splits_trees = true}, bool is_sample = false);
    /// The same for a scene that `make` builds.
    void open_made(std::string name, std::function<Result<Scene>(Progress&)> make);
    /// What those share: what `work` returns shows the new scene. If the open one is edited meanwhile, it asks first.
    void load(Jobs::Work work);
    /// Opens work that a crash left behind, as unsaved changes to its own file.
    void recover(const std::shared_ptr<Recovery>& lost);
    void show(Stage stage, const Path& path = {});
    /// Adds the objects of scenes or models to the open scene.
    void add(std::vector<Path> targets);
};

}  // namespace hitlab
