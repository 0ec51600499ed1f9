#pragma once

#include "core/asset/rig.hpp"
#include "core/io/models/model_file.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {

inline const Path figure_file = source_folder / "assets/models/figure.glb";

inline const AssetPtr& sample_figure() {
    static const AssetPtr figure = must(load_asset(figure_file));
    return figure;
}

/// A ball on the head, a box on the chest and a capsule on a shin.
inline ColliderPtr three_hitboxes() {
    return make_named_collider({{Sphere{{0, 1.69, 0.01}, 0.11}, "head", "head"},
                                {Box{{0, 1.33, 0}, {0.18, 0.15, 0.11}}, "chest", "chest"},
                                {Capsule{{0.095, 0.48, 0}, {0.095, 0.12, 0}, 0.06}, "shin.L", "shin.L"}});
}

}  // namespace hitlab::test
