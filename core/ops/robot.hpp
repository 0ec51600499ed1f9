#pragma once

#include "core/io/engines/robot_export.hpp"
#include "core/io/models/urdf/packages.hpp"
#include "core/ops/job.hpp"

namespace hitlab::ops {

/// Gives a robot's links new collision geometry, grades it, and writes the robot.
struct RobotRequest {
    /// A URDF, a xacro or an MJCF. It is read unless `robot` is set.
    Path input;
    RobotImport import;
    std::shared_ptr<const Robot> robot;

    RobotFitOptions options;
    /// A file of settings, which `options` override. It may be empty.
    Path settings;
    /// A budget of spheres, which implies that shape.
    std::optional<int> spheres;
    /// Whether to fit nothing, and grade `colliders` instead, or without those the robot's own.
    bool keeps_colliders = false;
    std::optional<LinkColliders> colliders;
    /// Their grade, if it is known from an earlier report.
    std::shared_ptr<const RobotFit> grade;

    /// Its path may be empty. Its format is `format`, or else what the extension says.
    RobotOutput output;
    std::optional<RobotFormat> format;
    /// Further files that the output must not replace.
    std::vector<Path> in_use;
    /// By the joints' names, a pose to report on. Joints that are not named are at rest.
    std::map<std::string, double> pose;
    int threads = 0;

    /// Without an output, the options ask for the robot's own geometry to be graded.
    void declare(Options& table);
    [[nodiscard]] Result<> check() const;
};

struct RobotReport : Report {
    std::shared_ptr<const Robot> robot;
    std::shared_ptr<const RobotFit> fit;
    /// What the export had to convert or leave out.
    std::vector<std::string> notes;
    std::optional<JointValues> pose;
    double seconds = 0;

    [[nodiscard]] Json to_json() const;
};

Result<RobotReport> run(const RobotRequest& request, Progress* progress = nullptr);

}  // namespace hitlab::ops
