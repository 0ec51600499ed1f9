#pragma once

#include "core/scene/scene.hpp"

namespace hitlab {

enum class SpawnLayout : std::uint8_t {
    ball,  ///< Uniformly at random inside a sphere.
    line,  ///< Along +Z, starting one spacing from the centre.
    grid,  ///< In a horizontal square.
};

struct SpawnOptions {
    /// Each object is one of these, chosen at random.
    std::vector<AssetPtr> prefabs;
    int count = 100;
    std::uint64_t seed = 1;
    SpawnLayout layout = SpawnLayout::ball;
    Vec3 center{0};
    double radius = 10;
    double spacing = 2;
    bool random_rotation = true;
};

/// Returns objects named `prefab[i]`, with their models' default colliders. The result is deterministic.
Result<std::vector<Object>> spawn(const SpawnOptions& options);

}  // namespace hitlab
