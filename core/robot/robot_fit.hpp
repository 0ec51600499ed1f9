#pragma once

#include "core/fit/common/distance.hpp"
#include "core/robot/link_rules.hpp"
#include "core/robot/self_collision.hpp"

// Fits new collision geometry to every link of a robot, and grades it. See docs/robots.md.

namespace hitlab {

struct LinkFit {
    /// Null for a link that has no geometry, or is to have no collider.
    ColliderPtr collider;
    /// What is hidden inside a neighbour does not count as uncovered.
    SurfaceGap gap;
    /// The gap that was asked for, or aimed at.
    double max_gap = 0;

    [[nodiscard]] bool is_within_gap() const { return gap.gap() <= max_gap; }
};

struct RobotFit {
    std::vector<LinkFit> links;
    SelfCollision self_collision;

    [[nodiscard]] LinkColliders colliders() const;
};

/// Fits parts that enclose each link, and grades them. A link that keeps its own collision geometry gets that very
/// collider. The result is the same with any number of threads.
Result<RobotFit> fit_robot(const Robot& robot, const RobotFitOptions& options, Progress* progress = nullptr);

/// Measures each link's gap, and samples poses for self-collision. It fails only if cancelled.
Result<RobotFit> grade_robot(const Robot& robot, const LinkColliders& colliders, const RobotFitOptions& options,
                             Progress* progress = nullptr);

/// Returns the most parts that a robot gets unless the options say otherwise, or a gap or a starting pose needs more.
int default_part_budget(const Robot& robot, const RobotFitOptions& options);

}  // namespace hitlab
