#pragma once

#include <set>

#include "app/document/jobs.hpp"
#include "app/document/notices.hpp"
#include "app/document/viewpoint.hpp"

namespace hitlab {

/// Reloads the document's model files when they change on disk, get other import options, or are split or joined.
class Models {
public:
    Models(Document& document, Jobs& jobs, Notices& notices, Viewpoint& viewpoint)
        : document_(document), jobs_(jobs), notices_(notices), viewpoint_(viewpoint) {}

    /// Returns the loaded models, for the spawner.
    [[nodiscard]] const std::vector<AssetPtr>& prefabs() const { return prefabs_; }
    /// Adds the document's models to prefabs().
    void remember();

    // Each of these runs in the background, and is one undo step.
    /// Loads a file again with other options, for every object that uses it.
    void reimport(const AssetSource& file, const ImportOptions& options);
    void reimport(const AssetPtr& asset, const ImportOptions& options) { reimport(asset->source(), options); }
    /// Replaces a file with another, for every object that uses it.
    void relink(const AssetSource& file, const Path& path);
    /// Replaces an object that has a whole model with one object for each node of its file.
    void split(ObjectId id);
    /// Reverses split(), given the root of the split objects.
    void join(ObjectId root);

    /// Gives a model the clips of files or folders, like reimport().
    void add_clips(const AssetSource& file, std::span<const Path> clips);
    /// Calls add_clips() if the files, or a folder, hold clips and not models. Else it calls `otherwise`.
    void offer_clips(const AssetPtr& character, const std::vector<Path>& paths, const std::function<void()>& otherwise);

    /// Reloads the models whose files have changed. Returns whether there were any.
    bool reload_changed();

private:
    /// With an empty `label`, the replacement is not an undo step.
    void replace(const AssetSource& old, const Path& path, const ImportOptions& options, const std::string& label);
    void take(const AssetSource& old, const AssetStore::Version& version, const std::string& label);

    Document& document_;
    Jobs& jobs_;
    Notices& notices_;
    Viewpoint& viewpoint_;
    std::vector<AssetPtr> prefabs_;
    /// Tracks a file so that it is read only after it stops changing, and only once per change, even if the read fails.
    struct Watch {
        std::filesystem::file_time_type seen;
        /// The import options and modification times of the versions for which a reload was tried since `seen`.
        std::set<std::pair<ImportOptions, std::filesystem::file_time_type>> tried;
    };
    std::map<Path, Watch> watched_;
    /// The document's generation when `watched_` was last cleared.
    std::uint64_t generation_ = 0;
};

}  // namespace hitlab
