#pragma once

#include "core/scene/scene.hpp"

namespace hitlab {

enum class SpawnLayout : std::uint8_t {
    ball,  ///< At random, evenly inside a ball.
    line,  ///< Along +Z, the first one a spacing from the centre.
    grid,  ///< In a level square.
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

/// Objects named `prefab[i]`, with their models' default colliders. The same options give the same objects.
Result<std::vector<Object>> spawn(const SpawnOptions& options);

}  // namespace hitlab
