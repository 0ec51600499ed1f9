#include "app/cli/command.hpp"
#include "app/cli/terminal.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/convert/robot_export.hpp"
#include "core/fit/fit.hpp"
#include "core/io/models/urdf/urdf_file.hpp"

namespace hitlab::cli {
namespace {

class RobotCommand : public Command {
public:
    [[nodiscard]] const char* name() const override { return "robot"; }
    [[nodiscard]] const char* summary() const override {
        return "Give a URDF's links new collision geometry, and find the pairs that need no test";
    }

    void declare(Options& options) override {
        options.path("ROBOT", input_, "A URDF").required();
        options.path("-o,--output", output_, "The robot to write. Without it, the robot's own geometry is graded");
        options.optional(format_, [&](RobotFormat& value) -> auto& {
            return options.choice("--to", value, robot_format_names, "What to write, if not what its extension says");
        });
        options.length("--max-gap", fit_.max_gap,
                       "How far a collider may be from its link, as in 2mm (default 1% of the robot's size)");
        options.optional(fit_.parts, [&](int& value) -> auto& {
            return options.integer("--parts", value, 1, FitOptions::max_parts,
                                   "The most parts of each link: unless given, 16, or 128 with --max-gap");
        });
        options.shapes(fit_.shapes, "What parts may be (default box,cylinder,sphere,hull)");
        options.optional(fit_.spheres, [&](int& value) -> auto& {
            return options.integer("--spheres", value, 1, RobotFitOptions::max_spheres,
                                   "Enclose the whole robot in at most this many spheres");
        });
        options.length_or_zero("--padding", fit_.padding, "For spheres: added to each radius");
        options.flag("--keep", keeps_, "Fit nothing, and write the robot with its own collision geometry");
        options.flag("--mend-inertia", fixes_inertia_, "In a URDF, also change an inertia that no solid can have");
        options.path("--srdf", srdf_,
                     "Write the ignored pairs into this SRDF, keeping all else in it (default one beside a URDF)");
        options
            .add("--package", "NAME=DIR", "Where a package:// is; may be repeated",
                 [this](const std::string& text) { return add_package(text); })
            .repeats = true;
        options.add("--at", "JOINT=VALUE,...", "Also print where each link is, and which touch, with the joints so",
                    [this](const std::string& text) { return add_joint_values(text); });
        options.integer("--poses", fit_.poses, 1, 10'000'000, "How many poses to try for self-collision");
        options.integer("--threads", threads_, 1, 4096, "The result is the same with any number (default all)");
        options.ignored({"--padding"}, "without spheres", [this] { return fits() && !wants_spheres(); });
        options.ignored({"--parts", "--shapes", "--spheres", "--padding"}, "where nothing is fitted",
                        [this] { return !fits(); });
    }

    [[nodiscard]] Result<> check() const override {
        if (output_.empty() && (format_ || !srdf_.empty())) return fail("--to and --srdf need -o FILE");
        if (wants_spheres() && !fit_.shapes.empty() && !fit_.is_of_spheres())
            return fail("--to spheres and --spheres allow no other --shapes");
        return {};
    }

    Result<> run() override {
        if (wants_spheres()) fit_.shapes = {ShapeType::sphere};
        Result<> done;
        with_threads(threads_, [&] { done = run_with_threads(); });
        return done;
    }

private:
    [[nodiscard]] bool fits() const { return !output_.empty() && !keeps_; }
    [[nodiscard]] RobotFormat format() const { return format_.value_or(robot_format_of(output_)); }
    [[nodiscard]] bool wants_spheres() const {
        return fit_.spheres || format() == RobotFormat::spheres || fit_.is_of_spheres();
    }

    Result<> add_package(const std::string& text) {
        const std::size_t mark = text.find('=');
        if (mark == 0 || mark == std::string::npos || mark + 1 == text.size())
            return fail("expected NAME=DIR, and found \"{}\"", excerpt(text));
        packages_[text.substr(0, mark)] = text.substr(mark + 1);
        return {};
    }

