#pragma once

#include "core/ops/level/survey.hpp"

namespace hitlab::ops {

/// A change to the colliders at one finding.
struct LevelFix {
    /// For a button, and a sentence that says what will change.
    std::string label, description;
    ObjectChanges changes;
    /// The shapes that come and go, in world space.
    std::vector<Shape> added, removed;
};

/// Returns the most local change that removes a finding and adds none, if there is one. Each candidate is put to the
/// check, which must be that of the scene.
std::optional<LevelFix> find_fix(const Scene& scene, const LevelCheck& check, const LevelFinding& finding,
                                 Progress* progress = nullptr);

}  // namespace hitlab::ops
