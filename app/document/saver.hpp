#pragma once

#include <cstdio>
#include <deque>

#include "app/document/jobs.hpp"
#include "app/document/notices.hpp"
#include "app/document/viewpoint.hpp"
#include "core/io/files.hpp"
#include "core/io/system.hpp"
#include "core/scene/scene.hpp"

namespace hitlab {

/// A copy of one window's unsaved work, in its own folder. The window holds a lock on the folder, which the operating
/// system releases when the process ends, so an unlocked copy was left by a crash.
class Recovery {
public:
    /// The scene that the copy was made from.
    struct Origin {
        Path file;  ///< The scene's file, if it has one.
        std::string title;
        /// The file's fingerprint when it was last opened or saved.
        std::string fingerprint;
        /// The file's comments and unknown fields that have no place in the copy.
        std::vector<std::string> lost;
    };

    /// Creates and locks a new folder below `parent`. Returns null on failure.
    static std::shared_ptr<Recovery> begin(const Path& parent);
    /// Locks and returns the newest copy below `parent` that no running window holds, or null if there is none.
    static std::shared_ptr<Recovery> find_lost(const Path& parent);

    Recovery(Path folder, File lock) : folder_(std::move(folder)), lock_(std::move(lock)) {}
    /// Removes the folder, unless it holds a copy.
    ~Recovery();
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;

    [[nodiscard]] Result<> keep(const Scene& scene, const Camera& camera, const Origin& origin) const;
    void discard() const;

    [[nodiscard]] Path scene_file() const { return folder_ / "scene.json"; }
    /// Returns the origin that find_lost() read.
    [[nodiscard]] const Origin& origin() const { return origin_; }

private:
    Path folder_;
    Origin origin_;
    File lock_;
};

/// Returns a hash of a file's content. It is empty if the file cannot be read, or is not a regular file.
std::string fingerprint_of_file(const Path& path);

/// Saves the document, and keeps its recovery copy. Each is written in the background from a copy of the scene, so
/// editing goes on meanwhile.
class Saver {
public:
    using Action = std::function<void()>;

    Saver(Document& document, Jobs& jobs, Notices& notices, const Viewpoint& viewpoint)
        : document_(document), jobs_(jobs), notices_(notices), viewpoint_(viewpoint) {}

    /// Where a copy of unsaved work is kept, if anywhere.
    std::shared_ptr<Recovery> recovery;
    /// Called with the path after each successful save of the open scene.
    std::function<void(const Path&)> on_saved;
    /// Asks the user about a scene file that another program has changed. The action saves anyway, and keeps the other
    /// version as .bak. If it is not set, such a save is an error.
    std::function<void(const Path&, Action)> ask_to_replace;

    /// Queues a save of the scene as it is now. `then` runs once the file is on disk.
    void save(const Path& path, Action then = {});
    [[nodiscard]] bool is_saving() const { return !waiting_.empty(); }
    /// Runs `action` once no save is under way, whether they succeed or not.
    void when_idle(Action action);

    /// Call it after opening the document, with its file's fingerprint.
    void note_opened(std::string fingerprint) { fingerprint_ = std::move(fingerprint); }
    /// Call it after opening the copy that `lost` holds.
    void note_recovered(const std::shared_ptr<Recovery>& lost);
    /// Updates the recovery copy, or removes it once everything is saved. Call it periodically.
    void keep_recovery_copy(const std::string& title);

private:
    /// The document's generation and state.
    using Version = std::pair<std::uint64_t, std::uint64_t>;
    struct Request {
        Path path;
        std::shared_ptr<const Scene> scene;
        Camera camera;
        Version version;
        Action then;
        bool replaces_changes = false;
    };
    struct Outcome;

    [[nodiscard]] Version version() const { return {document_.generation(), document_.state()}; }
    void enqueue(const Path& path, Action then, bool replaces_changes);
    void start_first();
    static Result<Outcome> write(const Request& request, const Path& own_file, const std::string& expected,
                                 const std::vector<std::string>& lost);
    /// Returns what the open scene lacks of its file because it was read from a recovery copy.
    [[nodiscard]] std::vector<std::string> lost_by_recovery() const;
    void finish_first(const Result<Outcome>& outcome);
    void report(const Request& request, const Outcome& outcome);

    Document& document_;
    Jobs& jobs_;
    Notices& notices_;
    const Viewpoint& viewpoint_;
    /// The queued saves. The first is being written.
    std::deque<Request> waiting_;
    Action when_idle_;
    /// The fingerprint of the document's file when it was last read or written.
    std::string fingerprint_;
    /// The version that the recovery copy holds.
    std::optional<Version> copied_;
    Stopwatch since_copy_;
};

}  // namespace hitlab
