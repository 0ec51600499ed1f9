#include "core/convert/robot_export.hpp"

#include "core/base/text.hpp"
#include "core/convert/export_engine.hpp"
#include "core/convert/exporters.hpp"
#include "core/io/engines/robot_writers.hpp"
#include "core/io/models/urdf/packages.hpp"
#include "core/io/output_guard.hpp"
#include "core/io/system.hpp"

namespace hitlab {
namespace {

OutputGuard guard_of(const Robot& robot) {
    OutputGuard guard(robot.tree.side_files);
    guard.add(std::array{robot.source.path});
    return guard;
}

/// For where no link can be made, as on Windows. Of folders that are there, it writes only into an earlier copy.
Result<> copy_package(const Path& package, std::span<const Path> used, const Path& copy) {
    const Path mark = copy / ".hitlab-copy";
    std::error_code ignored;
    if (exists(copy, ignored) && !exists(mark, ignored)) return fail("{} is in the way", copy.string());
    std::vector<OutputFile> files{{mark, "hitlab copies a robot's meshes here, and replaces them at each export.\n"}};
    for (const Path& file : used) {
        const Path below = file.lexically_relative(package);
        if (below.empty() || *below.begin() == ".." || !exists(file, ignored)) continue;
        HITLAB_TRY(bytes, read_bytes(file));
        files.push_back({copy / below, std::move(bytes)});
    }
    for (const OutputFile& file : files) create_directories(file.path.parent_path(), ignored);
    return OutputGuard(used).write(files);
}

/// Sees to it that the names of a robot's meshes still lead to them from where its new URDF lies.
class MeshNames {
public:
    MeshNames(const RobotSource& source, const Path& output) : folder_(full_path(output).parent_path()) {
        const std::string uri = ros_folder_uri(folder_);
        if (uri.starts_with("package:")) package_uri_ = uri;
        for (const auto& [name, file] : source.files) {
            const Result<FoundFile> before = find_robot_file(name, source.path.parent_path(), source.packages);
            if (leads_to(name, file)) continue;
            if (!before || before->package.empty()) {
                renamed_[name] = reference_to(file, folder_);
            } else if (package_uri_.empty()) {
                lost_packages_[before->package] = before->package_folder;
            }
        }
    }

    /// Empty outside a package, where names are relative, so that the output and its meshes can be moved together.
    [[nodiscard]] const std::string& package_uri() const { return package_uri_; }
    [[nodiscard]] const std::map<std::string, std::string>& renamed() const { return renamed_; }

    /// A package:// name stays as it is, since ROS resolves it from anywhere. For readers that look beside the file, as
    /// we do, a link to the package is put there, or else a copy of those of `used` that are in it.
    void bring_packages(std::span<const Path> used, std::vector<std::string>& notes) const {
        for (const auto& [name, package] : lost_packages_) {
            std::error_code error;
            create_directory_symlink(reference_to(package, folder_), folder_ / name, error);
            const bool is_linked = !error;
            if (const Result<> brought = is_linked ? Result<>() : copy_package(package, used, folder_ / name);
                !brought) {
                notes.push_back(fmt::format(
                    "outside ROS, the package \"{}\" is not found from the output; it is at {}, and was not copied: {}",
                    name, package.string(), brought.error().message));
                continue;
            }
            notes.push_back(
                fmt::format("{} the package \"{}\" was put beside the output, so that its meshes are found from there",
                            is_linked ? "a link to" : "a partial copy of", name));
        }
    }

private:
    [[nodiscard]] bool leads_to(const std::string& name, const Path& file) const {
        const Result<FoundFile> found = find_robot_file(name, folder_);
        if (!found || !same_file(found->path, file)) return false;
        // Other readers do not look in the folder above.
        const bool is_plain_path = name.find("://") == std::string::npos;
        return !is_plain_path || same_file(resolve_reference(folder_, name), file);
    }

