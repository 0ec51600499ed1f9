#include "core/io/engines/robot_export.hpp"

#include "core/base/text.hpp"
#include "core/io/engines/conversion.hpp"
#include "core/io/engines/robot_writers.hpp"
#include "core/io/engines/urdf/urdf.hpp"
#include "core/io/output_guard.hpp"
#include "core/io/system.hpp"
#include "core/io/xml_source.hpp"

namespace hitlab {
namespace {

OutputGuard guard_of(const Robot& robot) {
    OutputGuard guard(robot.tree.side_files);
    guard.add(std::array{robot.source.path});
    return guard;
}

/// Returns the fit's colliders with flat parts thickened. The robot's own file keeps its own colliders unchanged.
LinkColliders solid_colliders(const Robot& robot, const RobotFit& fit, RobotFormat format,
                              std::vector<std::string>& notes) {
    LinkColliders colliders = fit.colliders();
    assert(std::ssize(colliders) == robot.link_count());
    const bool is_own_file = format == (robot.source.is_mjcf ? RobotFormat::mjcf : RobotFormat::urdf);
    for (int link = 0; link < robot.link_count(); ++link) {
        ColliderPtr& collider = colliders[link];
        if (!collider || (is_own_file && collider == robot.links[link].collision)) continue;
        std::vector<std::string> own;
        collider = make_collider(writers::with_volume(collider->shapes(), true, own));
        for (const std::string& note : own)
            notes.push_back(fmt::format("link \"{}\": {}", excerpt(robot.link_name(link)), note));
    }
    return colliders;
}

Result<Exported> write_robot(const writers::RobotJob& job, RobotFormat format) {
    switch (format) {
        case RobotFormat::urdf: return writers::robot_urdf(job);
        case RobotFormat::mjcf: return job.robot.source.is_mjcf ? writers::updated_mjcf(job) : writers::robot_mjcf(job);
        case RobotFormat::spheres: return writers::robot_curobo(job);
        case RobotFormat::xrdf: return writers::robot_xrdf(job);
        case RobotFormat::usd: break;
    }
    return writers::robot_usd(job);
}

std::optional<int> find_link(const Robot& robot, const std::string& name) {
    const auto node = std::ranges::find(robot.tree.nodes, name, &AssetNode::name);
    return node == robot.tree.nodes.end() ? std::nullopt
                                          : std::optional(static_cast<int>(node - robot.tree.nodes.begin()));
}

Result<> add_srdf(const Robot& robot, const RobotFit& fit, const RobotOutput& output, Exported& exported) {
    Path path = output.srdf;
    if (path.empty() && output.format != RobotFormat::urdf) return {};
    if (path.empty()) {
        path = Path(output.path).replace_extension(".srdf");
        if (path == output.path || is_stream(output.path)) return {};
        if (writers::is_foreign_file(path)) {
            exported.notes.push_back(
                fmt::format("{} is left as it is; hitlab robot --srdf would update its pairs", path_text(path)));
            return {};
        }
    }
    std::error_code ignored;
    HITLAB_TRY(older, is_regular_file(path, ignored) ? read_bytes(path) : std::string());
    const Result<std::string> text = decode_xml(std::move(older)).and_then([&](std::string decoded) {
        return writers::robot_srdf(robot, fit.self_collision, std::move(decoded), exported.notes);
    });
    if (!text) return fail_in(path_text(path), text.error());
    exported.files.insert(exported.files.begin(), {path, *text});
    return {};
}

/// Writes the files. It creates the folder for the meshes, and removes it again if writing fails.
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

}  // namespace

Result<RobotFormat> robot_format_of(const Path& path, std::optional<RobotFormat> asked) {
    using enum RobotFormat;
    // The first row of an extension is its default. Some projects keep a URDF in an .xml file.
    constexpr std::array<std::pair<std::string_view, RobotFormat>, 9> extensions{{{".urdf", urdf},
                                                                                  {".xml", mjcf},
                                                                                  {".mjcf", mjcf},
                                                                                  {".xml", urdf},
                                                                                  {".yml", spheres},
                                                                                  {".yaml", spheres},
                                                                                  {".xrdf", xrdf},
                                                                                  {".usda", usd},
                                                                                  {".usd", usd}}};
    const std::string extension = extension_of(path);
    if (extension.empty()) return asked.value_or(urdf);
    std::vector<std::string> allowed;
    for (const auto& [known, format] : extensions) {
        if (asked && format != *asked) continue;
        if (known == extension) return format;
        if (std::ranges::count(allowed, known) == 0) allowed.emplace_back(known);
    }
    if (!asked)
        return fail("{}: hitlab writes no robot as {}; the name must end in one of {}", path_text(path),
                    as_utf8(extension), join(allowed, ", "));
    return fail("{}: the output of --to {} must end in {}", path_text(path),
                robot_format_names[static_cast<std::size_t>(*asked)], join(allowed, " or "));
}

Result<> check_robot_output(const Robot& robot, const RobotOutput& output) {
    if (!output.path.empty() && !can_be_written_as(robot, output.format))
        return fail("{}: an MJCF is written as MJCF or as OpenUSD; the other formats need a URDF to start from",
                    path_text(output.path));
    if (robot.source.is_mjcf && output.has_free_base && output.format == RobotFormat::mjcf)
        return fail(
            "an MJCF keeps its own joints and keyframes; for a free base, give its first <body> a <freejoint/>");
    if (!output.tool_frame.empty() && !find_link(robot, output.tool_frame))
        return fail("the tool frame is \"{}\", and there is no such link", excerpt(output.tool_frame));
    const OutputGuard guard = guard_of(robot);
    for (const Path& path : {output.path, output.srdf}) {
        if (path.empty()) continue;
        HITLAB_CHECK(guard.check(path));
        std::error_code ignored;
        if (is_directory(path, ignored)) return fail("{}: cannot write it: it is a folder", path_text(path));
        if (!is_directory(full_path(path).parent_path(), ignored))
            return fail("{}: cannot write it: its folder is not there", path_text(path));
    }
    if (!output.srdf.empty() && full_path(output.srdf) == full_path(output.path))
        return fail("{}: the SRDF and the robot cannot be one file", path_text(output.path));
    return {};
}

Result<std::vector<std::string>> export_robot(const Robot& robot, const RobotFit& fit, const RobotOutput& output) {
    HITLAB_CHECK(check_robot_output(robot, output));
    const OutputGuard guard = guard_of(robot);
    std::vector<std::string> notes;
    const writers::MeshReferences references(robot.source, output.path);
    const writers::RobotJob job{
        robot,
        solid_colliders(robot, fit, output.format, notes),
        fit.self_collision,
        output.path,
        references.package_uri(),
        references.renamed(),
        [&](const Path& path) { return guard.is_input(path) || writers::is_foreign_file(path); },
        output.fixes_inertia,
        output.has_free_base,
        find_link(robot, output.tool_frame)};
    HITLAB_TRY(exported, write_robot(job, output.format));
    HITLAB_CHECK(add_srdf(robot, fit, output, exported));
    HITLAB_CHECK(write_with_folders(guard, exported.files));
    notes.insert(notes.end(), exported.notes.begin(), exported.notes.end());
    if (output.format == RobotFormat::urdf) references.link_packages(robot.tree.side_files, notes);
    return notes;
}

}  // namespace hitlab
