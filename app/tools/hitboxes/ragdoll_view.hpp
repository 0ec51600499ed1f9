#pragma once

#include "app/document/animator.hpp"
#include "app/document/ragdoll_player.hpp"
#include "app/tools/fit/subject.hpp"

namespace hitlab {

/// The Ragdoll section of the Hitboxes tool: it shows the joints, and drops or shoots the character.
class RagdollView {
public:
    RagdollView(Animator& animator, RagdollPlayer& player) : animator_(animator), player_(player) {}

    /// Call it first in each frame. `physique` may be null.
    void follow(const FitSubject& subject, const std::shared_ptr<const Physique>& physique);
    void reset() {
        follow({}, nullptr);
        is_shooting_ = false;
    }

    /// Whether clicks are shots. Hitboxes cannot be edited meanwhile.
    [[nodiscard]] bool takes_clicks(const FitSubject& subject) const {
        return subject.has_parts() && (is_shooting_ || player_.character() == subject.id);
    }
    void input(Context& context, const FitSubject& subject);
    void take_keys(Context& context, const FitSubject& subject);
    void panel(Context& context, const FitSubject& subject);
    void draw(const Context& context, Sketch& sketch, const FitSubject& subject);

private:
    /// Makes it on first use, so that a drag of a hitbox does not wait for it.
    const Result<Ragdoll>& ragdoll();
    /// Returns false, and tells why, if the hitboxes make no ragdoll.
    bool drop(Context& context, const FitSubject& subject);
    /// Moves the camera back if it is too near to see the character lying on the floor.
    void make_room(Context& context, const FitSubject& subject) const;
    void stop(Context& context);

    Animator& animator_;
    RagdollPlayer& player_;
    std::shared_ptr<const Physique> physique_;
    ColliderPtr hitboxes_;
    std::optional<Result<Ragdoll>> ragdoll_;
    bool is_shooting_ = false, shows_joints_ = false;
};

}  // namespace hitlab
