#pragma once

#include "core/scene/scene.hpp"
#include "core/walk/level_check.hpp"

namespace hitlab::ops {

/// Returns the colliders and the visible meshes of a scene, without its triggers.
Level level_of(const Scene& scene);

/// Where a check starts, and what it covers.
struct SurveyPlan {
    CharacterPose start;
    Aabb region;
    /// Says what is left out, if the level has things beyond the default region.
    std::optional<std::string> warning;
};

/// Follows the scene's setup. Without a start it takes the main floor, close to `near`, and without a region the
/// default one. `colliders` must be the scene's.
Result<SurveyPlan> plan_survey(const Scene& scene, const World& colliders,
                               const std::optional<Vec3>& near = std::nullopt);

/// Returns a warning if the player is shut into a small part of the level, so that few findings mean little.
std::optional<std::string> doubt_about_start(const LevelCheck& check);

}  // namespace hitlab::ops
