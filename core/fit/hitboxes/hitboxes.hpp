#pragma once

#include "core/base/progress.hpp"
#include "core/fit/hitboxes/physique.hpp"

namespace hitlab {

struct HitboxOptions {
    static constexpr int max_parts = 128;

    /// The maximum number of hitboxes.
    int parts = 16;
    /// Any of capsule, box and sphere.
    std::vector<ShapeType> shapes{ShapeType::capsule, ShapeType::box, ShapeType::sphere};
    /// Whether left and right get the same parts, where the rig and its skin are the same on both sides.
    bool mirrors = true;
    /// Scales the time that the search takes.
    double effort = 1;
    /// How much larger than their best fit the parts of a humanoid's head are made, on every side.
    double head_margin = 0;

    bool operator==(const HitboxOptions&) const = default;
};

/// Fits hitboxes that are each attached to one bone and named after it. Those of a humanoid have a zone. They are
/// optimised so that raycasts hit them where they hit the skin, over all clips at once. docs/hitboxes.md describes the
/// method.
///
/// The same input gives the same parts with any number of threads. If `progress` is cancelled, it finishes early with
/// the best so far, or fails if there is none yet.
Result<ColliderPtr> fit_hitboxes(const Physique& physique, const HitboxOptions& options = {},
                                 Progress* progress = nullptr);

}  // namespace hitlab
