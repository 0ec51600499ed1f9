#pragma once

#include "app/document/jobs.hpp"
#include "app/document/notices.hpp"
#include "app/document/viewpoint.hpp"

namespace hitlab {

/// The model files that the document uses: it loads them again when they change, or with other options.
class Models {
public:
    Models(Document& document, Jobs& jobs, Notices& notices, Viewpoint& viewpoint)
        : document_(document), jobs_(jobs), notices_(notices), viewpoint_(viewpoint) {}

    /// The models that were loaded, for the spawner.
    [[nodiscard]] const std::vector<AssetPtr>& prefabs() const { return prefabs_; }
    /// Adds the document's models to those.
    void remember();

    /// Loads a model again with other options, for every object that uses it.
    void reimport(const AssetPtr& asset, const ImportOptions& options);
    /// Gives every object that uses a model another file in its place.
    void relink(const AssetPtr& asset, const Path& path);
    /// Reloads the models whose files have changed. True if there were any.
    bool reload_changed();

private:
    /// Without a `label` for the history, it is no edit.
    void replace_asset(const AssetPtr& old, const Path& path, const ImportOptions& options, const std::string& label);

    Document& document_;
    Jobs& jobs_;
    Notices& notices_;
    Viewpoint& viewpoint_;
    std::vector<AssetPtr> prefabs_;
    /// When each file was last seen to change. It is read only once it has stopped changing.
    std::map<Path, std::pair<std::filesystem::file_time_type, bool>> watched_;
};

}  // namespace hitlab
