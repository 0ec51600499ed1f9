// How a URDF refers to its mesh files.

#include "core/base/text.hpp"
#include "core/io/engines/urdf/urdf.hpp"
#include "core/io/output_guard.hpp"
#include "core/io/system.hpp"

namespace hitlab::writers {
namespace {

/// Copies the used files of a package where no symbolic link can be made, as on Windows. It writes into an existing
/// folder only if that is an earlier copy.
Result<> copy_package(const Path& package, std::span<const Path> used, const Path& copy) {
    const Path mark = copy / ".hitlab-copy";
    std::error_code ignored;
    if (exists(copy, ignored) && !exists(mark, ignored)) return fail("{} already exists", path_text(copy));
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

}  // namespace

std::string ros_folder_uri(const Path& folder) {
    const Path whole = full_folder(folder);
    std::string uri = (whole.has_root_name() ? "file:///" : "file://") + with_slashes(whole);
    if (const Path package = nearest_containing(whole, "package.xml"); !package.empty()) {
        uri = "package://" + ros_package_name(package);
        if (whole != package) uri += "/" + whole.lexically_relative(package).generic_string();
    }
    // Gazebo does not decode escapes, so they are used only for a path that XML cannot hold as it is.
    const bool is_text = uri == path_text(uri);
    std::string written;
    for (const unsigned char c : uri)
        written += is_text || c < 0x80 ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
    return written.ends_with('/') ? written : written + "/";
}

MeshReferences::MeshReferences(const RobotSource& source, const Path& output)
    : folder_(full_path(output).parent_path()) {
    const std::string uri = ros_folder_uri(folder_);
    if (uri.starts_with("package:")) package_uri_ = uri;
    for (const auto& [name, file] : source.files) {
        const Result<FoundFile> before = find_robot_file(name, source.path.parent_path(), source.packages);
        if (resolves_to(name, file)) continue;
        if (!before || before->package.empty()) {
            renamed_[name] = path_text(reference_to(file, folder_));
        } else if (package_uri_.empty()) {
            unreachable_packages_[before->package] = before->package_folder;
        }
    }
}

void MeshReferences::link_packages(std::span<const Path> used, std::vector<std::string>& notes) const {
    for (const auto& [name, package] : unreachable_packages_) {
        std::error_code error;
        create_directory_symlink(reference_to(package, folder_), folder_ / name, error);
        const bool is_linked = !error;
        if (const Result<> copied = is_linked ? Result<>() : copy_package(package, used, folder_ / name); !copied) {
            notes.push_back(fmt::format(
                "outside ROS, the package \"{}\" is not found from the output; it is at {}, and was not copied: {}",
                name, path_text(package), copied.error().message));
            continue;
        }
        notes.push_back(
            fmt::format("{} the package \"{}\" was put beside the output, so that its meshes are found from there",
                        is_linked ? "a link to" : "a partial copy of", name));
    }
}

bool MeshReferences::resolves_to(const std::string& name, const Path& file) const {
    const Result<FoundFile> found = find_robot_file(name, folder_);
    if (!found || !same_file(found->path, file)) return false;
    // hitlab also looks in the parent folder, but other readers do not.
    const bool is_plain_path = name.find("://") == std::string::npos;
    return !is_plain_path || same_file(resolve_reference(folder_, name), file);
}

}  // namespace hitlab::writers
