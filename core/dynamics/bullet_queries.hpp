#pragma once

#include "core/query/query.hpp"

namespace hitlab {

/// The same instances in Bullet's collision world, to set its costs and its answers beside ours. It works in floats,
/// sees both sides of every triangle, and knows no layers. Rays must end, and have unit directions.
class BulletQueries {
public:
    explicit BulletQueries(std::span<const Instance> instances);
    ~BulletQueries();
    BulletQueries(const BulletQueries&) = delete;
    BulletQueries& operator=(const BulletQueries&) = delete;

    /// Radius 0 is a raycast.
    [[nodiscard]] std::optional<Hit> sphere_cast(const Ray& ray, double radius = 0) const;
    /// How many hits its RaycastAll reports. On a mesh, that is one for each triangle met.
    [[nodiscard]] std::size_t count_all(const Ray& ray) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace hitlab
