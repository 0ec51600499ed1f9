#pragma once

#include "core/fit/common/distance.hpp"
#include "core/robot/self_collision.hpp"

// Fits new collision geometry to every link of a robot. See docs/robots.md.

namespace hitlab {

struct RobotFitOptions {
    static constexpr int max_spheres = 5000;

    /// 0 selects default_robot_gap(), or for a small link the gap that it would get as a model by itself.
    double max_gap = 0;
    /// The maximum number of parts for one link.
    std::optional<int> parts;
    /// The allowed shapes. Empty means all that URDF has: boxes, cylinders, spheres and hulls. If only spheres are
    /// allowed, they enclose their links, as motion planners require.
    std::vector<ShapeType> shapes;
    /// For a fit of only spheres: the maximum number for the whole robot, and what is added to each radius.
    std::optional<int> spheres;
    double padding = 0;
    /// The number of poses to sample for self-collision.
    int poses = default_robot_poses;

    /// An explicit gap raises the default limit on parts.
    [[nodiscard]] int max_parts() const { return parts.value_or(max_gap > 0 ? 128 : 16); }
    [[nodiscard]] bool is_of_spheres() const { return shapes == std::vector{ShapeType::sphere}; }
};

/// Returns a hundredth of the robot's size, rounded to one digit.
double default_robot_gap(const Robot& robot);
/// Returns the number of spheres to use if no option limits them.
int default_sphere_budget(const Robot& robot);

struct LinkFit {
    /// Null for a link that has no geometry at all.
    ColliderPtr collider;
    SurfaceGap gap;
    /// The gap that was allowed.
    double max_gap = 0;

    [[nodiscard]] bool is_within_gap() const { return gap.gap() <= max_gap; }
};

struct RobotFit {
    std::vector<LinkFit> links;
    SelfCollision self_collision;

    [[nodiscard]] LinkColliders colliders() const;
};

/// Fits a collider to each link. A link without visuals keeps its own collision geometry, unless spheres are asked for.
/// The result is the same with any number of threads.
Result<LinkColliders> fit_links(const Robot& robot, const RobotFitOptions& options, Progress* progress = nullptr);

/// Measures each link's gap, and samples poses for self-collision. It fails only if cancelled.
Result<RobotFit> grade_robot(const Robot& robot, const LinkColliders& colliders, const RobotFitOptions& options,
                             Progress* progress = nullptr);

/// Runs fit_links() and then grade_robot().
Result<RobotFit> fit_robot(const Robot& robot, const RobotFitOptions& options, Progress* progress = nullptr);

}  // namespace hitlab
