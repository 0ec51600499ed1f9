#pragma once

#include "app/document/document.hpp"
#include "core/dynamics/ragdoll_fall.hpp"

namespace hitlab {

/// Lets a character fall as a ragdoll. It only sets the displayed pose, and never edits the document.
class RagdollPlayer {
public:
    /// Starts from the pose in view. The ragdoll must be made of the object's model and collider.
    void start(Document& document, ObjectId id, const Ragdoll& ragdoll);
    /// Hits a body with a shot along a unit direction. It must have started.
    void shoot(const Ragdoll& ragdoll, int body, const Vec3& point, const Vec3& direction);
    /// Advances by `elapsed` seconds; call it every frame. An edit or another time in the clip ends the fall.
    void update(Document& document, double elapsed);
    /// Puts the character back into its clip.
    void reset(Document& document);

    [[nodiscard]] ObjectId character() const { return fall_ ? id_ : no_object; }
    /// Returns null unless it has started.
    [[nodiscard]] const RagdollFall* fall() const { return fall_.get(); }
    [[nodiscard]] bool is_moving() const { return fall_ && !fall_->is_at_rest(); }

private:
    std::unique_ptr<RagdollFall> fall_;
    ObjectId id_ = no_object;
    /// The document's generation and object_changes() at the start.
    std::pair<std::uint64_t, std::uint64_t> started_at_;
    double accumulator_ = 0;
};

}  // namespace hitlab
