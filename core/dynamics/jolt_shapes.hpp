#pragma once

// Jolt's headers are heavy, so only the .cpp files of this folder include this, and only where CMake found it.
// clang-format off
#include <Jolt/Jolt.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/PhysicsSystem.h>
// clang-format on

#include <map>

#include "core/dynamics/back_ends.hpp"

namespace hitlab {

inline JPH::Vec3 to_jolt(const Vec3& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
inline Vec3 from_jolt(JPH::Vec3Arg v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}
inline JPH::Quat to_jolt(const Quat& rotation) {
    const glm::quat q(normalize(rotation));
    return {q.x, q.y, q.z, q.w};
}

/// A Jolt physics system with our colliders as its shapes. Instances of one collider at one scale share a shape.
class JoltWorld {
public:
    static constexpr JPH::ObjectLayer fixed_layer = 0, moving_layer = 1;

    /// `max_pairs` is the number of body pairs that may touch at once.
    JoltWorld(std::size_t max_bodies, std::size_t max_pairs);

    /// Returns the settings for an instance's body, positioned relative to `origin`. A dynamic mesh becomes its convex
    /// hull. Returns nothing if Jolt accepts none of the parts.
    std::optional<JPH::BodyCreationSettings> settings_for(const Instance& instance, bool moves, const Vec3& origin);

    [[nodiscard]] JPH::PhysicsSystem& system() const { return *system_; }

private:
    std::unique_ptr<JPH::BroadPhaseLayerInterface> trees_;
    std::unique_ptr<JPH::ObjectLayerPairFilter> pairs_;
    std::unique_ptr<JPH::ObjectVsBroadPhaseLayerFilter> pairs_with_trees_;
    std::unique_ptr<JPH::PhysicsSystem> system_;
    std::map<BakedInstance::Key, JPH::ShapeRefC> known_;
};

}  // namespace hitlab
