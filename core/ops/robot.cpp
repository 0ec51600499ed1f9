#include "core/ops/robot.hpp"

#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/fit/fit.hpp"
#include "core/io/models/urdf/urdf_file.hpp"
#include "core/io/output_guard.hpp"

namespace hitlab::ops {
namespace {

RobotOutput output_of(const RobotRequest& request) {
    RobotOutput output = request.output;
    output.format = robot_format_of(output.path, request.format).value_or(RobotFormat::urdf);
    return output;
}

bool wants_spheres(const RobotRequest& request) {
    return request.options.spheres || request.options.is_of_spheres() ||
           output_of(request).format == RobotFormat::spheres;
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
    for (const auto& [name, value] : pose) {
        const auto joint = std::ranges::find(robot.tree.joints, name, &Joint::name);
        if (joint == robot.tree.joints.end() || !robot.is_driven(joint->node))
            return fail("it has no joint \"{}\" that moves by itself", excerpt(name));
        if (value < joint->lower || value > joint->upper)
            return fail("joint \"{}\" goes from {} to {}, and not to {}", excerpt(name), joint->lower, joint->upper,
                        value);
        values[joint->node] = value;
    }
    return values;
}

Result<RobotFit> fit_or_grade(const RobotRequest& request, const Robot& robot, Progress* progress) {
    RobotFitOptions options = request.options;
    if (wants_spheres(request)) options.shapes = {ShapeType::sphere};
    if (!request.keeps_colliders) return fit_robot(robot, options, progress);
    if (request.grade) return *request.grade;
    return grade_robot(robot, request.colliders.value_or(robot.own_colliders()), options, progress);
}

/// A gap that was asked for must be met. The default gap is only an aim, which a limit on the parts may rule out.
void judge_gaps(const RobotRequest& request, RobotReport& report) {
    std::vector<std::string> wide;
    for (int link = 0; link < report.robot->link_count(); ++link) {
        const LinkFit& own = report.fit->links[link];
        if (!own.is_within_gap())
            wide.push_back(fmt::format("{} ({})", excerpt(report.robot->link_name(link)),
                                       own.collider ? format_metres(own.gap.gap()) : "no collider"));
    }
    if (wide.empty()) return;
    if (request.options.max_gap > 0) {
        report.shortfall = ModelInput{request.input}.about(fmt::format(
            "the gap is above {} on {}{}", format_metres(request.options.max_gap), join(wide, ", "),
            request.keeps_colliders
                ? ""
                : ". That is the best that was found; allow more parts or spheres, a wider gap or other shapes"));
    } else if (!request.keeps_colliders && !request.options.parts && !wants_spheres(request)) {
        report.warnings.push_back("these links need more parts for the default gap: " + join(wide, ", "));
    }
}

Result<RobotReport> work_on_robot(const RobotRequest& request, Progress* progress) {
    const Stopwatch clock;
    const ModelInput file{request.input};
    RobotReport report;
    report.robot = request.robot;
    if (!report.robot) {
        HITLAB_TRY(read, read_robot(request.input, request.packages, progress));
        for (const std::string& warning : read.tree.warnings) report.warnings.push_back(file.about(warning));
        report.robot = std::make_shared<Robot>(std::move(read));
    }
    const Robot& robot = *report.robot;
    const RobotOutput output = output_of(request);
    HITLAB_CHECK(check_robot_output(robot, output));
    if (!output.path.empty()) HITLAB_CHECK(OutputGuard(request.in_use).check(output.path));
    HITLAB_TRY(pose, file.about(joint_values_of(robot, request.pose)));
    if (!request.pose.empty()) report.pose = pose;

    HITLAB_TRY(fit, file.about(fit_or_grade(request, robot, progress)));
    report.fit = std::make_shared<RobotFit>(std::move(fit));
    if (!output.path.empty()) {
        HITLAB_TRY(notes, export_robot(robot, *report.fit, output));
        report.notes = notes;
        report.warn(notes);
    }
    judge_gaps(request, report);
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
        links.push_back(Json::object({{"name", robot.link_name(index)},
                                      {"parts", link.collider ? link.collider->parts().size() : 0},
                                      {"gap", link.gap.gap()},
                                      {"bulge", link.gap.bulge},
                                      {"uncovered", link.gap.uncovered},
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
    return {{"links", Json::array(links)},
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
    table.path("ROBOT", input, "A URDF").required();
    table.path("-o,--output", output.path, "The robot to write. Without it, the robot's own geometry is graded");
    table.optional(format, [&](RobotFormat& value) -> auto& {
        return table.choice("--to", value, robot_format_names, "What to write, where the extension leaves that open");
    });
    table.length("--max-gap", options.max_gap,
                 "How far a collider may be from its link, as in 2mm (default 1% of the robot's size)");
    table.integer("--parts", options.parts, 1, FitOptions::max_parts,
                  "The maximum number of parts of each link: unless given, 16, or 128 with --max-gap");
    table.shapes(options.shapes, "What parts may be (default box,cylinder,sphere,hull)");
    table.integer("--spheres", options.spheres, 1, RobotFitOptions::max_spheres,
                  "Enclose the whole robot in at most this many spheres");
    table.length_or_zero("--padding", options.padding, "For spheres: added to each radius");
    table.flag("--keep", keeps_colliders, "Fit nothing, and write the robot with its own collision geometry");
    table.flag("--mend-inertia", output.fixes_inertia, "In a URDF, also fix an inertia that no solid can have");
    table.path("--srdf", output.srdf,
               "Write the ignored pairs into this SRDF, keeping your own entries (default one beside a URDF)");
    table
        .add("--package", "NAME=DIR", "Where a package:// is; may be repeated",
             [this](const std::string& text) { return add_package(packages, text); })
        .repeats = true;
    table.add("--at", "JOINT=VALUE,...", "Also print where each link is in this pose, and which links touch",
              [this](const std::string& text) { return add_joint_values(pose, text); });
    table.integer("--poses", options.poses, 1, 10'000'000, "How many poses to test for self-collision");
    table.threads(threads);
    table.on_finish([this] { keeps_colliders |= output.path.empty(); });
    table.ignored({"--padding"}, "without spheres", [this] { return !keeps_colliders && !wants_spheres(*this); });
    table.ignored({"--parts", "--shapes", "--spheres", "--padding"}, "where nothing is fitted",
                  [this] { return keeps_colliders; });
}

Result<> RobotRequest::check() const {
    if (output.path.empty() && (format || !output.srdf.empty())) return fail("--to and --srdf need -o FILE");
    HITLAB_CHECK(robot_format_of(output.path, format));
    if (wants_spheres(*this) && !options.shapes.empty() && !options.is_of_spheres())
        return fail("--to spheres and --spheres allow no other --shapes");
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
