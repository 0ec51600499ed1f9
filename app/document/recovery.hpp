#pragma once

#include <cstdio>

#include "core/io/files.hpp"
#include "core/io/system.hpp"
#include "core/scene/scene.hpp"

namespace hitlab {

/// A copy of one window's unsaved work, in a folder of its own. The window holds a lock on that folder, which the
/// system lifts when the program ends in any way. So a copy that is not locked was left by a crash.
class Recovery {
public:
    /// Whose copy it is.
    struct Origin {
        Path file;  ///< The scene's own, if it has one.
        std::string title;
        /// Of that file when it was last opened or saved.
        std::string fingerprint;
    };

    /// In a new folder below `parent`. Null if that cannot be made.
    static std::shared_ptr<Recovery> begin(const Path& parent);
    /// Takes over the newest copy below `parent` that no running window holds. Null if there is none.
    static std::shared_ptr<Recovery> find_lost(const Path& parent);

    Recovery(Path folder, File lock) : folder_(std::move(folder)), lock_(std::move(lock)) {}
    /// Leaves the copy, if there is one.
    ~Recovery();
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;

    [[nodiscard]] Result<> keep(const Scene& scene, const Camera& camera, const Origin& origin) const;
    void discard() const;

    [[nodiscard]] Path scene_file() const { return folder_ / "scene.json"; }
    /// As it was when it was found.
    [[nodiscard]] const Origin& origin() const { return origin_; }

private:
    Path folder_;
    Origin origin_;
    File lock_;
};

}  // namespace hitlab
