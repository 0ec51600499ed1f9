#include "app/tools/robot/robot_tables.hpp"

#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// Returns the length of the longest common prefix that ends in "_" or "/" and leaves no name empty or starting with a
/// digit.
std::size_t shared_prefix_length(const std::vector<std::string_view>& names) {
    std::size_t length = 0;
    for (std::size_t end = 0;
         names.size() > 1 && (end = names[0].find_first_of("_/", end)) != std::string_view::npos;) {
        const std::string_view prefix = names[0].substr(0, ++end);
        const auto has_it = [&](std::string_view name) {
            return name.starts_with(prefix) && name.size() > end &&
                   std::isdigit(static_cast<unsigned char>(name[end])) == 0;
        };
        if (std::ranges::all_of(names, has_it)) length = end;
    }
    return length;
}

void draw_link_table(Context& context, const Robots& robots, const RobotFit& grade, const ShortNames& names) {
    std::vector<int> rows;
    for (int link = 0; link < std::ssize(grade.links); ++link) {
        if (grade.links[link].collider || robots.robot()->links[link].visual) rows.push_back(link);
    }
    if (!ui::begin_table("links", {{"Link", 0}, {" Parts", 36}, {" Gap", 62}})) return;
    ui::visible_rows(rows.size(), [&](std::size_t row) {
        const int link = rows[row];
        const LinkFit& fit = grade.links[link];
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        if (ui::selectable(names.link(link), context.document.is_selected(robots.object_of(link)),
                           ImGuiSelectableFlags_SpanAllColumns))
            context.document.select({robots.object_of(link)});
        const bool has_gap = fit.collider && robots.robot()->links[link].visual;
        if (has_gap)
            ui::tooltip(fmt::format("Its collider bulges by {}, and it sticks out of that by {}.",
                                    format_metres(fit.gap.bulge), format_metres(fit.gap.uncovered)));
        ui::cell_right(fit.collider ? std::to_string(fit.collider->parts().size()) : "none",
                       fit.collider ? palette::text : palette::warning);
        ui::cell_right(has_gap ? fmt::format("{:.1f} mm", 1000 * fit.gap.gap()) : "");
    });
    ImGui::EndTable();
}

void draw_pair_table(Robots& robots, const RobotFit& grade, const ShortNames& names) {
    constexpr std::array<const char*, pair_class_names.size()> meanings{
        "A joint connects them, so they are ignored.", "They touch in nearly every pose, so they are ignored.",
        "The links touch in no pose that was found, so they are ignored.",
        "They meet only as the gripper closes, so they are ignored.",
        "They have to be tested. Click to see them touch."};
    std::vector<const PairFinding*> rows;
    for (const PairFinding& pair : grade.self_collision.pairs) rows.push_back(&pair);
    std::ranges::stable_sort(rows, {}, [](const PairFinding* pair) {
        return std::tuple(pair->is_ignored(), pair->verdict, -pair->false_contacts - pair->missed, -pair->touching);
    });
    if (!ui::begin_table("pairs", {{"Pair", 0}, {"Touches", 72}, {" In poses", 56}, {" Falsely", 50}, {" Missed", 50}}))
        return;
    ui::visible_rows(rows.size(), [&](std::size_t row) {
        const PairFinding& pair = *rows[row];
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        if (ui::selectable(names.pair(pair.links), pair.example == robots.values(),
                           ImGuiSelectableFlags_SpanAllColumns) &&
            !pair.example.empty())
            robots.set_values(pair.example);
        const auto verdict = static_cast<std::size_t>(pair.verdict);
        std::string tip = meanings[verdict];
        if (pair.false_contacts > 0)
            tip += fmt::format(" Their colliders touch with the links up to {} apart.",
                               format_metres(pair.widest_false_contact));
        ui::tooltip(tip);
        ui::cell(pair_class_names[verdict], pair.is_ignored() ? palette::muted : palette::text);
        const auto share = [](double value, Color color) {
            ui::cell_right(value > 0 ? format_share_of_poses(value) : "", color);
        };
        share(pair.touching, palette::text);
        share(pair.false_contacts, palette::warning);
        share(pair.missed, palette::hit);
    });
    ImGui::EndTable();
}

}  // namespace

ShortNames::ShortNames(const Robot& robot) : robot_(robot) {
    std::vector<std::string_view> links, joints;
    for (int link = 0; link < robot.link_count(); ++link) {
        if (robot.links[link].visual || robot.links[link].collision) links.push_back(robot.link_name(link));
        if (robot.is_driven(link)) joints.push_back(robot.tree.joints[link].name);
    }
    link_prefix_ = shared_prefix_length(links);
    joint_prefix_ = shared_prefix_length(joints);
}

std::string format_share_of_poses(double share) {
    return fmt::format("{:.{}f}%", 100 * share, share == 0 || share >= 0.1 ? 0 : share >= 0.01 ? 1 : 2);
}

void draw_robot_tables(Context& context, Robots& robots) {
    const RobotFit* grade = robots.grade();
    if (!grade) return ui::note(context.jobs.is_computing() ? "Trying poses…" : "Trying poses was cancelled.");
    const ShortNames names(*robots.robot());
    constexpr float links_share = 0.33F;
    if (ImGui::BeginChild("Links", {links_share * ImGui::GetContentRegionAvail().x, 0}))
        draw_link_table(context, robots, *grade, names);
    ImGui::EndChild();
    ImGui::SameLine(0, ui::px(14));
    if (ImGui::BeginChild("Pairs")) draw_pair_table(robots, *grade, names);
    ImGui::EndChild();
}

}  // namespace hitlab
