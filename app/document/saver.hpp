#pragma once

#include <deque>

#include "app/document/jobs.hpp"
#include "app/document/notices.hpp"
#include "app/document/recovery.hpp"
#include "app/document/viewpoint.hpp"

namespace hitlab {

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
    static Result<Outcome> write(const Request& request, const Path& own_file, const std::string& expected);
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
