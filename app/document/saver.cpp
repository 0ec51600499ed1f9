#include "app/document/saver.hpp"

#include <random>

#include "core/base/platform.hpp"
#include "core/base/text.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/json.hpp"
#include "core/ops/batch/output_folder.hpp"

namespace hitlab {
namespace {

constexpr const char* recovery_job = "Keeping a recovery copy";

/// Locks a recovery folder. Returns null if another process holds the lock.
std::shared_ptr<Recovery> lock_folder(const Path& folder) {
    File lock = lock_file(folder / "lock");
    return lock ? std::make_shared<Recovery>(folder, std::move(lock)) : nullptr;
}

}  // namespace

struct Saver::Outcome {
    /// Whether nothing was written because another program changed the file.
    bool has_conflict = false;
    std::string fingerprint, backup;
    /// The copy that holds the comments and unknown fields that had no place in the new file.
    std::string lossless_backup;
};

std::string fingerprint_of_file(const Path& path) {
    std::error_code ignored;
    return is_regular_file(path, ignored) ? read_bytes(path).map(ops::fingerprint).value_or("") : "";
}

void Saver::save(const Path& path, Action then) {
    enqueue(full_path(path), std::move(then), false);
}

void Saver::when_idle(Action action) {
    if (!is_saving()) return action();
    when_idle_ = std::move(action);
}

void Saver::enqueue(const Path& path, Action then, bool replaces_changes) {
    // Merge repeated saves, so that a held key does not fill memory with copies of the scene.
    if (waiting_.size() > 1 && waiting_.back().path == path && !waiting_.back().then) waiting_.pop_back();
    waiting_.push_back({path, std::make_shared<Scene>(document_.scene()), viewpoint_.camera, version(), std::move(then),
                        replaces_changes});
    // Make the rest of a drag a new undo step, so that undo can return to the saved state.
    document_.end_gesture();
    if (waiting_.size() == 1) start_first();
}

void Saver::start_first() {
    assert(is_saving());
    Request& first = waiting_.front();
    const Path own_file = first.version.first == document_.generation() ? document_.path() : Path();
    // The job holds the only pointer to the copy, so that it is also freed in the background.
    Request request{first.path, std::move(first.scene), first.camera, {}, {}, first.replaces_changes};
    auto work = [this, request = std::move(request), own_file, expected = fingerprint_,
                 lost = lost_by_recovery()](Progress& /*progress*/) -> Result<Jobs::Finish> {
        Result<Outcome> outcome;
        // Catch everything, so that the queue always advances.
        try {
            outcome = write(request, own_file, expected, lost);
        } catch (const std::exception& error) {
            outcome = fail("{}: cannot write it: {}", request.path.string(), error.what());
        }
        return [this, outcome] { finish_first(outcome); };
    };
    jobs_.start_another("Saving", std::move(work)).is_essential = true;
}

Result<Saver::Outcome> Saver::write(const Request& request, const Path& own_file, const std::string& expected,
                                    const std::vector<std::string>& lost) {
    Outcome outcome;
    if (same_file(request.path, own_file) && fingerprint_of_file(own_file) != expected) {
        if (!request.replaces_changes) return Outcome{.has_conflict = true};
        HITLAB_TRY(backup, keep_as_backup(own_file));
        outcome.backup = backup;
    }
    HITLAB_TRY(lossless_backup, save_scene(*request.scene, request.camera, request.path, lost));
    outcome.lossless_backup = lossless_backup;
    outcome.fingerprint = fingerprint_of_file(request.path);
    return outcome;
}

void Saver::finish_first(const Result<Outcome>& outcome) {
    const Request request = std::move(waiting_.front());
    waiting_.pop_front();
    const bool is_saved = outcome && !outcome->has_conflict;
    if (!outcome) notices_.tell(Notice::Level::error, outcome.error().message);
    if (outcome) report(request, *outcome);
    if (is_saving()) start_first();
    if (is_saved && request.then) request.then();
    // The conflict prompt takes priority over the pending action.
    if (outcome && outcome->has_conflict) when_idle_ = nullptr;
    if (!is_saving() && when_idle_) std::exchange(when_idle_, nullptr)();
}

void Saver::report(const Request& request, const Outcome& outcome) {
    const std::string name = path_text(request.path.filename());
    const bool is_still_open = request.version.first == document_.generation();
    if (outcome.has_conflict && is_still_open && ask_to_replace) {
        return ask_to_replace(request.path, [this, request] {
            if (request.version.first == document_.generation()) enqueue(request.path, request.then, true);
        });
    }
    if (outcome.has_conflict)
        return notices_.tell(Notice::Level::error, name + " is not saved, as another program has changed it");
    if (is_still_open) {
        document_.mark_saved(request.path, request.version.second);
        fingerprint_ = outcome.fingerprint;
        if (on_saved) on_saved(request.path);
    }
    notices_.tell(Notice::Level::info,
                  "Saved " + name + (outcome.backup.empty() ? "" : "; the other version is " + outcome.backup));
    if (!outcome.lossless_backup.empty()) {
        notices_.tell(Notice::Level::warning,
                      fmt::format("Some comments or fields of {} could not be carried over. The old file is kept as {}",
                                  name, outcome.lossless_backup));
    }
}

void Saver::note_recovered(const std::shared_ptr<Recovery>& lost) {
    document_.mark_unsaved();
    fingerprint_ = lost->origin().fingerprint;
    recovery = lost;
    copied_ = version();
}

std::vector<std::string> Saver::lost_by_recovery() const {
    return recovery && recovery->origin().file == document_.path() ? recovery->origin().lost
                                                                   : std::vector<std::string>();
}

void Saver::keep_recovery_copy(const std::string& title) {
    if (!recovery || jobs_.find(recovery_job)) return;
    if (!document_.has_unsaved_changes()) {
        if (std::exchange(copied_, std::nullopt)) recovery->discard();
        return;
    }
    // Copying a large scene stalls a frame, so larger scenes are copied less often.
    const double pause = 2 + static_cast<double>(document_.scene().size()) / 5000;
    if (copied_ == version() || (copied_ && since_copy_.seconds() < pause)) return;
    copied_ = version();
    since_copy_ = {};
    auto work = [keeper = recovery, scene = document_.scene(), camera = viewpoint_.camera,
                 origin = Recovery::Origin{document_.path(), title, fingerprint_, lost_by_recovery()}](
                    Progress& /*progress*/) -> Result<Jobs::Finish> {
        if (const Result<> kept = keeper->keep(scene, camera, origin); !kept)
            return fail_in("Unsaved work is not safe from a crash", kept.error());
        return [] {};
    };
    // The job is essential, because an abandoned one could still write its copy after discard().
    jobs_.start(recovery_job, std::move(work)).is_essential = true;
}

std::shared_ptr<Recovery> Recovery::begin(const Path& parent) {
    const Path folder = full_path(parent / fmt::format("{:08x}", std::random_device()()));
    std::error_code ignored;
    create_directories(folder, ignored);
    return lock_folder(folder);
}

std::shared_ptr<Recovery> Recovery::find_lost(const Path& parent) {
    std::vector<std::shared_ptr<Recovery>> lost;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(parent, error)) {
        // If the folder holds no copy, the Recovery's destructor removes it.
        if (auto found = lock_folder(entry.path()); found && exists(found->scene_file(), error))
            lost.push_back(std::move(found));
    }
    if (lost.empty()) return nullptr;
    auto newest = std::ranges::max(lost, {}, [](const auto& each) { return modified_time(each->scene_file()); });
    if (const auto about = read_text(newest->folder_ / "about.json").and_then(JsonDocument::parse)) {
        const JsonView root = about->root();
        const std::string file = root["file"].string("");
        newest->origin_ = {file.empty() ? Path() : resolve_reference("", file), root["title"].string(""),
                           root["fingerprint"].string("")};
        for (const JsonView& piece : root["lost"].items()) newest->origin_.lost.push_back(piece.string(""));
    }
    return newest;
}

Recovery::~Recovery() {
    lock_.reset();
    if (std::error_code error; !exists(scene_file(), error) && !error) remove_all(folder_, error);
}

Result<> Recovery::keep(const Scene& scene, const Camera& camera, const Origin& origin) const {
    std::vector<std::string> lost = origin.lost;
    std::string text = scene_text(scene, camera, folder_, lost);
    // Never leave one scene with another's origin, or it would be saved over that scene's file.
    const std::string about = Json::object({{"file", origin.file.string()},
                                            {"title", origin.title},
                                            {"fingerprint", origin.fingerprint},
                                            {"lost", Json::array(lost)}})
                                  .text();
    if (read_bytes(folder_ / "about.json").value_or("") != about) {
        discard();
        HITLAB_CHECK(write_file(folder_ / "about.json", about));
    }
    return write_file(scene_file(), std::move(text));
}

void Recovery::discard() const {
    std::error_code ignored;
    remove(scene_file(), ignored);
    remove(folder_ / "about.json", ignored);
}

}  // namespace hitlab
