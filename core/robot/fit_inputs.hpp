#pragma once

#include "core/robot/link_rules.hpp"
#include "core/robot/own_geometry.hpp"
#include "core/robot/pair_classes.hpp"

// The two ways to fit a robot's links, and what both start from.

namespace hitlab {

struct RobotFitInputs {
    const Robot& robot;
    const RobotFitOptions& options;
    /// For each link: all of its rules as one, and whether it is given new parts.
    std::vector<LinkRule> rules;
    std::vector<bool> is_fitted;
    /// See exposed_surfaces().
    std::vector<Mesh> exposed;
    std::vector<ClassifiedPair> pairs;
    /// It is set for each link that has collision geometry and gets convex parts.
    std::vector<OwnGeometry> own = std::vector<OwnGeometry>(robot.links.size());
    /// The most parts of the whole robot.
    int budget = 0;

    /// Returns the fitted links in groups of twins that have the same rules, each with the isometry from the first.
    [[nodiscard]] std::vector<std::vector<std::pair<int, Affine>>> twins() const;
};

/// Encloses each fitted link in convex parts. The others keep their own collision geometry.
Result<LinkColliders> fit_convex_parts(const RobotFitInputs& inputs, Progress* progress);

/// Does the same with spheres.
Result<LinkColliders> fit_spheres(const RobotFitInputs& inputs, Progress* progress);

/// Returns a copy of a collider under an isometry, or the collider itself if that is the identity.
ColliderPtr placed_for_twin(const ColliderPtr& collider, const Affine& place);

}  // namespace hitlab
