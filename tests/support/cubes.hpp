#pragma once

#include "core/scene/scene.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {

inline Scene many_cubes(std::size_t count) {
    Scene scene;
    for (std::size_t i = 0; i < count; ++i) scene.add({.name = "a cube", .model = built_in_asset("cube")});
    return scene;
}

}  // namespace hitlab::test
