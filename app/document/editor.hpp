#pragma once

#include "app/document/edits.hpp"
#include "app/document/hit_log.hpp"
#include "app/document/models.hpp"
#include "app/document/playback.hpp"
#include "app/document/recovery.hpp"
#include "app/document/settings.hpp"
#include "core/io/documents/scene_file.hpp"

namespace hitlab {

/// Owns the parts that the window works on, and opens and saves the document. It knows no window. Only the workbench
/// and the File menu see it whole: a panel or a tool is handed the parts that it uses.
class Editor {
public:
    Document document;
    Viewpoint viewpoint;
    Notices notices;
    Settings settings;
    HitLog hit_log;
    Playback playback{document, notices};
    Edits edits{document, jobs, notices, viewpoint};
    Models models{document, jobs, notices, viewpoint};
    /// The file that was opened, without its folder.
    std::string title;
    /// Where a copy of unsaved work is kept, if anywhere.
    std::shared_ptr<Recovery> recovery;
    /// After all that its jobs report to, so that it is destroyed first.
    Jobs jobs;

    /// Call it every frame.
    void update();

    /// In the background. The open scene stays unless all of them load. A sample is not saved over.
    void open(std::vector<Path> targets, const LoadOptions& options = {.splits_trees = true}, bool is_sample = false);
    /// The same for a scene that `make` builds.
    void open_made(std::string name, std::function<Result<Scene>(Progress&)> make);
    /// Opens work that a crash left behind, as unsaved changes to its own file.
    void recover(const std::shared_ptr<Recovery>& lost);
    void show(Stage stage, const Path& path = {});
    /// Adds the objects of scenes or models to the open scene.
    void add(std::vector<Path> targets);
    bool save(const Path& path);
    /// Call it now and then. It brings the recovery copy up to date in the background, or removes it once all is saved.
    void keep_recovery_copy();

private:
    /// The document's generation and state that the recovery copy holds.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> copied_state_;
    Stopwatch since_copy_;
};

}  // namespace hitlab
