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

/// Returns an ASCII name that every file system and every URI parser accepts.
std::string portable_name(std::string_view name) {
    constexpr std::size_t max_bytes = 60;
    std::string plain(name.substr(0, max_bytes));
    const auto is_odd = [](unsigned char c) { return c >= 0x80 || (std::isalnum(c) == 0 && c != '-'); };
    std::ranges::replace_if(plain, is_odd, '_');
    return as_file_name(plain);
}

OutputGuard guard_of(const Robot& robot) {
    OutputGuard guard(robot.tree.side_files);
    guard.add(std::array{robot.source.path});
    return guard;
}

/// Returns the fit's colliders with flat parts thickened. A URDF keeps its original colliders unchanged.
LinkColliders solid_colliders(const Robot& robot, const RobotFit& fit, RobotFormat format,
                              std::vector<std::string>& notes) {
    LinkColliders colliders = fit.colliders();
    assert(std::ssize(colliders) == robot.link_count());
    for (int link = 0; link < robot.link_count(); ++link) {
        ColliderPtr& collider = colliders[link];
        if (!collider || (format == RobotFormat::urdf && collider == robot.links[link].collision)) continue;
        std::vector<std::string> own;
        collider = make_collider(writers::with_volume(collider->shapes(), true, own));
        for (const std::string& note : own)
            notes.push_back(fmt::format("link \"{}\": {}", excerpt(robot.link_name(link)), note));
    }
    return colliders;
}

Result<Exported> write_robot(const writers::RobotJob& job, RobotFormat format) {
    if (format == RobotFormat::spheres) return writers::robot_spheres(job);
    return format == RobotFormat::urdf ? writers::robot_urdf(job) : writers::robot_mjcf(job);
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

namespace writers {

std::optional<int> first_link_with(const LinkColliders& colliders, bool (*test)(ShapeType)) {
    const auto passes = [&](const Shape& part) { return test(type_of(part)); };
    for (int link = 0; link < std::ssize(colliders); ++link) {
        if (colliders[link] && std::ranges::any_of(colliders[link]->parts(), passes)) return link;
    }
    return std::nullopt;
}

void note_links(std::vector<std::string>& notes, const std::vector<std::string>& links, std::string_view what) {
    if (links.empty()) return;
    const std::string others = links.size() > 1 ? " and " + counted(links.size() - 1, "other link") : "";
    notes.push_back(fmt::format("\"{}\"{} {}", excerpt(links[0]), others, what));
}

std::string RobotMeshes::add(std::string_view name, const Mesh& mesh) {
    const auto [entry, is_new] = by_content_.try_emplace(binary_stl(mesh));
    std::string& file = entry->second;
    if (!is_new) return file;
    const std::string folder = portable_name(job_.path.filename().string()) + "_meshes";
    do {
        file = fmt::format("{}/{}.stl", folder, names_.take(portable_name(name)));
    } while (job_.is_taken && job_.is_taken(job_.path.parent_path() / file));
    exported_.files.push_back({job_.path.parent_path() / file, entry->first});
    return file;
}

}  // namespace writers

Result<RobotFormat> robot_format_of(const Path& path, std::optional<RobotFormat> asked) {
    using enum RobotFormat;
    // The first row of an extension is its default. Some projects keep a URDF in an .xml file.
    constexpr std::array<std::pair<std::string_view, RobotFormat>, 6> extensions{
        {{".urdf", urdf}, {".xml", mjcf}, {".mjcf", mjcf}, {".xml", urdf}, {".yml", spheres}, {".yaml", spheres}}};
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
        output.fixes_inertia};
    HITLAB_TRY(exported, write_robot(job, output.format));
    HITLAB_CHECK(add_srdf(robot, fit, output, exported));
    HITLAB_CHECK(write_with_folders(guard, exported.files));
    notes.insert(notes.end(), exported.notes.begin(), exported.notes.end());
    if (output.format == RobotFormat::urdf) references.link_packages(robot.tree.side_files, notes);
    return notes;
}

}  // namespace hitlab
