#pragma once

#include "core/dynamics/simulation.hpp"
#include "core/query/shape_query.hpp"

// Other engines, behind one face: our colliders go in, and hits and poses come out.

namespace hitlab {

/// Instances in an engine's collision world, to set its costs and its answers beside ours. It works in floats, sees
/// both sides of every triangle, and knows no layers. Rays must end, and have unit directions.
class EngineQueries {
public:
    EngineQueries() = default;
    EngineQueries(const EngineQueries&) = delete;
    EngineQueries& operator=(const EngineQueries&) = delete;
    virtual ~EngineQueries() = default;

    /// Radius 0 is a raycast.
    [[nodiscard]] std::optional<Hit> sphere_cast(const Ray& ray, double radius = 0) const {
        return radius > 0 ? shape_cast(ray, {.radius = radius}) : first_hit(ray);
    }
    /// `shape` must have a volume.
    [[nodiscard]] virtual std::optional<Hit> shape_cast(const Ray& ray, const QueryShape& shape) const = 0;
    /// How many hits its RaycastAll reports. On a mesh, that is one for each triangle met.
    [[nodiscard]] virtual std::size_t count_all(const Ray& ray) const = 0;

private:
    [[nodiscard]] virtual std::optional<Hit> first_hit(const Ray& ray) const = 0;
};

/// What a Simulation runs on, one thread at a time. See there for each function.
class EngineBodies {
public:
    EngineBodies() = default;
    EngineBodies(const EngineBodies&) = delete;
    EngineBodies& operator=(const EngineBodies&) = delete;
    virtual ~EngineBodies() = default;

    virtual void step() = 0;
    [[nodiscard]] virtual Poses poses() const = 0;
    [[nodiscard]] virtual std::vector<BodyContact> contacts() const = 0;
    [[nodiscard]] virtual std::size_t awake() const = 0;
};

struct PhysicsEngine {
    std::string_view name;  ///< As options spell it.
    std::string_view title;
    std::unique_ptr<EngineQueries> (*make_queries)(std::span<const Instance>);
    std::unique_ptr<EngineBodies> (*make_bodies)(std::span<const Body>, const SimulationOptions&);
};

/// Every engine that a build can have.
inline constexpr std::array<std::string_view, 2> physics_engine_names{"bullet", "jolt"};

/// Those of this build. The first is Bullet, which is always there.
std::span<const PhysicsEngine> physics_engines();
/// The error says how to get one that this build lacks.
Result<const PhysicsEngine*> find_physics_engine(std::string_view name);

}  // namespace hitlab
