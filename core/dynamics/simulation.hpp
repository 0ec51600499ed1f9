#pragma once

#include "core/asset/body.hpp"
#include "core/query/world.hpp"

namespace hitlab {

class EngineBodies;
struct PhysicsEngine;

/// A body's properties with the defaults filled in. Engines multiply the friction and restitution of two bodies in
/// contact, so a static body has 1 for both and the dynamic body's values apply.
struct BodyValues {
    double mass = 0;
    double restitution = 1;
    double friction = 1;
};

struct Body {
    ObjectId id = no_object;
    /// The instance's collider must have parts.
    Instance instance;
    BodyDef settings;

    [[nodiscard]] bool moves() const;
    /// Returns the properties of a dynamic body. A density applies only if the collider encloses a volume.
    [[nodiscard]] BodyValues values() const;
    /// Engines cannot move a concave mesh. Like Unity, we move its convex hull instead.
    [[nodiscard]] bool moves_as_hull() const;
};

struct SimulationOptions {
    Vec3 gravity{0, -9.81, 0};
    double step = 1.0 / 120;
    /// The height of an infinite ground plane.
    std::optional<double> floor;
    /// Whether bodies at rest go to sleep, and cost nothing until they are hit.
    bool sleeps = true;
    /// One of physics_engines(), or null for Bullet.
    const PhysicsEngine* engine = nullptr;
};

/// Objects with their world transforms.
using Poses = std::vector<std::pair<ObjectId, Affine>>;

struct BodyContact {
    Vec3 point, normal;
};

/// A rigid-body simulation. Continuous collision detection keeps fast bodies from tunnelling through static ones.
class Simulation {
public:
    Simulation(std::span<const Body> bodies, const SimulationOptions& options);
    ~Simulation();
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    void step();

    /// Returns the simulated time in seconds.
    [[nodiscard]] double time() const;
    /// Returns the poses of the dynamic bodies.
    [[nodiscard]] Poses poses() const;
    [[nodiscard]] std::vector<BodyContact> contacts() const;
    /// Returns the number of dynamic bodies that are not asleep.
    [[nodiscard]] std::size_t awake() const;

private:
    std::unique_ptr<EngineBodies> bodies_;
    double step_;
    std::size_t steps_ = 0;
};

}  // namespace hitlab
