#pragma once

#include "core/scene/split.hpp"

namespace hitlab {

/// What brings a scene up to date with its files.
struct AssetUpdate {
    ObjectChanges changes;
    /// For the user, of the objects that were kept although their nodes are gone.
    std::vector<std::string> reports;
};

/// The current version of each model file. An object names a file, the options that it is read with, and perhaps a
/// node. The pointers that it holds are only what that name last led to.
class AssetStore {
public:
    /// A file as one model, split, or both.
    struct Version {
        AssetPtr whole;
        SplitModelPtr split;
    };

    /// Objects that name the file and the options of `named` are to get this version, which may be of another file.
    /// What it leaves null stays as it was.
    void put(const AssetSource& named, const Version& version);
    /// Takes in the versions that a scene uses, where it has none or an older one.
    void gather(const Scene& scene);
    [[nodiscard]] Version find(const AssetSource& named) const;

    /// For the objects that hold another version than the current one.
    ///
    /// Whatever the user has not changed of a node follows the file, and all else stays. New nodes are added below each
    /// root, but not those that the user has deleted. An object whose node is gone is removed, unless it has edits or
    /// children: then it is kept, without a model, until a node of its name comes back. Colliders of a kind are fitted
    /// anew, and those placed by hand follow a change of the unit or the up axis.
    [[nodiscard]] AssetUpdate update(const Scene& scene) const;

private:
    std::map<std::pair<std::filesystem::path, ImportOptions>, Version> versions_;
};

/// The files that a scene's objects come from, each once for each version that they hold.
std::vector<const AssetSource*> files_of(const Scene& scene);

}  // namespace hitlab
