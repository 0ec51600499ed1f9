#pragma once

#include "core/scene/split.hpp"

namespace hitlab {

/// The changes that bring a scene up to date with its files.
struct AssetUpdate {
    ObjectChanges changes;
    /// Messages about objects that were kept although their nodes are gone.
    std::vector<std::string> reports;
};

/// Holds the current version of each model file. An object is identified with a file, its import options and perhaps a
/// node. The pointers in an object only cache the last lookup.
class AssetStore {
public:
    /// A file as one model, split, or both.
    struct Version {
        AssetPtr whole;
        SplitModelPtr split;
    };

    /// Sets the version for objects with the file and options of `named`. It may be of another file. Null members of
    /// `version` change nothing.
    void put(const AssetSource& named, const Version& version);
    /// Adds the versions that a scene uses, unless the store has ones that are as new.
    void gather(const Scene& scene);
    [[nodiscard]] Version find(const AssetSource& named) const;

    /// Returns the changes for objects whose version is not the current one.
    ///
    /// A node's unedited properties follow the file, and its edits stay. New nodes are added below each root, except
    /// those that the user has deleted. An object whose node is gone is removed, unless it has edits or children: then
    /// it is kept without a model until a node of its name returns. Colliders of a kind are fitted again, and those
    /// placed by hand follow a change of the unit or the up axis.
    [[nodiscard]] AssetUpdate update(const Scene& scene) const;

private:
    std::map<std::pair<std::filesystem::path, ImportOptions>, Version> versions_;
};

/// Whether a scene is just one split file, with no edit of any object.
bool is_unedited_file(const Scene& scene);

/// Returns the files that a scene's objects come from, once for each version in use.
std::vector<const AssetSource*> files_of(const Scene& scene);

}  // namespace hitlab
