#pragma once

#include "app/document/document.hpp"
#include "app/document/hit_log.hpp"
#include "app/document/jobs.hpp"
#include "app/document/playback.hpp"
#include "app/document/recovery.hpp"
#include "app/document/settings.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/scene/spawner.hpp"

namespace hitlab {

/// A message for the window. Errors stay until they are dismissed.
struct Notice {
    enum class Level : std::uint8_t { info, warning, error };

    Level level = Level::info;
    std::string text;
    Stopwatch age;
};

/// The colliders from before the last swap, so that their cost can be measured beside that of the new ones.
struct SwapRecord {
    ObjectId object = no_object;  ///< The active one then.
    ObjectCollider before;
    /// The colliders of the whole scene before; nothing if there were too many to copy.
    std::optional<World> world_before;
    /// The document's state right after. In any other, the comparison means nothing.
    std::uint64_t state = 0;
};

/// All that the window works on, and what its menus and panels can do to it. It knows no window.
class Editor {
public:
    Document document;
    Camera camera;
    /// The viewport's width over its height, for framing.
    double aspect = 1.5;
    Settings settings;
    HitLog hit_log;
    Playback playback;
    std::vector<Notice> notices;
    std::optional<TimedQuery> last_query;
    std::optional<SwapRecord> last_swap;
    /// Models that were loaded, as prefabs for the spawner.
    std::vector<AssetPtr> models;
    /// It rises whenever another scene is opened.
    std::uint64_t generation = 0;
    /// The file that was opened, without its folder.
    std::string title;
    /// Where a copy of unsaved work is kept, if anywhere.
    std::shared_ptr<Recovery> recovery;
    /// Last, so that it is destroyed first.
    Jobs jobs;

    void tell(Notice::Level level, std::string text);
    /// Shows the error, if there is one.
    bool succeeded(const Result<>& result);
    /// Call it every frame.
    void update();

    /// In the background. The open scene stays unless all of them load. A sample is not saved over.
    void open(std::vector<Path> targets, const LoadOptions& options = {}, bool is_sample = false);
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

    /// Frames the selection, or everything.
    void frame_selection();
    void duplicate_selection();
    void delete_selection();
    /// Hides the selection, or shows it if the active object is hidden.
    void toggle_hidden();
    void set_colliders(std::span<const ObjectId> ids, ColliderKind kind);
    /// Gives objects the colliders that `changes` have, and records the swap for the timing overlay.
    void swap_colliders(std::string label, const ObjectChanges& changes);
    /// A collider of parts that were fitted, imported or placed by hand.
    void set_parts(std::string label, ObjectId id, std::vector<Shape> parts);
    void spawn(const SpawnOptions& options);
    void clear_spawned();

    /// Starts the simulation, unless it has started, and says what becomes of meshes. False if it cannot start.
    bool start_playback();

    /// Loads a model again with other options, for every object that uses it.
    void reimport(const AssetPtr& asset, const ImportOptions& options);
    /// Gives every object that uses a model another file in its place.
    void relink(const AssetPtr& asset, const Path& path);
    /// Reloads the models whose files have changed. True if there were any.
    bool reload_changed_models();

private:
    void tell_warnings(const std::vector<std::string>& warnings);
    void remember_models();
    bool has_room_for(std::size_t objects);
    /// Without a `label` for the history, it is no edit.
    void replace_asset(const AssetPtr& old, const Path& path, const ImportOptions& options, const std::string& label);

    /// The generation and the document's state that the recovery copy holds.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> copied_state_;
    Stopwatch since_copy_;
    /// When each file was last seen to change. It is read only once it has stopped changing.
    std::map<Path, std::pair<std::filesystem::file_time_type, bool>> watched_;
};

}  // namespace hitlab
