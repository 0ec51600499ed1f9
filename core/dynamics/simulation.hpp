#pragma once

#include "core/asset/body.hpp"
#include "core/query/world.hpp"

namespace hitlab {

class EngineBodies;
struct PhysicsEngine;

/// A body's numbers once its defaults are filled in. Engines multiply the values of two bodies that touch, so those of
/// a static body are 1 and leave the moving one its own.
struct BodyValues {
    double mass = 0;
    double restitution = 1;
    double friction = 1;
};

struct Body {
    ObjectId id = no_object;
    /// Its collider must have parts.
    Instance instance;
    BodyDef settings;

    [[nodiscard]] bool moves() const;
    /// For a body that moves. A density counts only if the collider encloses a volume.
    [[nodiscard]] BodyValues values() const;
    /// Engines cannot move a concave mesh. Like Unity, we move its convex hull instead.
    [[nodiscard]] bool moves_as_hull() const;
};

struct SimulationOptions {
    Vec3 gravity{0, -9.81, 0};
    double step = 1.0 / 120;
    /// The height of an endless floor.
    std::optional<double> floor;
    /// Whether bodies that have come to rest cost nothing until they are hit.
    bool sleeps = true;
    /// One of physics_engines(); null for Bullet.
    const PhysicsEngine* engine = nullptr;
};

/// Objects and their transforms in the world.
using Poses = std::vector<std::pair<ObjectId, Affine>>;

struct BodyContact {
    Vec3 point, normal;
};

/// Rigid bodies. None passes through a fixed one, however small and fast it is.
class Simulation {
public:
    Simulation(std::span<const Body> bodies, const SimulationOptions& options);
    ~Simulation();
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    void step();

    /// Simulated seconds so far.
    [[nodiscard]] double time() const;
    /// Of the moving bodies.
    [[nodiscard]] Poses poses() const;
    [[nodiscard]] std::vector<BodyContact> contacts() const;
    /// How many moving bodies have not come to rest.
    [[nodiscard]] std::size_t awake() const;

private:
    std::unique_ptr<EngineBodies> bodies_;
    double step_;
    std::size_t steps_ = 0;
};

}  // namespace hitlab
