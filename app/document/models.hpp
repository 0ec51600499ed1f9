#pragma once

#include <set>

#include "app/document/jobs.hpp"
#include "app/document/notices.hpp"
#include "app/document/viewpoint.hpp"

namespace hitlab {

/// The model files that the document uses: it loads them again when they change, with other options, or to split them.
class Models {
public:
    Models(Document& document, Jobs& jobs, Notices& notices, Viewpoint& viewpoint)
        : document_(document), jobs_(jobs), notices_(notices), viewpoint_(viewpoint) {}

    /// The models that were loaded, for the spawner.
    [[nodiscard]] const std::vector<AssetPtr>& prefabs() const { return prefabs_; }
    /// Adds the document's models to those.
    void remember();

    // These work in the background, and are each a step of the history.
    /// Loads a file again with other options, for every object that uses it.
    void reimport(const AssetSource& file, const ImportOptions& options);
    void reimport(const AssetPtr& asset, const ImportOptions& options) { reimport(asset->source(), options); }
    /// Gives every object that uses a file another one in its place.
    void relink(const AssetSource& file, const Path& path);
    /// Puts an object for each node of its file in the place of one that has it as a whole model.
    void split(ObjectId id);
    /// The way back, for the root of those.
    void join(ObjectId root);

    /// Reloads the models whose files have changed. True if there were any.
    bool reload_changed();

private:
    /// Without a `label` for the history, it is no edit.
    void replace(const AssetSource& old, const Path& path, const ImportOptions& options, const std::string& label);
    void take(const AssetSource& old, const AssetStore::Version& version, const std::string& label);

    Document& document_;
    Jobs& jobs_;
    Notices& notices_;
    Viewpoint& viewpoint_;
    std::vector<AssetPtr> prefabs_;
    /// A file is read only once it has stopped changing, and only once for each change, as that may fail.
    struct Watch {
        std::filesystem::file_time_type seen;
        /// The times of the versions for whose sake it was read since.
        std::set<std::pair<ImportOptions, std::filesystem::file_time_type>> tried;
    };
    std::map<Path, Watch> watched_;
    /// The document's, when `watched_` was begun.
    std::uint64_t generation_ = 0;
};

}  // namespace hitlab
