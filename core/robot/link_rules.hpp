#pragma once

#include "core/robot/robot.hpp"

// The settings of a robot's fit, for the whole robot and for single links. See docs/robots.md.

namespace hitlab {

inline constexpr int default_robot_poses = 10'000;

/// How links are fitted. What is not set is left to an earlier rule, and in the end to the preset.
struct LinkRule {
    static constexpr int min_vertices = 8, max_vertices = 255;

    /// Whether a link keeps its own collision geometry. If this is false, even a ghost is fitted.
    std::optional<bool> keeps;
    /// The gap that must be met, or 0.
    double max_gap = 0;
    /// The maximum number of a link's parts, and of a hull's vertices.
    std::optional<int> parts, vertices;
    /// The allowed shapes, or none.
    std::vector<ShapeType> shapes;

    /// Returns this rule with all that `later` sets replaced.
    [[nodiscard]] LinkRule with(const LinkRule& later) const;
    bool operator==(const LinkRule&) const = default;
};

/// A rule for the links whose names match a pattern, in which * stands for any text.
struct PatternRule {
    std::string pattern;
    LinkRule rule;

    bool operator==(const PatternRule&) const = default;
};

enum class RobotPreset : std::uint8_t { planning, mujoco, gpu };

/// The names that options use, in the order of RobotPreset.
inline constexpr std::array<std::string_view, 3> robot_preset_names{"planning", "mujoco", "gpu"};

/// What a link's parts may be.
struct PartStyle {
    std::vector<ShapeType> shapes;
    int vertices = 0;
    /// A primitive is taken if its volume is at most this many times that of the hull.
    double primitive_excess = 1;
    double padding = 0;
    /// A thinner part is padded to this, since engines refuse a sliver.
    double min_thickness = 0;
    /// Whether a wheel may be a cylinder, and a ball a sphere.
    bool has_wheels = true, has_balls = true;

    [[nodiscard]] bool allows(ShapeType type) const { return std::ranges::count(shapes, type) > 0; }
};

struct RobotFitOptions {
    static constexpr int max_total_parts = 5000;

    /// The rule for all links. If it allows only spheres, the fit is for a planner that takes nothing else.
    LinkRule all;
    /// They apply in order, after `all`.
    std::vector<PatternRule> rules;
    /// Without one, it is `planning`.
    std::optional<RobotPreset> preset;
    /// The maximum number of parts of the whole robot.
    std::optional<int> total_parts;
    /// How far every fitted part reaches beyond its link.
    double padding = 0;
    /// The number of poses in which the result is graded.
    int poses = default_robot_poses;

    [[nodiscard]] bool is_of_spheres() const { return all.shapes == std::vector{ShapeType::sphere}; }
    /// Fails if a value is out of range, or a pattern matches no link.
    [[nodiscard]] Result<> check(const Robot& robot) const;
    /// Returns all rules for a link as one. A link that a pattern gives any setting is fitted, unless it is kept.
    [[nodiscard]] LinkRule rule_for(const Robot& robot, int link) const;
    [[nodiscard]] PartStyle style_for(const LinkRule& rule) const;
    /// Returns the gap that a link must keep to, or else the one beyond which parts are worth spending on it.
    [[nodiscard]] double gap_for(const Robot& robot, int link) const;
};

/// Returns a hundredth of the robot's size, rounded to one digit.
double default_robot_gap(const Robot& robot);

}  // namespace hitlab
