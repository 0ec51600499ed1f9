#pragma once

#include "app/document/animator.hpp"
#include "app/document/edits.hpp"
#include "app/document/godot_link.hpp"
#include "app/document/hit_log.hpp"
#include "app/document/models.hpp"
#include "app/document/playback.hpp"
#include "app/document/ragdoll_player.hpp"
#include "app/document/robots.hpp"
#include "app/document/saver.hpp"
#include "app/document/settings.hpp"
#include "core/io/documents/scene_file.hpp"

namespace hitlab {

/// Owns the document and the services that act on it, and does not depend on the window. Only the workbench and the
/// File menu use it directly: a panel or a tool receives only the members that it needs.
class Editor {
public:
    Document document;
    Viewpoint viewpoint;
    Notices notices;
    Settings settings;
    HitLog hit_log;
    Playback playback{document, notices};
    Animator animator{document};
    RagdollPlayer ragdoll;
    Edits edits{document, jobs, notices, viewpoint};
    Models models{document, jobs, notices, viewpoint};
    Robots robots{document, edits, jobs, notices, playback};
    GodotLink godot{document, jobs, notices};
    Saver saver{document, jobs, notices, viewpoint};
    /// The name of the opened file, without its folder.
    std::string title;
    /// Asks the user about unsaved work, and runs the action that replaces the scene unless they cancel. If it is not
    /// set, a scene that was edited while another was loading stays open.
    std::function<void(std::function<void()>)> ask_to_leave;
    /// Declared last, so that it is destroyed before the members that its jobs use.
    Jobs jobs;

    Editor();

    /// Call it every frame.
    void update();

    /// Loads targets in the background. The open scene stays unless all of them load. Saving never overwrites a sample.
    void open(std::vector<Path> targets, const LoadOptions& options = {.splits_trees = true}, bool is_sample = false);
    /// Like open(), for a scene that `make` builds.
    void open_generated(std::string name, std::function<Result<Scene>(Progress&)> make);
    /// Runs `work` in the background; its result shows the new scene. Asks first if the open scene was edited
    /// meanwhile.
    void load(Jobs::Work work);
    /// Opens work that a crash left behind, as unsaved changes to its own file.
    void recover(const std::shared_ptr<Recovery>& lost);
    void show(Stage stage, const Path& path = {});
    /// Adds the objects of scenes or models to the open scene.
    void add(std::vector<Path> targets);
};

}  // namespace hitlab
