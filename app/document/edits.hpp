#pragma once

#include "app/document/jobs.hpp"
#include "app/document/notices.hpp"
#include "app/document/viewpoint.hpp"
#include "core/scene/spawner.hpp"

namespace hitlab {

/// The colliders from before the last swap, so that their cost can be measured beside that of the new ones.
struct SwapRecord {
    ObjectId object = no_object;  ///< The active object at the time.
    ObjectCollider before;
    /// The whole scene's colliders before the swap. Empty if there were too many to copy.
    std::optional<World> world_before;
    /// The document's state right after the swap. The comparison is valid only in that state.
    std::uint64_t state = 0;
};

/// The edits that menus, panels and tools make to the document's objects. Each is one undo step.
class Edits {
public:
    Edits(Document& document, Jobs& jobs, Notices& notices, Viewpoint& viewpoint)
        : document_(document), jobs_(jobs), notices_(notices), viewpoint_(viewpoint) {}

    void duplicate_selection();
    void delete_selection();
    /// Hides the selection, or shows it if the active object is hidden.
    void toggle_hidden();
    void unhide_all();
    void spawn(const SpawnOptions& options);
    void spawn(std::vector<Object> objects);
    void clear_spawned();

    /// Fits colliders of this kind in the background.
    void set_colliders(std::span<const ObjectId> ids, ColliderKind kind);
    /// Gives objects the colliders that their files give them. A whole model without any stays as it is.
    void restore_own_colliders(std::span<const ObjectId> ids);
    /// Computes new colliders for copies of objects, in the background. The function that it returns runs after the
    /// edit.
    using ColliderWork = std::function<Result<Jobs::Finish>(ObjectChanges&, Progress&)>;
    /// Gives objects the colliders that `work` computes. Several jobs may run at once; each object gets the result of
    /// its latest request, whichever job ends first.
    void make_colliders(std::string label, std::span<const ObjectId> ids, ColliderWork work);
    /// Gives objects the colliders that `changes` have, and records the swap for the timings.
    void swap_colliders(std::string label, const ObjectChanges& changes);
    /// Gives an object a collider of fitted, imported or hand-placed parts. Null or no parts removes its collider.
    void set_parts(std::string label, ObjectId id, ColliderPtr parts);

    /// Returns the last swap, or null if the document has changed since.
    [[nodiscard]] const SwapRecord* current_swap() const;
    void forget_swap() { last_swap_.reset(); }

private:
    Document& document_;
    Jobs& jobs_;
    Notices& notices_;
    Viewpoint& viewpoint_;
    std::optional<SwapRecord> last_swap_;
    /// The number of the latest collider request for each object id.
    std::vector<std::uint32_t> requests_;
    std::uint32_t last_request_ = 0;
};

}  // namespace hitlab
