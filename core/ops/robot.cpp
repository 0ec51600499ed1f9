#include "core/ops/robot.hpp"

#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/io/engines/names.hpp"
#include "core/io/models/robot_file.hpp"
#include "core/io/output_guard.hpp"
#include "core/ops/robot_settings.hpp"

namespace hitlab::ops {
namespace {

RobotOutput output_of(const RobotRequest& request) {
    RobotOutput output = request.output;
    output.format = robot_format_of(output.path, request.format).value_or(RobotFormat::urdf);
    return output;
}

bool wants_spheres(const RobotRequest& request) {
    return request.spheres || request.options.is_of_spheres() || takes_only_spheres(output_of(request).format);
}

/// Returns the options with the file's settings below them, and with what the output implies.
Result<RobotFitOptions> options_of(const RobotRequest& request, const Robot& robot, Report& report) {
    RobotFitOptions options = request.options;
    if (!request.settings.empty()) {
        HITLAB_TRY(stored, read_robot_settings(request.settings, report.warnings));
        if (const Result<> suits = stored.check(robot); !suits)
            return fail_in(path_text(request.settings), suits.error());
        options = overridden(std::move(stored), options);
    }
    if (wants_spheres(request)) options.all.shapes = {ShapeType::sphere};
    if (request.spheres) options.total_parts = request.spheres;
    const RobotFormat format = output_of(request).format;
    if (!options.preset && (robot.source.is_mjcf || format == RobotFormat::mjcf || format == RobotFormat::usd))
        options.preset = RobotPreset::mujoco;
    // PhysX would replace a larger hull by one that does not enclose it.
    constexpr int physx_vertices = 64;
    if (format == RobotFormat::usd && options.style_for(options.all).vertices > physx_vertices && !options.all.vertices)
        options.all.vertices = physx_vertices;
    return options;
}

Result<> add_package(PackageFolders& packages, const std::string& text) {
    const std::size_t mark = text.find('=');
    if (mark == 0 || mark == std::string::npos || mark + 1 == text.size())
        return fail("expected NAME=DIR, and found \"{}\"", excerpt(text));
    packages[text.substr(0, mark)] = text.substr(mark + 1);
    return {};
}

Result<> add_joint_values(std::map<std::string, double>& pose, const std::string& text) {
    for (const std::string_view item : split(text, ',')) {
        const std::size_t mark = item.rfind('=');
        const double value = parse_number(trim(item.substr(mark + 1))).value_or(infinity);
        if (mark == std::string_view::npos || !std::isfinite(value))
            return fail("expected a joint and its value, as in elbow=1.2, and found \"{}\"", excerpt(item));
        pose[std::string(trim(item.substr(0, mark)))] = value;
    }
    return {};
}

Result<JointValues> joint_values_of(const Robot& robot, const std::map<std::string, double>& pose) {
    JointValues values = robot.rest_values();
    std::map<int, double> followers;
    for (const auto& [name, value] : pose) {
        const auto joint = std::ranges::find(robot.tree.joints, name, &Joint::name);
        if (joint != robot.tree.joints.end() && robot.links[joint->node].mimic) {
            followers[joint->node] = value;
            continue;
        }
        if (joint == robot.tree.joints.end() || !robot.is_driven(joint->node))
            return fail("it has no joint \"{}\" that moves by itself", excerpt(name));
        if (value < joint->lower || value > joint->upper)
            return fail("joint \"{}\" goes from {} to {}, and not to {}", excerpt(name), joint->lower, joint->upper,
                        value);
        values[joint->node] = value;
    }
    // A whole state from a simulator names the mimic joints too.
    for (const auto& [link, value] : followers) {
        if (std::abs(robot.value_of(link, values) - value) > 1e-9)
            return fail("it has no joint \"{}\" that moves by itself: that follows another, which puts it at {}",
                        excerpt(robot.tree.joints[link].name), robot.value_of(link, values));
    }
    return values;
}

Result<RobotFit> fit_or_grade(const RobotRequest& request, const Robot& robot, const RobotFitOptions& options,
                              Progress* progress) {
    if (!request.keeps_colliders) return fit_robot(robot, options, progress);
    if (request.grade) return *request.grade;
    HITLAB_CHECK(options.check(robot));
    return grade_robot(robot, request.colliders.value_or(robot.own_colliders()), options, progress);
}

/// A gap that was asked for must be met. The default gap is only an aim, on which parts are spent while they are worth
/// it.
void judge_gaps(const RobotRequest& request, const RobotFitOptions& options, RobotReport& report) {
    std::map<double, std::vector<std::string>> wide;
    for (int link = 0; link < report.robot->link_count(); ++link) {
        const LinkFit& own = report.fit->links[link];
        const LinkRule rule = options.rule_for(*report.robot, link);
        if (rule.max_gap > 0 && !rule.keeps.value_or(false) && !own.is_within_gap())
            wide[rule.max_gap].push_back(fmt::format("{} ({})", excerpt(report.robot->link_name(link)),
                                                     own.collider ? format_metres(own.gap.gap()) : "no collider"));
    }
    std::vector<std::string> misses;
    for (const auto& [gap, links] : wide)
        misses.push_back(fmt::format("above {} on {}", format_metres(gap), join(links, ", ")));
    if (misses.empty()) return;
    const char* const remedy =
        request.keeps_colliders
            ? ""
            : ". That is the best that was found; allow more parts or spheres, a wider gap or other shapes";
    report.shortfall = ModelInput{request.input}.about(fmt::format("the gap is {}{}", join(misses, ", and "), remedy));
}

/// The names are whole, so that they can be copied into an option.
std::string some_names(std::vector<std::string> names) {
    constexpr std::size_t max_listed = 6;
    const std::size_t more = names.size() - std::min(names.size(), max_listed);
    names.resize(names.size() - more);
    return writers::plain_name(join(names, ", ")) + (more > 0 ? fmt::format(" and {} more", more) : "");
}

/// Tells of the links that a fit has left alone by itself.
void warn_of_unfitted_links(const RobotFitOptions& options, RobotReport& report) {
    const Robot& robot = *report.robot;
    std::vector<std::string> ghosts, meshes;
    for (int index = 0; index < robot.link_count(); ++index) {
        const Link& link = robot.links[index];
        const ColliderPtr& collider = report.fit->links[index].collider;
        if (options.rule_for(robot, index).keeps || !link.visual) continue;
        if (!collider) ghosts.push_back(robot.link_name(index));
        if (collider && !std::ranges::all_of(collider->parts(), is_solid)) meshes.push_back(robot.link_name(index));
    }
    if (!ghosts.empty())
        report.warnings.push_back(fmt::format(
            "no collider for {}, as the file gives none; to fit one, give it a rule such as --link NAME:fit",
            some_names(ghosts)));
    if (!meshes.empty())
        report.warnings.push_back(fmt::format(
            "the collider is still a triangle mesh on {}, as no few convex parts are as close; for those, add --preset "
            "mujoco or --max-gap",
            some_names(meshes)));
}

/// A planner refuses to start from a pose in which the robot touches itself.
void warn_of_starting_contacts(RobotReport& report) {
    std::map<std::pair<std::string, bool>, std::vector<std::string>> by_pose;
    for (const auto& [pose, links, is_real] : report.fit->self_collision.starting_contacts)
        by_pose[{pose, is_real}].push_back(report.robot->link_name(links.first) + " with " +
                                           report.robot->link_name(links.second));
    for (const auto& [key, pairs] : by_pose) {
        report.warnings.push_back(
            fmt::format("in the pose \"{}\", {}: {}", excerpt(key.first),
                        key.second ? "the robot's own meshes touch"
                                   : "colliders touch whose meshes do not, which takes more parts or less padding",
                        some_names(pairs)));
    }
}

Result<RobotReport> work_on_robot(const RobotRequest& request, Progress* progress) {
    const Stopwatch clock;
    const ModelInput file{request.input};
    RobotReport report;
    report.robot = request.robot;
    if (!report.robot) {
        RobotImport import = request.import;
        import.srdf = request.output.srdf;
        HITLAB_TRY(read, read_robot(request.input, import, progress));
        for (const std::string& warning : read.tree.warnings) report.warnings.push_back(file.about(warning));
        report.robot = std::make_shared<Robot>(std::move(read));
    }
    const Robot& robot = *report.robot;
    const RobotOutput output = output_of(request);
    HITLAB_CHECK(check_robot_output(robot, output));
    if (!output.path.empty()) HITLAB_CHECK(OutputGuard(request.in_use).check(output.path));
    if (!output.path.empty()) HITLAB_CHECK(OutputGuard(std::array{request.settings}).check(output.path));
    HITLAB_TRY(pose, file.about(joint_values_of(robot, request.pose)));
    if (!request.pose.empty()) report.pose = pose;

    HITLAB_TRY(options, options_of(request, robot, report));
    HITLAB_TRY(fit, file.about(fit_or_grade(request, robot, options, progress)));
    report.fit = std::make_shared<RobotFit>(std::move(fit));
    if (!output.path.empty()) {
        HITLAB_TRY(notes, export_robot(robot, *report.fit, output));
        report.notes = notes;
        report.warn(notes);
    }
    judge_gaps(request, options, report);
    if (!request.keeps_colliders) warn_of_unfitted_links(options, report);
    warn_of_starting_contacts(report);
    report.seconds = clock.seconds();
    return report;
}

Json pair_names(const Robot& robot, const LinkPair& pair) {
    return Json::array(std::array{robot.link_name(pair.first), robot.link_name(pair.second)});
}

Json::Members robot_report(const Robot& robot, const RobotFit& fit) {
    std::vector<Json> links, ignored, pairs;
    for (int index = 0; index < robot.link_count(); ++index) {
        const LinkFit& link = fit.links[index];
        if (robot.links[index].is_helper) continue;
        links.push_back(Json::object({{"name", robot.link_name(index)},
                                      {"parts", link.collider ? link.collider->parts().size() : 0},
                                      {"gap", link.gap.gap()},
                                      {"bulge", link.gap.bulge},
                                      {"uncovered", link.gap.uncovered},
                                      {"kept", link.collider == robot.links[index].collision},
                                      {"max_gap", link.max_gap}}));
    }
    const SelfCollision& survey = fit.self_collision;
    for (const PairFinding& pair : survey.pairs) {
        const Json names = pair_names(robot, pair.links);
        if (pair.is_ignored()) ignored.push_back(names);
        pairs.push_back(Json::object({{"links", names},
                                      {"class", pair_class_names[static_cast<std::size_t>(pair.verdict)]},
                                      {"touching", pair.touching},
                                      {"false_contacts", pair.false_contacts},
                                      {"missed", pair.missed},
                                      {"widest_false_contact", pair.widest_false_contact}}));
    }
    std::vector<Json> starting;
    for (const auto& [pose, pair, is_real] : survey.starting_contacts)
        starting.push_back(
            Json::object({{"pose", pose}, {"links", pair_names(robot, pair)}, {"meshes_touch", is_real}}));
    return {{"links", Json::array(links)},
            {"starting_contacts", Json::array(starting)},
            {"ignored_pairs", Json::array(ignored)},
            {"pairs", Json::array(pairs)},
            {"self_collision", Json::object({{"poses", survey.poses},
                                             {"colliding", survey.colliding},
                                             {"disagreement", survey.disagreement()},
                                             {"false_alarms", survey.false_alarms},
                                             {"missed", survey.missed},
                                             {"widest_false_contact", survey.widest_false_contact}})}};
}

Json pose_report(const Robot& robot, const RobotFit& fit, const JointValues& values) {
    const std::vector<Affine> places = robot.places(values);
    const Affine into_root = places[0].inverse();
    std::vector<Json> links, touching;
    for (int link = 0; link < robot.link_count(); ++link) {
        if (robot.links[link].is_helper) continue;
        const Transform place = Transform::from(into_root * places[link]);
        links.push_back(Json::object(
            {{"name", robot.link_name(link)}, {"position", place.position}, {"rotation", place.rotation}}));
    }
    const LinkShapes shapes(robot, fit.colliders());
    for (const PairFinding& pair : fit.self_collision.pairs) {
        if (!pair.is_ignored() && shapes.colliders_touch(pair.links, places))
            touching.push_back(pair_names(robot, pair.links));
    }
    return Json::object({{"links", Json::array(links)}, {"touching", Json::array(touching)}});
}

}  // namespace

void RobotRequest::declare(Options& table) {
    table.path("ROBOT", input, "A URDF, a xacro or an MJCF").required();
    table.path("-o,--output", output.path, "The robot to write. Without it, the robot's own geometry is graded");
    table.optional(format, [&](RobotFormat& value) -> auto& {
        return table.choice("--to", value, robot_format_names, "What to write, where the extension leaves that open");
    });
    declare_robot_settings(table, options);
    table.path("--settings", settings, "A file of such settings, which the options override");
    table.integer("--spheres", spheres, 1, RobotFitOptions::max_total_parts,
                  "Enclose the whole robot in at most this many spheres");
    table.flag("--keep", keeps_colliders, "Fit nothing, and write the robot with its own collision geometry");
    table.flag("--mend-inertia", output.fixes_inertia, "In a URDF, also fix an inertia that no solid can have");
    table.flag("--free", output.has_free_base, "Let the base float, and start on the ground");
    table.text("--tool-frame", "LINK", output.tool_frame,
               "For cuRobo: the link to plan for (default the end of the longest chain)");
    table.path("--srdf", output.srdf,
               "Write the ignored pairs into this SRDF, keeping your own entries (default one beside a URDF)");
    table
        .add("--package", "NAME=DIR", "Where a package:// is; may be repeated",
             [this](const std::string& text) { return add_package(import.packages, text); })
        .repeats = true;
    table
        .add("--xacro-arg", "NAME:=VALUE", "An argument for xacro; may be repeated",
             [this](const std::string& text) -> Result<> {
                 if (text.find(":=") == std::string::npos || text.starts_with('-'))
                     return fail("expected NAME:=VALUE, and found \"{}\"", excerpt(text));
                 import.xacro_arguments.push_back(text);
                 return {};
             })
        .repeats = true;
    table.one_of("--gltf-up", std::span(up_axis_names).subspan(1),
                 "The up axis of a URDF's glTF meshes; y unless its collision geometry shows z",
                 [this](std::size_t index) {
                     import.is_gltf_z_up = index == 1;
                     return Result<>();
                 });
    table.add("--at", "JOINT=VALUE,...", "Also print where each link is in this pose, and which links touch",
              [this](const std::string& text) { return add_joint_values(pose, text); });
    table.integer("--poses", options.poses, 1, 10'000'000, "How many poses to test for self-collision");
    table.threads(threads);
    table.on_finish([this] { keeps_colliders |= output.path.empty(); });
    table.ignored({"--parts", "--shapes", "--vertices", "--total-parts", "--spheres", "--padding", "--preset"},
                  "where nothing is fitted", [this] { return keeps_colliders; });
    table.ignored({"--free"}, "on a URDF output", [this] { return output_of(*this).format == RobotFormat::urdf; });
    table.ignored({"--tool-frame"}, "without --to spheres or xrdf",
                  [this] { return !takes_only_spheres(output_of(*this).format); });
}

Result<> RobotRequest::check() const {
    if (output.path.empty() && (format || !output.srdf.empty())) return fail("--to and --srdf need -o FILE");
    HITLAB_CHECK(robot_format_of(output.path, format));
    if (wants_spheres(*this) && !options.all.shapes.empty() && !options.is_of_spheres())
        return fail("--to spheres and --spheres allow no other --shapes");
    if (spheres && options.total_parts) return fail("give --spheres or --total-parts, and not both");
    return check_ranges(*this);
}

Json RobotReport::to_json() const {
    Json::Members members = robot_report(*robot, *fit);
    if (pose) members.emplace_back("pose", pose_report(*robot, *fit, *pose));
    members.insert(members.end(), {{"notes", Json::array(notes)}, {"seconds", seconds}});
    return Json::object(members);
}

Result<RobotReport> run(const RobotRequest& request, Progress* progress) {
    return check_and_run(request, [&] { return work_on_robot(request, progress); });
}

}  // namespace hitlab::ops
