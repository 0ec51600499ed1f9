#pragma once

#include "core/fit/common/gap.hpp"
#include "core/robot/self_collision.hpp"

// New collision geometry for every link of a robot. See docs/robots.md.

namespace hitlab {

struct RobotFitOptions {
    static constexpr int max_spheres = 5000;

    /// 0 for default_robot_gap(), or for a small link the gap that it would get as a model by itself.
    double max_gap = 0;
    /// The most for one link.
    std::optional<int> parts;
    /// What parts may be. If it is empty, all that URDF has: boxes, cylinders, spheres and hulls. Spheres alone enclose
    /// their links, as a planner needs them to.
    std::vector<ShapeType> shapes;
    /// For spheres alone: the most for the whole robot, and what is added to each radius.
    std::optional<int> spheres;
    double padding = 0;
    /// For self-collision.
    int poses = default_robot_poses;

    /// A gap that is asked for goes before a low number of parts that is not.
    [[nodiscard]] int max_parts() const { return parts.value_or(max_gap > 0 ? 128 : 16); }
    [[nodiscard]] bool is_of_spheres() const { return shapes == std::vector{ShapeType::sphere}; }
};

/// A hundredth of the robot's size, as a round number.
double default_robot_gap(const Robot& robot);
/// Where nothing else limits the spheres.
int default_sphere_budget(const Robot& robot);

struct LinkFit {
    /// Null for a link that has no geometry at all.
    ColliderPtr collider;
    SurfaceGap gap;
    /// What the gap was to be.
    double max_gap = 0;

    [[nodiscard]] bool is_within_gap() const { return gap.gap() <= max_gap; }
};

struct RobotFit {
    std::vector<LinkFit> links;
    SelfCollision self_collision;

    [[nodiscard]] LinkColliders colliders() const;
};

/// A link without visuals keeps its own collision geometry, unless spheres are asked for. The result is the same with
/// any number of threads.
Result<LinkColliders> fit_links(const Robot& robot, const RobotFitOptions& options, Progress* progress = nullptr);

/// Measures each link's gap, and tries poses. It fails only if cancelled.
Result<RobotFit> grade_robot(const Robot& robot, const LinkColliders& colliders, const RobotFitOptions& options,
                             Progress* progress = nullptr);

/// Both of those.
Result<RobotFit> fit_robot(const Robot& robot, const RobotFitOptions& options, Progress* progress = nullptr);

}  // namespace hitlab
