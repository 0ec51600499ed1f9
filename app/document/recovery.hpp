#pragma once

#include <cstdio>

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

}  // namespace hitlab
