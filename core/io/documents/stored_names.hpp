#pragma once

#include <map>

#include "core/scene/split.hpp"

namespace hitlab {

bool is_ascii(std::string_view text);

/// Finds the nodes, bones and clips that a stored scene names in Windows-1252. Earlier releases read a model's names
/// that way if they were not UTF-8, where such bytes are now U+FFFD. A name that is not found as it is matches the one
/// name with U+FFFD that agrees with it apart from non-ASCII characters. If there are several, it matches none.
class StoredNames {
public:
    /// Returns the key that a node has now, or `stored`. `file` must outlive this.
    std::string node_key(const std::string& stored, const SplitModel& file);
    /// Updates an object's clip, the bones of its parts, and the names in its choice of skin.
    void migrate_rig_names(Object& object);

private:
    /// The names of one list that have non-ASCII characters, by what remains without those.
    class Index {
    public:
        void add(const std::string& name);
        [[nodiscard]] std::string current(const std::string& stored) const;

    private:
        std::multimap<std::string, std::string> names_;
    };
    struct RigIndex {
        Index nodes, clips;
        /// The migrated version of each collider, so that objects go on sharing it.
        std::map<ColliderPtr, ColliderPtr> colliders;
    };

    std::map<const SplitModel*, Index> files_;
    std::map<const Rig*, RigIndex> rigs_;
};

}  // namespace hitlab
