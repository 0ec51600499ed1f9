#pragma once

#include "core/dynamics/ragdoll.hpp"
#include "core/dynamics/simulation.hpp"

namespace hitlab {

class JointedBodies;

/// A ragdoll that falls from a pose, on Bullet.
class RagdollFall {
public:
    static constexpr double step_seconds = 1.0 / 240;

    struct Start {
        ClipTime at;
        /// The character's world transform.
        Affine place;
        /// What it falls onto. None of it moves. An infinite floor lies at height 0, or under the lowest thing.
        std::vector<Body> scenery;
    };

    /// The ragdoll must have been made of this rig and these hitboxes.
    RagdollFall(const Ragdoll& ragdoll, const Rig& rig, const Collider& hitboxes, Start start);
    ~RagdollFall();
    RagdollFall(const RagdollFall&) = delete;
    RagdollFall& operator=(const RagdollFall&) = delete;

    void step();
    /// Applies an impulse to one of the bodies, at a point. Both are in world space.
    void push(int body, const Vec3& point, const Vec3& impulse);

    [[nodiscard]] double time() const { return static_cast<double>(steps_) * step_seconds; }
    [[nodiscard]] bool is_at_rest() const;
    /// Returns the model-space transform of each of the rig's nodes.
    [[nodiscard]] std::vector<Affine> nodes() const;

private:
    std::vector<int> body_of_node_;
    std::vector<Affine> start_;
    Affine place_;
    std::size_t body_count_, steps_ = 0;
    std::unique_ptr<JointedBodies> bodies_;
};

}  // namespace hitlab
