#include "core/robot/link_rules.hpp"

#include "core/base/text.hpp"
#include "core/fit/contact/checks.hpp"
#include "core/fit/fit.hpp"

namespace hitlab {
namespace {

Result<> check_rule(const LinkRule& rule) {
    if (const int parts = rule.parts.value_or(1); parts < 1 || parts > FitOptions::max_parts)
        return fail("the number of parts must be from 1 to {}, and is {}", FitOptions::max_parts, parts);
    if (const int count = rule.vertices.value_or(LinkRule::min_vertices);
        count < LinkRule::min_vertices || count > LinkRule::max_vertices)
        return fail("the number of vertices must be from {} to {}, and is {}", LinkRule::min_vertices,
                    LinkRule::max_vertices, count);
    if (!(rule.max_gap >= 0 && std::isfinite(rule.max_gap))) return fail("the gap must be a length of 0 or more");
    return {};
}

}  // namespace

LinkRule LinkRule::with(const LinkRule& later) const {
    return {later.keeps ? later.keeps : keeps, later.max_gap > 0 ? later.max_gap : max_gap,
            later.parts ? later.parts : parts, later.vertices ? later.vertices : vertices,
            later.shapes.empty() ? shapes : later.shapes};
}

Result<> RobotFitOptions::check(const Robot& robot) const {
    HITLAB_CHECK(check_rule(all));
    if (const int total = total_parts.value_or(1); total < 1 || total > max_total_parts)
        return fail("the total number of parts must be from 1 to {}, and is {}", max_total_parts, total);
    if (!(padding >= 0 && std::isfinite(padding))) return fail("the padding must be a length of 0 or more");
    if (poses < 1) return fail("at least one pose must be tried");
    std::vector<std::string> names;
    for (int link = 0; link < robot.link_count(); ++link) {
        if (!robot.links[link].is_helper) names.push_back(robot.link_name(link));
    }
    for (const PatternRule& each : rules) {
        HITLAB_CHECK(check_rule(each.rule));
        if (std::ranges::none_of(names, [&](const std::string& name) { return matches(name, each.pattern); }))
            return fail("the pattern \"{}\" matches no link; the links are {}", excerpt(each.pattern),
                        listed_briefly(names));
    }
    return {};
}

LinkRule RobotFitOptions::rule_for(const Robot& robot, int link) const {
    LinkRule whole = all;
    for (const auto& [pattern, rule] : rules) {
        if (matches(robot.link_name(link), pattern)) whole = whole.with({.keeps = false}).with(rule);
    }
    return whole;
}

PartStyle RobotFitOptions::style_for(const LinkRule& rule) const {
    using enum ShapeType;
    // In the order of RobotPreset. URDF has no capsule. MuJoCo is quicker on a capsule than on a cylinder, and engines
    // on a GPU test a hull's vertices one by one.
    const std::array<PartStyle, robot_preset_names.size()> presets{{{{box, cylinder, sphere, hull}, 128, 1.02},
                                                                    {{box, capsule, cylinder, sphere, hull}, 128, 1.04},
                                                                    {{box, capsule, sphere, hull}, 32, 1.3}}};
    PartStyle style = presets[static_cast<std::size_t>(preset.value_or(RobotPreset::planning))];
    style.vertices = rule.vertices.value_or(style.vertices);
    style.padding = padding;
    if (rule.shapes.empty()) return style;
    style.shapes = rule.shapes;
    style.has_wheels = style.allows(cylinder);
    style.has_balls = style.allows(sphere);
    return style;
}

double RobotFitOptions::gap_for(const Robot& robot, int link) const {
    if (const double asked = rule_for(robot, link).max_gap; asked > 0) return asked;
    const ColliderPtr& visual = robot.links[link].visual;
    return padding + std::min(default_robot_gap(robot), visual ? default_max_gap(visual->bounds()) : infinity);
}

double default_robot_gap(const Robot& robot) {
    const double hundredth = robot.size() / 100;
    if (!(hundredth > 0)) return 0;
    // The gap is rounded to one digit, by a division so that it also prints with one digit.
    const double inverse_unit = std::pow(10.0, -std::floor(std::log10(hundredth)));
    return std::round(hundredth * inverse_unit) / inverse_unit;
}

}  // namespace hitlab