    Result<> add_joint_values(const std::string& text) {
        for (const std::string_view item : split(text, ',')) {
            const std::size_t mark = item.rfind('=');
            const double value = parse_number(trim(item.substr(mark + 1))).value_or(infinity);
            if (mark == std::string_view::npos || !std::isfinite(value))
                return fail("expected a joint and its value, as in elbow=1.2, and found \"{}\"", excerpt(item));
            joint_values_[std::string(trim(item.substr(0, mark)))] = value;
        }
        return {};
    }

    /// Those that are not named are at rest.
    [[nodiscard]] Result<JointValues> asked_pose(const Robot& robot) const {
        JointValues values = robot.rest_values();
        for (const auto& [name, value] : joint_values_) {
            const auto joint = std::ranges::find(robot.tree.joints, name, &Joint::name);
            if (joint == robot.tree.joints.end() || !robot.is_driven(joint->node))
                return fail("{}: it has no joint \"{}\" that moves by itself", input_.string(), excerpt(name));
            if (value < joint->lower || value > joint->upper)
                return fail("{}: joint \"{}\" goes from {} to {}, and not to {}", input_.string(), excerpt(name),
                            joint->lower, joint->upper, value);
            values[joint->node] = value;
        }
        return values;
    }

    Result<> run_with_threads() const {
        const Stopwatch clock;
        HITLAB_TRY(robot, read_robot(input_, packages_));
        for (const std::string& warning : robot.tree.warnings) warn({fmt::format("{}: {}", input_.string(), warning)});
        const RobotOutput output{output_, format(), srdf_, fixes_inertia_};
        HITLAB_CHECK(check_robot_output(robot, output));
        HITLAB_TRY(pose, asked_pose(robot));
        const Result<RobotFit> fit =
            fits() ? fit_robot(robot, fit_, TerminalProgress("Fitting").get())
                   : grade_robot(robot, robot.own_colliders(), fit_, TerminalProgress("Grading").get());
        if (!fit) return fail_in(input_.string(), fit.error());
        if (!output_.empty()) {
            HITLAB_TRY(notes, export_robot(robot, *fit, output));
            warn(notes);
        }
        Json::Members figures = robot_report(robot, *fit);
        if (!joint_values_.empty()) figures.emplace_back("pose", pose_report(robot, *fit, pose));
        figures.emplace_back("seconds", clock.seconds());
        print_json(figures);
        return judge(robot, *fit);
    }

    /// A gap that was asked for is a promise. The usual one is only an aim, which a limit on the parts may well rule
    /// out.
    [[nodiscard]] Result<> judge(const Robot& robot, const RobotFit& fit) const {
        std::vector<std::string> wide;
        for (int link = 0; link < robot.link_count(); ++link) {
            const LinkFit& own = fit.links[link];
            if (!own.is_within_gap())
                wide.push_back(fmt::format("{} ({})", excerpt(robot.link_name(link)),
                                           own.collider ? format_metres(own.gap.gap()) : "no collider"));
        }
        if (wide.empty()) return {};
        if (fit_.max_gap == 0) {
            if (fits() && !fit_.parts && !wants_spheres())
                warn({"these links need more parts for the usual gap: " + join(wide, ", ")});
            return {};
        }
        const std::string advice =
            fits() ? fmt::format(
                         ". {} has the best that was found; allow more with --parts, --spheres, --max-gap or --shapes",
                         output_.string())
                   : "";
        return fail("{}: the gap is above {} on {}{}", input_.string(), format_metres(fit_.max_gap), join(wide, ", "),
                    advice);
    }

    Path input_, output_, srdf_;
    std::optional<RobotFormat> format_;
    RobotFitOptions fit_;
    PackageFolders packages_;
    std::map<std::string, double> joint_values_;
    bool keeps_ = false, fixes_inertia_ = false;
    int threads_ = 0;
};

}  // namespace

CommandPtr robot_command() {
    return std::make_unique<RobotCommand>();
}

}  // namespace hitlab::cli
