#pragma once

#include <tuple>

#include "core/dynamics/engine.hpp"
#include "core/dynamics/joint.hpp"

// The entry points of the physics engines, and the code that they share.

namespace hitlab {

std::unique_ptr<EngineBodies> make_bullet_bodies(std::span<const Body> bodies, const SimulationOptions& options);

/// Bodies that joints can hold together. An index counts only the moving bodies, and everything is in world space.
class JointedBodies : public EngineBodies {
public:
    /// Joins two bodies as they lie now.
    virtual void join(int parent, int child, const BodyJoint& joint) = 0;
    /// Keeps two bodies from colliding with each other.
    virtual void ignore(int a, int b) = 0;
    virtual void push(int body, const Vec3& point, const Vec3& impulse) = 0;
};

/// They run on Bullet.
std::unique_ptr<JointedBodies> make_jointed_bodies(std::span<const Body> bodies, const SimulationOptions& options);

// These are defined only if HITLAB_HAS_JOLT is.
std::unique_ptr<EngineQueries> make_jolt_queries(std::span<const Instance> instances);
std::unique_ptr<EngineBodies> make_jolt_bodies(std::span<const Body> bodies, const SimulationOptions& options);
/// Returns false if the library was built with other options than its package declares.
bool is_jolt_usable();

/// An engine's bodies have only rigid transforms, so an instance's scale and shear are baked into its shapes.
struct BakedInstance {
    /// Instances with equal keys can share their shapes.
    using Key = std::tuple<ColliderPtr, bool, std::array<float, 9>>;

    /// With `convex`, parts() replaces each mesh by its convex hull.
    BakedInstance(const Instance& instance, bool convex);

    /// Returns the baked shapes, in the local space of `rigid`.
    [[nodiscard]] std::vector<Shape> parts() const;

    Affine rigid;
    Mat3 baked;
    Key key;
};

/// Returns the centre of the bodies. Engines compute in floats, so they use it as their origin.
Vec3 middle_of(std::span<const Body> bodies);

/// This is Unity's default. Without damping, a ball rolls forever.
inline constexpr float angular_damping = 0.05F;

class BulletQueries final : public EngineQueries {
public:
    explicit BulletQueries(std::span<const Instance> instances);
    ~BulletQueries() override;
    BulletQueries(const BulletQueries&) = delete;
    BulletQueries& operator=(const BulletQueries&) = delete;

    [[nodiscard]] std::optional<Hit> shape_cast(const Ray& ray, const QueryShape& shape) const override;
    [[nodiscard]] std::size_t count_all(const Ray& ray) const override;

private:
    [[nodiscard]] std::optional<Hit> first_hit(const Ray& ray) const override;

    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace hitlab
