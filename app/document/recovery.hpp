#pragma once

#include <cstdio>

#include "core/io/files.hpp"
#include "core/scene/scene.hpp"

namespace hitlab {

/// A copy of one window's unsaved work, in a folder of its own. The window holds a lock on that folder, which the
/// system lifts when the program ends in any way. So a copy that is not locked was left by a crash.
class Recovery {
public:
    /// In a new folder below `parent`. Null if that cannot be made.
    static std::shared_ptr<Recovery> begin(const Path& parent);
    /// Takes over the newest copy below `parent` that no running window holds. Null if there is none.
    static std::shared_ptr<Recovery> find_lost(const Path& parent);

    Recovery(Path folder, std::FILE* lock) : folder_(std::move(folder)), lock_(lock) {}
    /// Leaves the copy, if there is one.
    ~Recovery();
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;

    [[nodiscard]] std::string text_of(const Scene& scene, const Camera& camera) const;
    /// `original` is the scene's own file, if it has one.
    [[nodiscard]] Result<> keep(std::string text, const Path& original, const std::string& title) const;
    void discard() const;

    [[nodiscard]] Path scene_file() const { return folder_ / "scene.json"; }
    /// As they were when it was found.
    [[nodiscard]] const Path& original() const { return original_; }
    [[nodiscard]] const std::string& title() const { return title_; }

private:
    Path folder_, original_;
    std::string title_;
    std::FILE* lock_;
};

}  // namespace hitlab