    Path folder_;
    std::string package_uri_;
    std::map<std::string, std::string> renamed_;
    PackageFolders lost_packages_;
};

/// No part is flat, and a URDF's own stay as they are.
LinkColliders solid_colliders(const Robot& robot, const RobotFit& fit, RobotFormat format,
                              std::vector<std::string>& notes) {
    LinkColliders colliders = fit.colliders();
    for (int link = 0; link < robot.link_count(); ++link) {
        ColliderPtr& collider = colliders[link];
        if (!collider || (format == RobotFormat::urdf && collider == robot.links[link].collision)) continue;
        std::vector<std::string> own;
        collider = make_collider(exporters::with_volume(collider->shapes(), true, own));
        for (const std::string& note : own)
            notes.push_back(fmt::format("link \"{}\": {}", excerpt(robot.link_name(link)), note));
    }
    return colliders;
}

/// The first link that has a part for which `test` holds.
template <class Test>
std::optional<int> link_with_part(const LinkColliders& colliders, const Test& test) {
    const auto has_one = [&](const ColliderPtr& collider) {
        return collider && std::ranges::any_of(collider->parts(), test);
    };
    const auto found = std::ranges::find_if(colliders, has_one);
    return found == colliders.end() ? std::nullopt : std::optional(static_cast<int>(found - colliders.begin()));
}

Result<> add_srdf(const Robot& robot, const RobotFit& fit, const RobotOutput& output, Exported& exported) {
    Path path = output.srdf;
    if (path.empty() && output.format != RobotFormat::urdf) return {};
    if (path.empty()) {
        path = Path(output.path).replace_extension(".srdf");
        if (path == output.path || is_stream(output.path)) return {};
        if (is_somebody_elses(path)) {
            exported.notes.push_back(fmt::format(
                "{} is left as it is; hitlab robot --srdf would bring its pairs up to date", path.string()));
            return {};
        }
    }
    std::error_code ignored;
    HITLAB_TRY(older, is_regular_file(path, ignored) ? read_text(path) : std::string());
    const Result<std::string> text = writers::robot_srdf(robot, fit.self_collision, older);
    if (!text) return fail_in(path.string(), text.error());
    exported.files.insert(exported.files.begin(), {path, *text});
    return {};
}

/// The folder of meshes is made for them, and goes again if they cannot be written.
Result<> write_with_folders(const OutputGuard& guard, const std::vector<OutputFile>& files) {
    for (const OutputFile& file : files) HITLAB_CHECK(guard.check(file.path));
    std::vector<Path> made;
    std::error_code ignored;
    for (const OutputFile& file : files) {
        if (extension_of(file.path) == ".stl" && create_directory(file.path.parent_path(), ignored))
            made.push_back(file.path.parent_path());
    }
    Result<> written = guard.write(files);
    for (const Path& folder : written ? std::vector<Path>() : made) remove(folder, ignored);
    return written;
}

Json pair_names(const Robot& robot, const LinkPair& pair) {
    return Json::array(std::array{robot.link_name(pair.first), robot.link_name(pair.second)});
}

}  // namespace

RobotFormat robot_format_of(const Path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".xml" || extension == ".mjcf") return RobotFormat::mjcf;
    return extension == ".yml" || extension == ".yaml" ? RobotFormat::spheres : RobotFormat::urdf;
}

Result<> check_robot_output(const Robot& robot, const RobotOutput& output) {
    const OutputGuard guard = guard_of(robot);
    for (const Path& path : {output.path, output.srdf}) {
        if (path.empty()) continue;
        HITLAB_CHECK(guard.check(path));
        std::error_code ignored;
        if (is_directory(path, ignored)) return fail("{}: cannot write it: it is a folder", path.string());
        if (!is_directory(full_path(path).parent_path(), ignored))
            return fail("{}: cannot write it: its folder is not there", path.string());
    }
    if (!output.srdf.empty() && full_path(output.srdf) == full_path(output.path))
        return fail("{}: the SRDF and the robot cannot be one file", output.path.string());
    return {};
}

Result<std::vector<std::string>> export_robot(const Robot& robot, const RobotFit& fit, const RobotOutput& output) {
    HITLAB_CHECK(check_robot_output(robot, output));
    const OutputGuard guard = guard_of(robot);
    std::vector<std::string> notes;
    const MeshNames names(robot.source, output.path);
    const writers::RobotJob job{robot,
                                solid_colliders(robot, fit, output.format, notes),
                                fit.self_collision,
                                output.path,
                                names.package_uri(),
                                names.renamed(),
                                [&](const Path& path) { return guard.is_input(path) || is_somebody_elses(path); },
                                output.fixes_inertia};
    Exported exported;
    switch (output.format) {
        case RobotFormat::urdf:
            exported = writers::robot_urdf(job);
            if (link_with_part(job.colliders, [](const Shape& part) { return type_of(part) == ShapeType::capsule; }))
                notes.emplace_back("URDF has no capsules, so each became a cylinder and two spheres of the same shape");
            if (exported.files.size() > 1 && job.folder_uri.empty())
                notes.emplace_back(
                    "the new meshes have relative names, which RViz and MoveIt do not read; write into a ROS package "
                    "to get package:// ones");
            break;
        case RobotFormat::mjcf: exported = writers::robot_mjcf(job); break;
        case RobotFormat::spheres:
            if (const auto link =
                    link_with_part(job.colliders, [](const Shape& part) { return type_of(part) != ShapeType::sphere; }))
                return fail("cuRobo takes only spheres, and link \"{}\" has other parts; fit spheres first",
                            excerpt(robot.link_name(*link)));
            exported = writers::robot_spheres(job);
            break;
    }
    HITLAB_CHECK(add_srdf(robot, fit, output, exported));
    HITLAB_CHECK(write_with_folders(guard, exported.files));
    notes.insert(notes.end(), exported.notes.begin(), exported.notes.end());
    if (output.format == RobotFormat::urdf) names.bring_packages(robot.tree.side_files, notes);
    return notes;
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

}  // namespace hitlab
