#pragma once

#include "core/dynamics/simulation.hpp"
#include "core/query/shape_query.hpp"

// One interface to other physics engines: it takes our colliders, and returns hits and poses.

namespace hitlab {

/// An engine's collision world, for comparing its costs and results with ours. It computes in floats, and has no
/// back-face culling and no layers. Rays must have a finite length and a unit direction.
class EngineQueries {
public:
    EngineQueries() = default;
    EngineQueries(const EngineQueries&) = delete;
    EngineQueries& operator=(const EngineQueries&) = delete;
    virtual ~EngineQueries() = default;

    /// A radius of 0 gives a raycast.
    [[nodiscard]] std::optional<Hit> sphere_cast(const Ray& ray, double radius = 0) const {
        return radius > 0 ? shape_cast(ray, {.radius = radius}) : first_hit(ray);
    }
    /// `shape` must have a volume.
    [[nodiscard]] virtual std::optional<Hit> shape_cast(const Ray& ray, const QueryShape& shape) const = 0;
    /// Returns the number of hits of the engine's RaycastAll. A mesh gives one for each triangle that is hit.
    [[nodiscard]] virtual std::size_t count_all(const Ray& ray) const = 0;

private:
    [[nodiscard]] virtual std::optional<Hit> first_hit(const Ray& ray) const = 0;
};

/// The back end of a Simulation, which documents each function. It is not thread-safe.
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
    std::string_view name;  ///< The name that options use.
    std::string_view title;
    std::unique_ptr<EngineQueries> (*make_queries)(std::span<const Instance>);
    std::unique_ptr<EngineBodies> (*make_bodies)(std::span<const Body>, const SimulationOptions&);
};

/// The names of all supported engines, whether or not this build has them.
inline constexpr std::array<std::string_view, 2> physics_engine_names{"bullet", "jolt"};

/// Returns the engines of this build. The first is Bullet, which is always present.
std::span<const PhysicsEngine> physics_engines();
/// If this build lacks the engine, the error says how to get it.
Result<const PhysicsEngine*> find_physics_engine(std::string_view name);

}  // namespace hitlab
