#pragma once

#include <tuple>

#include "core/dynamics/engine.hpp"

// The engines' own entry points, and what they share.

namespace hitlab {

std::unique_ptr<EngineBodies> make_bullet_bodies(std::span<const Body> bodies, const SimulationOptions& options);

// Defined only where HITLAB_HAS_JOLT is.
std::unique_ptr<EngineQueries> make_jolt_queries(std::span<const Instance> instances);
std::unique_ptr<EngineBodies> make_jolt_bodies(std::span<const Body> bodies, const SimulationOptions& options);
/// False if the library was built with other options than its package says.
bool is_jolt_usable();

/// An engine's bodies only turn and move, so the rest of an instance's transform is baked into its shapes.
struct BakedInstance {
    /// Equal for instances that can share their shapes.
    using Key = std::tuple<ColliderPtr, bool, std::array<float, 9>>;

    /// With `convex`, each mesh is to become its hull.
    BakedInstance(const Instance& instance, bool convex);

    /// In the space of `rigid`.
    [[nodiscard]] std::vector<Shape> parts() const;

    Affine rigid;
    Mat3 baked;
    Key key;
};

/// Engines work in floats, so they work about this point.
Vec3 middle_of(std::span<const Body> bodies);

/// Unity's default, without which a ball rolls for ever.
inline constexpr float angular_damping = 0.05F;

}  // namespace hitlab
