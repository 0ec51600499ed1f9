// The Robot tool's controls for what a fit may do: for the whole robot, and for single links.

#include "app/tools/fit/collider_picker.hpp"
#include "app/tools/robot/robot_views.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"
#include "core/fit/fit.hpp"

namespace hitlab {
namespace {

void edit_purpose(const Robot& robot, RobotFitOptions& options) {
    // The first are in the order of RobotPreset.
    constexpr std::array<ui::Choice, 4> purposes{
        {{"Planner", "Close hulls and the primitives of URDF, for MoveIt or Pinocchio."},
         {"MuJoCo", "Only convex parts, and capsules among them."},
         {"GPU", "Primitives where they are nearly as close, and small hulls, for Isaac or MJX."},
         {"Spheres", "Only spheres, for a planner such as cuRobo."}}};
    constexpr int spheres = purposes.size() - 1;
    const RobotPreset preset =
        options.preset.value_or(robot.source.is_mjcf ? RobotPreset::mujoco : RobotPreset::planning);
    const std::optional<int> pressed =
        ui::choice_row(purposes, options.is_of_spheres() ? spheres : static_cast<int>(preset));
    if (!pressed) return;
    if ((*pressed == spheres) != options.is_of_spheres()) options.total_parts.reset();
    options.all.shapes = *pressed == spheres ? std::vector{ShapeType::sphere} : std::vector<ShapeType>();
    options.preset = *pressed == spheres ? std::nullopt : std::optional(static_cast<RobotPreset>(*pressed));
}

/// `whole` is the rule with those before it, which the controls show.
void edit_rule(const RobotFitOptions& options, const LinkRule& whole, LinkRule& rule) {
    bool keeps = whole.keeps.value_or(false);
    if (ui::toggle("Keep their geometry", keeps, "Leave these links as the robot's file has them.")) rule.keeps = keeps;
    if (keeps) return;
    ui::row_label("Gap", "How far a collider may be from these links, whatever parts that takes.");
    ui::length_field("Gap of links", rule.max_gap, whole.max_gap > 0 ? format_metres(whole.max_gap).c_str() : "any");
    int parts = whole.parts.value_or(0);
    if (ui::integer("Max parts", parts, 0, FitOptions::max_parts,
                    "The most parts of each of these links. 0 leaves that to the budget."))
        rule.parts = parts > 0 ? std::optional(parts) : std::nullopt;
    if (options.is_of_spheres()) return;
    PartStyle style = options.style_for(whole);
    if (ui::integer("Vertices", style.vertices, LinkRule::min_vertices, LinkRule::max_vertices,
                    "The most vertices of a hull."))
        rule.vertices = style.vertices;
    edit_shapes(rule.shapes, options.style_for(&rule == &options.all ? LinkRule{} : options.all).shapes);
}

std::string summary_of(const LinkRule& rule) {
    if (rule.keeps.value_or(false)) return "kept";
    std::vector<std::string> words;
    if (rule.max_gap > 0) words.push_back(format_metres(rule.max_gap));
    if (rule.parts) words.push_back(counted(*rule.parts, "part"));
    if (rule.vertices) words.push_back(fmt::format("{} vertices", *rule.vertices));
    for (const ShapeType type : rule.shapes) words.emplace_back(shape_type_names[static_cast<std::size_t>(type)]);
    return words.empty() ? "fitted" : join(words, ", ");
}

void offer_settings_file(Context& context, Robots& robots) {
    const std::string name = path_text(robots.robot()->source.path.stem()) + ".hitlab.json";
    if (ui::button("Save…", "Write all of these settings into a file, for hitlab robot --settings.",
                   ui::Emphasis::plain, -0.5F))
        context.files.ask({"Save the settings", {".json"}, name},
                          [&robots](const Path& path) { robots.save_settings(path); });
    ImGui::SameLine();
    if (ui::button("Load…", "Take the settings of such a file.", ui::Emphasis::plain, -0.5F))
        context.files.ask({"Load settings", {".json"}, {}},
                          [&robots](const Path& path) { robots.load_settings(path); });
}

}  // namespace

void RobotSettingsPanel::draw(Context& context, Robots& robots) {
    const Robot& robot = *robots.robot();
    RobotFitOptions& options = robots.options;
    edit_purpose(robot, options);
    int parts = options.total_parts.value_or(default_part_budget(robot, options));
    if (ui::integer("Budget", parts, 1, RobotFitOptions::max_total_parts,
                    "The parts of the whole robot, which go where they end the most false alarms. Until you set it, "
                    "only those that are worth it are used."))
        options.total_parts = parts;
    double padding = 1000 * options.padding;
    if (ui::number("Padding", padding, "mm", {0, 1e6}, "How far every fitted part reaches beyond its link.", 0.1))
        options.padding = padding / 1000;
    if (!ui::section("Rules for links")) return;
    follow_selection(context, robots);
    edit_rules(robot, options);
    offer_settings_file(context, robots);
}

void RobotSettingsPanel::follow_selection(const Context& context, const Robots& robots) {
    if (std::exchange(active_, context.document.active()) == context.document.active()) return;
    pattern_ = "*";
    for (int link = 0; link < robots.robot()->link_count() && active_ != no_object; ++link) {
        if (robots.object_of(link) == active_) pattern_ = robots.robot()->link_name(link);
    }
}

void RobotSettingsPanel::edit_rules(const Robot& robot, RobotFitOptions& options) {
    for (std::size_t i = 0; i < options.rules.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        const PatternRule& each = options.rules[i];
        const auto draw_row = [&] {
            const float width = ImGui::GetContentRegionAvail().x - ui::px(28);
            if (ui::selectable(ui::shortened(each.pattern + ": " + summary_of(each.rule), width),
                               each.pattern == pattern_, 0, width))
                pattern_ = each.pattern;
        };
        if (ui::dismissible(draw_row)) options.rules.erase(options.rules.begin() + static_cast<std::ptrdiff_t>(i));
        ImGui::PopID();
    }
    ui::row_label("Links",
                  "The links that the settings below are for: a name, in which * stands for any text. Selecting a link "
                  "names it here.");
    ui::text_field("Links", pattern_, "a name, or *finger*");
    const auto first =
        std::ranges::find_if(robot.tree.nodes, [&](const AssetNode& node) { return matches(node.name, pattern_); });
    if (first == robot.tree.nodes.end())
        return ui::note("No link has such a name. A * stands for any text.", palette::warning);
    if (pattern_ == "*") return edit_rule(options, options.all, options.all);
    const auto known = std::ranges::find(options.rules, pattern_, &PatternRule::pattern);
    LinkRule rule = known == options.rules.end() ? LinkRule{} : known->rule;
    const int link = static_cast<int>(first - robot.tree.nodes.begin());
    LinkRule whole = options.rule_for(robot, link);
    whole.keeps = whole.keeps.value_or(robot.links[link].is_ghost);
    edit_rule(options, whole, rule);
    if (known != options.rules.end()) known->rule = rule;
    if (known == options.rules.end() && rule != LinkRule{}) options.rules.push_back({pattern_, rule});
}

}  // namespace hitlab
