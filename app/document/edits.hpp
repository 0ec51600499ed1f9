#pragma once

#include "app/document/jobs.hpp"
#include "app/document/notices.hpp"
#include "app/document/viewpoint.hpp"
#include "core/scene/spawner.hpp"

namespace hitlab {

/// The colliders from before the last swap, so that their cost can be measured beside that of the new ones.
struct SwapRecord {
    ObjectId object = no_object;  ///< The active one then.
    ObjectCollider before;
    /// The colliders of the whole scene before; nothing if there were too many to copy.
    std::optional<World> world_before;
    /// The document's state right after. In any other, the comparison means nothing.
    std::uint64_t state = 0;
};

/// What menus, panels and tools do to the document's objects. Each is one step of its history.
class Edits {
public:
    Edits(Document& document, Jobs& jobs, Notices& notices, Viewpoint& viewpoint)
        : document_(document), jobs_(jobs), notices_(notices), viewpoint_(viewpoint) {}

    void duplicate_selection();
    void delete_selection();
    /// Hides the selection, or shows it if the active object is hidden.
    void toggle_hidden();
    void spawn(const SpawnOptions& options);
    /// The same for objects that are made already.
    void spawn(std::vector<Object> objects);
    void clear_spawned();

    /// In the background.
    void set_colliders(std::span<const ObjectId> ids, ColliderKind kind);
    /// What finds new colliders for copies of objects, in the background. What it returns runs after the edit.
    using ColliderWork = std::function<Result<Jobs::Finish>(ObjectChanges&, Progress&)>;
    /// Gives objects the colliders that `work` finds. Several may run at once, and an object gets what was last asked
    /// for it, whichever ends first.
    void make_colliders(std::string label, std::span<const ObjectId> ids, ColliderWork work);
    /// Gives objects the colliders that `changes` have, and records the swap for the timing overlay.
    void swap_colliders(std::string label, const ObjectChanges& changes);
    /// A collider of parts that were fitted, imported or placed by hand. Null or no parts remove the collider.
    void set_parts(std::string label, ObjectId id, ColliderPtr parts);

    /// The last swap, if the document is still as that left it; else null.
    [[nodiscard]] const SwapRecord* fresh_swap() const;
    void forget_swap() { last_swap_.reset(); }

private:
    Document& document_;
    Jobs& jobs_;
    Notices& notices_;
    Viewpoint& viewpoint_;
    std::optional<SwapRecord> last_swap_;
    /// By id, the number of the latest request for its collider.
    std::vector<std::uint32_t> requests_;
    std::uint32_t last_request_ = 0;
};

}  // namespace hitlab
